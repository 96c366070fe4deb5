ozone_peak_error <- function(monitor, model, hours = 8, capture = 0.75) {
  stopifnot(length(monitor) == length(model))
  if (length(monitor) < hours) return(NA_real_)
  highest <- function(x) {
    means <- sapply(hours:length(x), function(i) {
      w <- x[(i - hours + 1):i]
      if (mean(!is.na(w)) >= capture) mean(w, na.rm = TRUE) else NA
    })
    if (all(is.na(means))) NA_real_ else max(means, na.rm = TRUE)
  }
  observed <- highest(monitor)
  100 * (highest(model) - observed) / observed
}
