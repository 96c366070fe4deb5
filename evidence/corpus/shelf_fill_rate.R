shelf_fill_rate <- function(demand, delivered, opening = 0, spoilage = 0.05) {
  stopifnot(length(demand) == length(delivered), !anyNA(demand))
  delivered[is.na(delivered)] <- 0
  stock <- opening
  sold <- numeric(length(demand))
  for (day in seq_along(demand)) {
    stock <- stock + delivered[day]
    sold[day] <- min(stock, demand[day])
    stock <- floor((stock - sold[day]) * (1 - spoilage))
  }
  c(fill = sum(sold) / sum(demand),
    stockouts = sum(sold < demand),
    closing = stock)
}
