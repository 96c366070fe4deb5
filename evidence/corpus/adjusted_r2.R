adjusted_r2 <- function(y, fitted, p = 1) {
  stopifnot(length(y) == length(fitted))
  n <- length(y)
  if (n <= p + 1) return(NA_real_)
  rss <- sum((y - fitted)^2)
  tss <- sum((y - mean(y))^2)
  1 - (rss / (n - p - 1)) / (tss / (n - 1))
}
