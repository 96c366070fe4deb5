wind_direction_error <- function(measured, modelled, speed, calm = 0.5) {
  stopifnot(length(measured) == length(modelled), length(measured) == length(speed))
  turn <- abs(modelled - measured) %% 360
  turn <- pmin(turn, 360 - turn)
  windy <- which(speed >= calm)
  median(turn[windy], na.rm = TRUE)
}
