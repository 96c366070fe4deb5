premium_gini <- function(loss, premium, exposure = NULL, normalise = TRUE) {
  if (is.null(exposure)) exposure <- rep(1, length(loss))
  stopifnot(length(premium) == length(loss), length(exposure) == length(loss))
  ok <- is.finite(loss) & is.finite(premium) & is.finite(exposure) & exposure > 0
  if (sum(ok) < 2) return(NA_real_)
  gini <- function(key) {
    o <- order(key[ok] / exposure[ok])
    x <- c(0, cumsum(exposure[ok][o])) / sum(exposure[ok])
    y <- c(0, cumsum(loss[ok][o])) / sum(loss[ok])
    1 - sum(diff(x) * (head(y, -1) + tail(y, -1)))
  }
  if (normalise) gini(premium) / gini(loss) else gini(premium)
}
