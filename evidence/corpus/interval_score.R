interval_score <- function(y, lower, upper, level = 80) {
  stopifnot(length(y) == length(lower), length(y) == length(upper), level > 0, level < 100)
  alpha <- 1 - level / 100
  width <- upper - lower
  under <- pmax(lower - y, 0)
  over <- pmax(y - upper, 0)
  mean(width + 2 / alpha * (under + over))
}
