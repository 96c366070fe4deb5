baseflow_index <- function(flow, alpha = 0.925, passes = 3) {
  flow <- flow[is.finite(flow) & flow >= 0]
  if (length(flow) < 5) return(NA_real_)
  base <- flow
  for (pass in seq_len(passes)) {
    quick <- numeric(length(base))
    for (i in 2:length(base)) {
      quick[i] <- max(0, alpha * quick[i - 1] + (1 + alpha) / 2 * (base[i] - base[i - 1]))
    }
    base <- rev(base - pmin(quick, base))
  }
  sum(base) / sum(flow)
}
