ensemble_crps <- function(members, observed, fair = FALSE) {
  members <- sort(members)
  m <- length(members)
  if (m < 2) return(NA_real_)
  distance <- mean(abs(members - median(observed)))
  pairs <- if (fair) m * (m - 1) else m^2
  spread <- sum((2 * seq_len(m) - m - 1) * members) / pairs
  distance - spread
}
