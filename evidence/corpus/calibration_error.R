calibration_error <- function(outcome, prob, bins = 10) {
  stopifnot(length(outcome) == length(prob), !anyNA(outcome), all(prob >= 0 & prob <= 1))
  bin <- pmin(floor(prob * bins), bins - 1)
  total <- 0
  for (b in unique(bin)) {
    here <- bin == b
    gap <- abs(mean(outcome[here]) - mean(prob[here]))
    total <- total + gap * sum(here)
  }
  total / length(prob)
}
