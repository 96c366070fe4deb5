volume_rating <- function(obs, sim) {
  stopifnot(length(obs) == length(sim))
  bias <- 100 * sum(obs - sim, na.rm = TRUE) / sum(obs, na.rm = TRUE)
  size <- abs(bias)
  if (size < 10) return("very good")
  if (size < 15) return("good")
  if (size < 25) return("satisfactory")
  "unsatisfactory"
}
