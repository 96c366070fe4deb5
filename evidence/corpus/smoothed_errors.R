smoothed_errors <- function(load, forecast, alpha = 0.3) {
  stopifnot(length(load) == length(forecast), length(load) >= 1)
  error <- abs(load - forecast)
  level <- error
  for (t in seq_along(error)[-1]) {
    level[t] <- alpha * error[t] + (1 - alpha) * level[t - 1]
  }
  tail(level, 3)
}
