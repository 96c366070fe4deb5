theil_u <- function(actual, forecast) {
  stopifnot(length(actual) == length(forecast), length(actual) >= 2)
  base <- head(actual, -1)
  missed <- (tail(forecast, -1) - tail(actual, -1)) / base
  moved <- diff(actual) / base
  sqrt(sum(missed^2) / sum(moved^2))
}
