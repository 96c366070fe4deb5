scaled_rmse <- function(obs, sim, by = c("sd", "range", "mean", "iqr")) {
  by <- match.arg(by)
  stopifnot(length(obs) == length(sim))
  ok <- !is.na(obs) & !is.na(sim)
  obs <- obs[ok]
  sim <- sim[ok]
  if (length(obs) < 2) return(NA_real_)
  rmse <- sqrt(mean((sim - obs)^2))
  scale <- switch(by,
    sd = sd(obs),
    range = max(obs) - min(obs),
    mean = abs(mean(obs)),
    iqr = IQR(obs))
  100 * rmse / scale
}
