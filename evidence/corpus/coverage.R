coverage <- function(y, lower, upper) {
  stopifnot(length(y) == length(lower), length(y) == length(upper))
  known <- !is.na(y) & !is.na(lower) & !is.na(upper)
  inside <- y >= lower & y <= upper
  list(n = sum(known),
       covered = mean(inside[known]),
       width = median((upper - lower)[known]))
}
