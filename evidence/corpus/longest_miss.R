longest_miss <- function(target, output, band = 0.05) {
  stopifnot(length(target) == length(output))
  run <- 0
  longest <- 0
  for (i in seq_along(target)) {
    gap <- abs(output[i] - target[i])
    if (is.na(gap)) next
    run <- if (gap > band * abs(target[i])) run + 1 else 0
    longest <- max(longest, run)
  }
  longest
}
