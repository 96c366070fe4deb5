seasonal_mase <- function(actual, forecast, train, m = 12) {
  stopifnot(length(actual) == length(forecast), m >= 1, m == round(m))
  if (length(train) <= m) m <- 1
  naive <- mean(abs(diff(train, lag = m)), na.rm = TRUE)
  error <- mean(abs(actual - forecast))
  error / naive
}
