# Measures how far an answer that hangs on the last bit of a sum can jump.

BLOWN_UP <- 1e8 # Past this, a number that loses all its digits comes from a divisor that has cancelled.

# How far each number of `value` is from that of `other`. Inf stands for a jump that nothing bounds.
jump_between <- function(value, other) {
  x <- numbers_in(value)
  y <- numbers_in(other)
  if (length(x) != length(y)) return(rep(Inf, length(x)))
  size <- pmax(abs(x), abs(y))
  jump <- ifelse(is.finite(size) & !(size > BLOWN_UP & abs(x - y) > size / 2), abs(x - y), Inf)
  replace(jump, (is.na(x) & is.na(y)) | (x == y) %in% TRUE, 0)
}

# The largest jump of each number in the answer at each place, as sums or inputs move by their last bits.
measure_jumps <- function(sum_edits, places, step, limit) {
  sizes <- lapply(pool_values[places], function(value) double(length(numbers_in(value))))
  widen <- function(edits, step, shake_inputs = identity) {
    shaken <- shaken_outcomes(edits, places, step, limit, shake_inputs)
    for (at in which(!grepl(NOT_ALLOWED, shaken$errors, fixed = TRUE))) {
      sizes[[at]] <<- pmax(sizes[[at]], jump_between(pool_values[[places[[at]]]], shaken$values[[at]]))
    }
  }
  harmlessly(for (signed in c(step, -step)) {
    if (length(sum_edits)) widen(sum_edits, signed)
    widen(list(), signed, function(call) shaken_call(call, wholly = FALSE))
    widen(list(), signed, function(call) shaken_call(call, wholly = TRUE))
  })
  sizes
}
