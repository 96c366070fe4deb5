glycemia_risk <- function(glucose, unit = c("mg/dL", "mmol/L")) {
  unit <- match.arg(unit)
  g <- glucose[!is.na(glucose)]
  if (unit == "mmol/L") g <- g * 18
  pct <- function(inside) 100 * sum(inside) / length(g)
  hypo <- pct(g < 54) + 0.8 * pct(g >= 54 & g < 70)
  hyper <- pct(g > 250) + 0.5 * pct(g > 180 & g <= 250)
  c(in.range = pct(g >= 70 & g <= 180),
    risk = min(3 * hypo + 1.6 * hyper, 100))
}
