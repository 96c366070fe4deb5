top_lift <- function(bought, propensity, depth = 0.2) {
  stopifnot(length(bought) == length(propensity))
  if (length(bought) < 5) return(NA_real_)
  best <- order(-propensity)
  called <- head(best, max(floor(depth * length(best)), 1))
  mean(bought[called]) / mean(bought)
}
