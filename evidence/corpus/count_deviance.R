count_deviance <- function(claims, rate, exposure = NULL, reduce = c("mean", "total")) {
  reduce <- match.arg(reduce)
  if (is.null(exposure)) exposure <- rep(1, length(claims))
  stopifnot(length(claims) == length(rate), length(claims) == length(exposure))
  mu <- pmax(rate * exposure, 0.001)
  term <- ifelse(claims > 0, claims * log(claims / mu), 0)
  total <- 2 * sum(term - claims + mu)
  if (reduce == "total") total else total / length(claims)
}
