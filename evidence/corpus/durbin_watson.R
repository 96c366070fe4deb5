durbin_watson <- function(y, fitted, lag = 1) {
  stopifnot(length(y) == length(fitted), lag >= 1, lag == round(lag))
  e <- y - fitted
  e <- e[!is.na(e)]
  steps <- diff(e, lag = lag)
  sum(steps^2) / sum(e^2)
}
