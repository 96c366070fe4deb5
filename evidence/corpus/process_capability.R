process_capability <- function(measured, lsl = 0, usl = 10, sigma = c("within", "overall")) {
  sigma <- match.arg(sigma)
  x <- measured[!is.na(measured)]
  if (length(x) < 5) stop("need at least 5 parts")
  s <- switch(sigma,
              within = mean(abs(diff(measured)), na.rm = TRUE) / 1.128,
              overall = sd(x))
  centre <- mean(x)
  c(cp = (usl - lsl) / (6 * s),
    cpk = min(usl - centre, centre - lsl) / (3 * s),
    ppm = 1e6 * mean(x < lsl | x > usl))
}
