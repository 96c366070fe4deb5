arrears_provision <- function(overdue, balance, terms = 30, write.off = 365, recovery = 0.2) {
  stopifnot(length(overdue) == length(balance))
  open <- which(balance > 0)
  age <- overdue[open]
  age[is.na(age)] <- write.off
  bucket <- cut(age, c(-Inf, 0, terms * 1:3, Inf), labels = FALSE, include.lowest = TRUE)
  rate <- c(0.005, 0.02, 0.1, 0.25, 0.5)[bucket]
  rate[age >= write.off] <- 1
  provision <- sum(balance[open] * rate) * (1 - recovery)
  c(provision = provision, cover = 100 * provision / sum(balance, na.rm = TRUE))
}
