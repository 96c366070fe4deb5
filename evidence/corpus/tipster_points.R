tipster_points <- function(margin, tipped, close = 6, bonus = 2) {
  stopifnot(length(margin) == length(tipped))
  points <- 0
  streak <- 0
  for (i in seq_along(margin)) {
    if (is.na(margin[i])) next  # postponed
    right <- !is.na(tipped[i]) && sign(tipped[i]) == sign(margin[i])
    streak <- if (right) streak + 1 else 0
    if (!right) next
    miss <- abs(tipped[i] - margin[i])
    points <- points + if (miss == 0) 5 else if (miss <= close) 3 else 1
    if (streak %% 3 == 0) points <- points + bonus
  }
  points
}
