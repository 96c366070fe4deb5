skill_score <- function(obs, model, baseline, loss = c("squared", "absolute"), floor = -1) {
  loss <- match.arg(loss)
  stopifnot(length(obs) == length(model), length(obs) == length(baseline))
  power <- if (loss == "squared") 2 else 1
  ours <- mean(abs(obs - model)^power, na.rm = TRUE)
  theirs <- mean(abs(obs - baseline)^power, na.rm = TRUE)
  max(1 - ours / theirs, floor)
}
