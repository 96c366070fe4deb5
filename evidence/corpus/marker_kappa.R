marker_kappa <- function(first, second, pass.mark = 40, band = 10, power = 2) {
  stopifnot(length(first) == length(second))
  both <- complete.cases(first, second)
  if (!any(both)) return(NA_real_)
  grade <- function(mark) factor(findInterval(mark[both], pass.mark + band * 0:3), levels = 0:4)
  observed <- prop.table(table(grade(first), grade(second)))
  expected <- outer(rowSums(observed), colSums(observed))
  penalty <- abs(outer(1:5, 1:5, "-"))^power
  1 - sum(penalty * observed) / sum(penalty * expected)
}
