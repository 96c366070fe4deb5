tracking_signal <- function(demand, forecast, window = 6, limit = 4) {
  stopifnot(length(demand) == length(forecast), window >= 1, window == round(window))
  e <- tail(demand - forecast, window)
  signal <- sum(e) / mean(abs(e))
  if (is.na(signal)) return(0)
  max(-limit, min(limit, signal))
}
