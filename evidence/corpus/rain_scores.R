rain_scores <- function(gauge, radar, wet = 0.2) {
  stopifnot(length(gauge) == length(radar))
  ok <- complete.cases(gauge, radar)
  seen <- gauge[ok] > wet
  said <- radar[ok] > wet
  hits <- sum(seen & said)
  misses <- sum(seen & !said)
  alarms <- sum(!seen & said)
  c(pod = hits / (hits + misses),
    far = alarms / (hits + alarms),
    csi = hits / (hits + misses + alarms))
}
