# Finds the globals that a statement could change without assigning to them.

# Whether a value can be altered without being assigned to.
is_shared <- function(value) {
  is.environment(value) || inherits(value, "data.table") || typeof(value) == "externalptr" ||
    (is.list(value) && any(vapply(unclass(value), is_shared, TRUE)))
}

# Whether a call of the value, or of a function in it, may leave a trace that its code does not name as a global.
is_stateful <- function(value, depth = 3) {
  if (typeof(value) == "closure") {
    if (identical(environment(value), topenv(environment(value)))) return(FALSE)
    targets <- assigned_in(body(value))
    own <- c(names(formals(value)), as.character(Filter(is.symbol, targets)))
    owners <- vapply(Filter(is.call, targets), function(target) c(all.vars(target), "")[[1]], "")
    return(any(c("<<-", "assign") %in% all.names(body(value))) || !all(owners %in% own))
  }
  if (typeof(value) == "externalptr" || inherits(value, c("R6", "envRefClass"))) return(TRUE)
  if (is.environment(value) && !identical(value, topenv(value))) value <- as.list.environment(value, TRUE)
  depth > 0 && is.list(value) && any(vapply(unclass(value), is_stateful, TRUE, depth - 1))
}

holds_a_closure <- function(value) {
  if (typeof(value) == "closure") return(!identical(environment(value), topenv(environment(value))))
  is.list(value) && any(vapply(unclass(value), holds_a_closure, TRUE))
}

assigned_in <- function(code, arrows = c("<-", "=")) {
  if (!is.call(code)) return(list())
  is_assignment <- is.symbol(code[[1]]) && as.character(code[[1]]) %in% arrows && length(code) == 3
  c(if (is_assignment) code[[2]], unlist(lapply(Filter(is.call, as.list(code)), assigned_in, arrows)))
}

note_alterable <- function(names = ls(globalenv(), all.names = TRUE)) {
  for (name in names) {
    if (!is_defined(name) || bindingIsActive(name, globalenv())) next
    if (is_shared(globalenv()[[name]])) note("shared", name)
    if (unwatched(is_stateful(globalenv()[[name]]))) note("stateful", name)
    if (holds_a_closure(globalenv()[[name]])) note("closures", name)
  }
}
