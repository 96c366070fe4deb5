site_rmse <- function(obs, sim, site) {
  stopifnot(length(obs) == length(sim), length(obs) == length(site), length(obs) > 0)
  squared <- (obs - sim)^2
  means <- tapply(squared, site, mean, na.rm = TRUE)
  sqrt(means)
}
