f_beta <- function(truth, score, cutoff = 0.5, beta = 1) {
  stopifnot(length(truth) == length(score), !anyNA(truth), !anyNA(score))
  flagged <- score >= cutoff
  tp <- sum(flagged & truth == 1)
  fp <- sum(flagged & truth != 1)
  fn <- sum(!flagged & truth == 1)
  if (tp == 0) return(0)
  precision <- tp / (tp + fp)
  recall <- tp / (tp + fn)
  (1 + beta^2) * precision * recall / (beta^2 * precision + recall)
}
