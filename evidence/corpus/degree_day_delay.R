degree_day_delay <- function(station, gridded, base = 10, upper = 30, target = 100) {
  stopifnot(length(station) == length(gridded))
  heat <- function(temp) {
    units <- pmin(pmax(temp, base), upper) - base
    units[is.na(units)] <- 0
    cumsum(units)
  }
  seen <- heat(station)
  modelled <- heat(gridded)
  c(days = which(modelled >= target)[1] - which(seen >= target)[1],
    drift = max(abs(modelled - seen), 0))
}
