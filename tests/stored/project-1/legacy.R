errors <- function(sim, obs, power = 1) {
  stopifnot(length(obs) == length(sim))
  e <- abs(obs - sim)^power
  list(n = length(e), size = c(mean = mean(e), total = sum(e)), label = "errors")
}

signs <- function(x, k) {
  stopifnot(length(x) == length(k))
  rbind(c(sum(x > k), sum(x < k), sum(x == k)), c(sum(x), sum(k), length(x)))
}
