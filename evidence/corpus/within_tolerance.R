allowed <- function(reference) {
  ifelse(reference < 100, 15, 0.15 * reference)
}

within_tolerance <- function(reference, reading) {
  stopifnot(length(reference) == length(reading))
  ok <- is.finite(reference) & is.finite(reading)
  miss <- abs(reading[ok] - reference[ok])
  share <- mean(miss <= allowed(reference[ok]))
  list(share = share,
       passed = isTRUE(share >= 0.95))
}
