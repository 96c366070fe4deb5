clipped_log_loss <- function(y, p, eps = 1e-7) {
  stopifnot(length(y) == length(p), all(y %in% c(0, 1)))
  p <- pmin(pmax(p, eps), 1 - eps)
  -mean(y * log(p) + (1 - y) * log(1 - p))
}
