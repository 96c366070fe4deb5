worst_store <- function(sales, forecast, store, min.rows = 2) {
  stopifnot(length(sales) == length(forecast), length(sales) == length(store))
  worst <- 0
  for (rows in split(seq_along(sales), store)) {
    if (length(rows) < min.rows) next
    wape <- sum(abs(sales[rows] - forecast[rows])) / sum(abs(sales[rows]))
    if (is.finite(wape) && wape > worst) worst <- wape
  }
  worst
}
