error_summary <- function(obs, pred) {
  stopifnot(length(obs) == length(pred))
  e <- pred - obs
  e <- e[is.finite(e)]
  if (length(e) == 0) stop("no complete pairs")
  list(bias = median(e),
       spread = mad(e),
       p90 = unname(quantile(abs(e), 0.9)),
       worst = e[which.max(abs(e))])
}
