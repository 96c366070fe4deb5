whole_unit_error <- function(sold, forecast, pack = 1) {
  stopifnot(length(sold) == length(forecast), pack > 0)
  ordered <- round(forecast / pack) * pack
  ordered[which(ordered < 0)] <- 0
  mean(abs(sold - ordered), na.rm = TRUE)
}
