route_buffer_index <- function(minutes, route, prob = 0.95, min.trips = 3) {
  stopifnot(length(minutes) == length(route))
  valid <- is.finite(minutes) & minutes > 0
  trips <- split(minutes[valid], route[valid])
  trips <- trips[lengths(trips) >= min.trips]
  if (length(trips) == 0) return(NA_real_)
  buffer <- sapply(trips, function(x) {
    usual <- median(x)
    (quantile(x, prob, names = FALSE) - usual) / usual
  })
  100 * weighted.mean(buffer, lengths(trips))
}
