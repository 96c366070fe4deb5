ulcer_ratio <- function(nav, periods = 12, risk.free = 0) {
  nav <- nav[!is.na(nav) & nav > 0]
  n <- length(nav)
  if (n < 3) return(NA_real_)
  drawdown <- 100 * (nav / cummax(nav) - 1)
  ulcer <- sqrt(mean(drawdown^2))
  growth <- 100 * log(nav[n] / nav[1]) * periods / (n - 1)
  (growth - risk.free) / ulcer
}
