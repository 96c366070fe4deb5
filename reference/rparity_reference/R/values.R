# Reduces an R value to what packing.py reads: vectors and lists, with attributes of the same kinds.

VECTOR_TYPES <- c("double", "integer", "logical", "character", "list")
PLAIN_ATTRIBUTES <- c("names", "dim", "dimnames", "levels", "class", "row.names", "tsp")
COMPARED_ATTRIBUTES <- c("tzone", "units", "index", "frequency")

# Parts of a result that hold how its caller spelt the arguments, as a test's or a forecast's do.
SPELLINGS <- c("data.name", "series")

is_held <- function(value) is.null(value) || (typeof(value) %in% VECTOR_TYPES && !isS4(value))

other <- function(what) structure(what, rparity_other = TRUE)

# Anything else, such as a function, becomes the name of its class, marked as "other". A result keeps only the
# attributes that are compared. An argument keeps all that can be held, since the function may read them.
portable <- function(value, is_argument = FALSE) {
  if (is.object(value)) {
    if (inherits(value, "POSIXlt")) value <- as.POSIXct(value)
    if (inherits(value, "integer64") && !is_argument) value <- as.double(value)
  }
  if (!is_held(value) || inherits(value, "integer64")) return(other(class(value)[[1]]))
  for (name in names(attributes(value))) {
    if (name %in% PLAIN_ATTRIBUTES) next
    held <- attr(value, name, exact = TRUE)
    kept <- (is_argument || name %in% COMPARED_ATTRIBUTES) && is_held(held)
    attr(value, name) <- if (kept) portable(held, is_argument)
  }
  if (is.list(value)) {
    classes <- oldClass(value)
    value <- unclass(value)
    value[] <- lapply(value, portable, is_argument)
    if (!is_argument && length(classes) && !"data.frame" %in% classes) {
      value[names(value) %in% SPELLINGS & vapply(value, is.character, TRUE)] <- list(other("name"))
    }
    oldClass(value) <- classes
  }
  value
}
