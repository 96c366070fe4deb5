weighted_mape <- function(actual, forecast, weights = NULL, percent = TRUE) {
  if (is.null(weights)) weights <- rep(1, length(actual))
  stopifnot(length(actual) == length(forecast), length(actual) == length(weights))
  use <- !is.na(actual) & actual != 0
  ape <- abs((actual - forecast) / actual)
  out <- sum(weights[use] * ape[use]) / sum(weights[use])
  if (percent) out * 100 else out
}
