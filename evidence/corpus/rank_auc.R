rank_auc <- function(label, score) {
  stopifnot(length(label) == length(score))
  ok <- !is.na(label) & !is.na(score)
  positive <- label[ok] > 0
  r <- rank(score[ok])
  n1 <- as.numeric(sum(positive))
  n0 <- sum(!positive)
  (sum(r[positive]) - n1 * (n1 + 1) / 2) / (n1 * n0)
}
