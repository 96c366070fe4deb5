# The in-house score: mean absolute error as a percentage of the observed range.
range_error <- function(obs, sim) {
  known <- !is.na(obs) & !is.na(sim)
  100 * mean(abs(obs[known] - sim[known])) / diff(range(obs[known]))
}
