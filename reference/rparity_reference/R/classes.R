# Makes a stored argument behave as it did in the script that it was captured from.

# The packages that hold the methods of classes which a function may be given without naming their package.
PACKAGE_OF_CLASS <- c(
  zoo = "zoo", yearmon = "zoo", yearqtr = "zoo", xts = "xts", msts = "forecast", Surv = "survival", hms = "hms",
  tbl_df = "tibble", grouped_df = "dplyr", rowwise_df = "dplyr", tbl_ts = "tsibble", units = "units",
  data.table = "data.table", IDate = "data.table", ITime = "data.table", haven_labelled = "haven"
)

# It goes a level at a time, so that a batch of plain vectors costs little.
classes_in <- function(values) {
  found <- character()
  while (length(values)) {
    classes <- unlist(lapply(values, oldClass), use.names = FALSE)
    found <- union(found, classes)
    lists <- values[vapply(values, is.list, TRUE)]
    if (length(classes)) lists <- lapply(lists, unclass)
    values <- unlist(lists, recursive = FALSE, use.names = FALSE)
  }
  found
}

# Without its package, a series or a table would pass for a plain vector or data frame, and give other answers.
load_classes <- function(values) {
  for (package in unique(PACKAGE_OF_CLASS[names(PACKAGE_OF_CLASS) %in% classes_in(values)])) {
    suppressMessages(loadNamespace(package))
  }
}

# A function may change a data.table in place, so each call needs a copy, which also has room for new columns.
with_fresh_tables <- function(value) {
  if (inherits(value, "data.table")) return(data.table::copy(value))
  if (is.list(value) && !is.object(value)) value[] <- lapply(value, with_fresh_tables)
  value
}
