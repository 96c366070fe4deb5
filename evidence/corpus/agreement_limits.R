agreement_limits <- function(device, standard, z = 1.96, relative = FALSE) {
  stopifnot(length(device) == length(standard))
  d <- device - standard
  if (relative) d <- 100 * d / ((device + standard) / 2)
  d <- d[is.finite(d)]
  centre <- mean(d)
  half <- z * sd(d)
  c(lower = centre - half,
    upper = centre + half)
}
