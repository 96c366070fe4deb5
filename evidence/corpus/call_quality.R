call_quality <- function(latency, jitter, lost, codec.delay = 10, poor = 3.6) {
  stopifnot(length(jitter) == length(latency), length(lost) == length(latency))
  lost[is.na(lost)] <- 0
  delay <- latency + 2 * jitter + codec.delay
  r <- 93.2 - ifelse(delay < 160, delay / 40, (delay - 120) / 10) - 2.5 * lost
  r <- pmin(pmax(r[!is.na(r)], 0), 100)
  mos <- 1 + 0.035 * r + 7e-6 * r * (r - 60) * (100 - r)
  c(mos = mean(mos), poor.share = mean(mos < poor))
}
