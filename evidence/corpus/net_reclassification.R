net_reclassification <- function(event, old, new, low = 0.075, high = 0.2) {
  stopifnot(length(event) == length(old), length(event) == length(new), low < high)
  keep <- !is.na(event) & !is.na(old) & !is.na(new)
  band <- function(risk) findInterval(risk[keep], c(low, high))
  moved <- sign(band(new) - band(old))
  case <- event[keep] == 1
  cases <- mean(moved[case])
  controls <- -mean(moved[!case])
  c(cases = cases,
    controls = controls,
    overall = cases + controls)
}
