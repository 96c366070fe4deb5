# Measures how far rounding can move the function's answers, by moving the last bits of numbers that it meets.

shake_step <- 0

is_inexact <- function(x) is.finite(x) & x * 65536 != trunc(x * 65536)

# Moves the numbers that no short binary fraction holds, some up and some down.
shaken_inexact <- function(x, which = is_inexact) {
  if (!is.double(x) || inherits(x, c("Date", "POSIXct"))) return(x)
  bare <- unclass(x)
  `oldClass<-`(bare + bare * (shake_step * which(bare) * rep_len(c(1, -1, 1, 1, -1), length(x))), oldClass(x))
}

# Stands in for `+` and `-`, whose terms may cancel.
shaken_terms <- function(.f, first, second) {
  if (is.double(first) && is.double(second) && !is.object(first)) first <- first + abs(first) * shake_step
  .f(first, second)
}

# Stands in for a function that adds many numbers up, in an order and a precision of its own.
shaken_sum <- function(.f, ...) {
  arguments <- lapply(list(...), function(x) if (length(x) > 1) shaken_inexact(x) else x)
  do.call(.f, arguments)
}

# Stands in for a function whose last bit differs between libraries.
shaken_result <- function(.f, ..., .always = FALSE) {
  result <- shaken_sum(.f, ...)
  if (.always && is.double(result)) result * (1 + shake_step) else shaken_inexact(result)
}

# Moves whole vectors, each the other way than the last; or, unless `wholly`, single numbers in them.
shaken_call <- function(arguments, wholly, which = is_inexact) {
  direction <- -1
  shake <- function(x) {
    if (is.list(x)) {
      bare <- unclass(x)
      bare[] <- lapply(bare, shake)
      return(`oldClass<-`(bare, oldClass(x)))
    }
    if (!wholly) return(shaken_inexact(x, which))
    if (!is.numeric(x)) return(x)
    direction <<- -direction
    `oldClass<-`(unclass(x) * (1 + direction * shake_step), oldClass(x))
  }
  is_data <- lengths(arguments) > 1 | vapply(arguments, is.list, TRUE)
  if (!any(is_data)) is_data <- vapply(arguments, is.double, TRUE)
  arguments[is_data] <- lapply(arguments[is_data], shake)
  arguments
}

shaken_outcomes <- function(edits, places, step, limit, shake_inputs = identity) {
  shake_step <<- step
  altered(edits, function(fn) call_each(fn, lapply(pool[places], shake_inputs), limit = limit))
}

# How far each number of each answer moves, or 0 where that is too little to matter. A move counts only if a
# far larger step gives a far larger move: otherwise it is a jump across a limit, and no rounding error.
smooth_moves <- function(edits, places, step, limit, shake_inputs = identity) {
  moves <- function(at, step) {
    shaken <- shaken_outcomes(edits, places[at], step, limit, shake_inputs)$values
    Map(function(x, y) {
      x <- numbers_in(x)
      y <- numbers_in(y)
      move <- if (length(x) == length(y)) abs(x - y) else double(length(x))
      replace(move, !(is.finite(move) & move > 1e-13 * abs(x)), 0)
    }, pool_values[places[at]], shaken)
  }
  small <- moves(seq_along(places), step)
  moved <- which(vapply(small, function(move) any(move > 0), TRUE))
  small[moved] <- Map(function(near, far) near * (far >= 1000 * near), small[moved], moves(moved, step * 2^24))
  small
}

# The allowance of each number in the answer at each place. A function that `solves` rounds even on exact input.
measure_allowances <- function(term_edits, places, step, limit, solves) {
  harmlessly(Map(
    pmax,
    smooth_moves(list(), places, step, limit, function(call) shaken_call(call, wholly = TRUE)),
    smooth_moves(list(), places, step, limit, function(call) shaken_call(call, wholly = FALSE)),
    if (solves) smooth_moves(list(), places, step, limit, function(call) shaken_call(call, FALSE, is.finite)) else 0,
    if (length(term_edits)) smooth_moves(term_edits, places, step, limit) else 0
  ))
}

# Whether the answer at each place jumps when sums differ in their last bits.
find_jumps <- function(sum_edits, places, step, limit) {
  jumps <- function(step) {
    near <- shaken_outcomes(sum_edits, places, step, limit)
    changed <- has_changed(near, places) & !grepl(NOT_ALLOWED, near$errors, fixed = TRUE)
    far <- shaken_outcomes(sum_edits, places[changed], step * 2^24, limit)
    is_smooth <- function(x, near, far) {
      x <- numbers_in(x)
      near <- numbers_in(near)
      far <- numbers_in(far)
      same_size <- length(x) == length(near) && length(x) == length(far)
      moved <- if (same_size) which(!(x == near | (is.na(x) & is.na(near))) | xor(is.na(x), is.na(near)))
      length(moved) > 0 && isTRUE(all(abs(far - x)[moved] >= 1000 * abs(near - x)[moved] & is.finite((near - x)[moved])))
    }
    replace(changed, changed, !as.logical(Map(is_smooth, pool_values[places[changed]], near$values[changed], far$values)))
  }
  harmlessly(jumps(step) | jumps(-step))
}
