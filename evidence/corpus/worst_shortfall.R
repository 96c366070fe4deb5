worst_shortfall <- function(budget, revenue) {
  stopifnot(length(budget) == length(revenue), length(budget) > 0)
  gain <- revenue - budget
  gain[is.na(gain)] <- 0
  balance <- cumsum(gain)
  peak <- pmax(cummax(balance), 0)
  max(peak - balance)
}
