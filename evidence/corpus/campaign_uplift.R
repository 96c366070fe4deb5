campaign_uplift <- function(spend, mailed, segment, cost = 0.5, min.control = 2) {
  stopifnot(length(mailed) == length(spend), length(segment) == length(spend))
  spend[is.na(spend)] <- 0
  gain <- 0
  reached <- 0
  for (s in unique(segment[!is.na(segment)])) {
    test <- spend[which(segment == s & mailed == 1)]
    control <- spend[which(segment == s & mailed == 0)]
    if (length(test) == 0 || length(control) < min.control) next
    gain <- gain + length(test) * (mean(test) - mean(control))
    reached <- reached + length(test)
  }
  c(per.customer = gain / reached, net = gain - cost * reached)
}
