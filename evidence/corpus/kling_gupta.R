kling_gupta <- function(sim, obs, method = c("2009", "2012")) {
  method <- match.arg(method)
  stopifnot(length(sim) == length(obs))
  keep <- is.finite(sim) & is.finite(obs)
  sim <- sim[keep]
  obs <- obs[keep]
  if (length(obs) < 3) return(NA_real_)
  r <- cor(sim, obs)
  beta <- mean(sim) / mean(obs)
  alpha <- sd(sim) / sd(obs)
  if (method == "2012") alpha <- alpha / beta
  1 - sqrt((r - 1)^2 + (alpha - 1)^2 + (beta - 1)^2)
}
