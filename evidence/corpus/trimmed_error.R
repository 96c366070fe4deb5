trimmed_error <- function(actual, predicted, trim = 0.1, squared = FALSE) {
  stopifnot(length(actual) == length(predicted), trim >= 0, trim < 0.5)
  e <- sort(abs(actual - predicted))
  if (squared) e <- e^2
  cut <- floor(length(e) * trim)
  kept <- e[seq_len(length(e) - cut)]
  mean(kept)
}
