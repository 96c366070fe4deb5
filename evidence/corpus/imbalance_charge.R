imbalance_charge <- function(metered, nominated, price, deadband = 0.015, per.mwh = FALSE) {
  stopifnot(length(metered) == length(nominated), length(metered) == length(price))
  gap <- metered - nominated
  allowed <- pmax(deadband * abs(nominated), 2)
  excess <- pmax(abs(gap) - allowed, 0)
  # Short periods are bought back at a premium; long ones are spilled at a discount.
  rate <- ifelse(gap < 0, 1.25, 0.1) * price
  charge <- sum(excess * rate, na.rm = TRUE)
  if (per.mwh) charge <- charge / sum(metered, na.rm = TRUE)
  charge
}
