SHORTAGE_RATE <- 2.5
HOLDING_RATE <- 0.4
FREE_UNITS <- 3

excess <- function(a, b) pmax(a - b, 0)

stock_cost <- function(demand, order, price) {
  stopifnot(length(demand) == length(order), length(demand) == length(price))
  short <- excess(demand, order)
  spare <- excess(order, demand + FREE_UNITS)
  cost <- price * (SHORTAGE_RATE * short + HOLDING_RATE * spare)
  sum(cost, na.rm = TRUE)
}
