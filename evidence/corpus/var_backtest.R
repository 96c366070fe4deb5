var_backtest <- function(pnl, var, level = 0.99) {
  if (length(pnl) != length(var)) stop("pnl and var must cover the same days")
  ok <- complete.cases(pnl, var)
  n <- sum(ok)
  if (n == 0) stop("no complete days")
  breaches <- sum(-pnl[ok] > var[ok])
  loglik <- function(p) {
    p <- min(max(p, 1e-10), 1 - 1e-10)
    breaches * log(p) + (n - breaches) * log(1 - p)
  }
  lr <- 2 * (loglik(breaches / n) - loglik(1 - level))
  c(breaches = breaches,
    expected = n * (1 - level),
    kupiec = lr)
}
