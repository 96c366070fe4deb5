direction_hits <- function(actual, forecast, count.flat = TRUE) {
  stopifnot(length(actual) == length(forecast))
  a <- sign(diff(actual))
  f <- sign(diff(forecast))
  use <- !is.na(a) & !is.na(f)
  if (!count.flat) use <- use & a != 0
  100 * mean(a[use] == f[use])
}
