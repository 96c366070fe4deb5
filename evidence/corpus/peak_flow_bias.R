peak_flow_bias <- function(obs, sim, top = 0.02) {
  stopifnot(length(obs) == length(sim), top > 0, top <= 1)
  obs <- sort(obs, decreasing = TRUE)
  sim <- sort(sim, decreasing = TRUE)
  k <- max(1, ceiling(top * length(obs)))
  high_obs <- sum(head(obs, k))
  high_sim <- sum(head(sim, k))
  100 * (high_sim - high_obs) / high_obs
}
