log_nse <- function(obs, sim) {
  stopifnot(length(obs) == length(sim))
  ok <- complete.cases(obs, sim)
  eps <- mean(obs[ok]) / 100
  lo <- log(obs[ok] + eps)
  ls <- log(sim[ok] + eps)
  1 - sum((ls - lo)^2) / sum((lo - mean(lo))^2)
}
