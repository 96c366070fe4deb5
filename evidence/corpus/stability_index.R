EDGES <- c(0.2, 0.4, 0.6, 0.8)

band_shares <- function(score) {
  band <- findInterval(score[!is.na(score)], EDGES)
  counts <- tabulate(band + 1, 5) + 0.5
  counts / sum(counts)
}

stability_index <- function(expected, actual) {
  before <- band_shares(expected)
  after <- band_shares(actual)
  sum((after - before) * log(after / before))
}
