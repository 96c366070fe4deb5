outbreak_alarms <- function(cases, baseline = 7, guard = 2, threshold = 3, min.sd = 0.5) {
  start <- baseline + guard + 1
  if (length(cases) < start) stop("series is shorter than the baseline")
  z <- sapply(start:length(cases), function(day) {
    past <- cases[(day - guard - baseline):(day - guard - 1)]
    (cases[day] - mean(past, na.rm = TRUE)) / max(sd(past, na.rm = TRUE), min.sd)
  })
  alarm <- !is.na(z) & z > threshold
  c(days = sum(alarm),
    episodes = sum(diff(c(FALSE, alarm)) == 1),
    excess = sum(z[alarm] - threshold))
}
