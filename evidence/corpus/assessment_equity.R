assessment_equity <- function(assessed, price, fence = 1.5) {
  stopifnot(length(assessed) == length(price))
  sold <- is.finite(assessed) & is.finite(price) & assessed > 0 & price > 0
  if (sum(sold) < 3) stop("too few sales")
  ratio <- assessed[sold] / price[sold]
  q <- quantile(ratio, c(0.25, 0.75), names = FALSE)
  keep <- ratio >= q[1] - fence * diff(q) & ratio <= q[2] + fence * diff(q)
  ratio <- ratio[keep]
  level <- median(ratio)
  c(level = level,
    cod = 100 * mean(abs(ratio - level)) / level,
    prd = mean(ratio) / weighted.mean(ratio, price[sold][keep]))
}
