rank_distance <- function(truth, score, k = 5) {
  stopifnot(length(truth) == length(score), !anyNA(truth), !anyNA(score))
  wanted <- rank(-truth, ties.method = "min")
  given <- rank(-score, ties.method = "first")
  top <- wanted <= k
  mean(abs(wanted[top] - given[top]))
}
