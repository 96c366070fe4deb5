huber <- function(actual, predicted, delta = 1.35, na.rm = FALSE) {
  stopifnot(length(actual) == length(predicted))
  e <- abs(actual - predicted)
  quadratic <- 0.5 * e^2
  linear <- delta * (e - 0.5 * delta)
  loss <- ifelse(e <= delta, quadratic, linear)
  mean(loss, na.rm = na.rm)
}
