late_penalty <- function(promised, arrived, grace = 5, cap = 120) {
  stopifnot(length(promised) == length(arrived))
  delay <- arrived - promised
  delay <- delay[!is.na(delay)]
  fee <- ifelse(delay > 30, 25 + 2 * (delay - 30), ifelse(delay > grace, 10, 0))
  total <- sum(pmin(fee, cap))
  if (sum(delay > grace) >= 3) total <- total * 1.5
  total
}
