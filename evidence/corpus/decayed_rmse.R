decayed_rmse <- function(obs, pred, halflife = 7) {
  stopifnot(length(obs) == length(pred), halflife > 0)
  age <- length(obs) - seq_along(obs)
  w <- 0.5^(age / halflife)
  squared <- (obs - pred)^2
  ok <- !is.na(squared)
  sqrt(sum(w[ok] * squared[ok]) / sum(w[ok]))
}
