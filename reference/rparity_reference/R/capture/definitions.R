# Watches each wanted function from the moment that it is defined, in a file or in a package.

# These can bind a function to a name without an assignment.
BINDERS <- c("load", "list2env", "attach", "setGeneric", "setMethod")
BLOCKS <- c("{", "if", "for", "while", "repeat", "function", "invisible", "suppressMessages", "suppressWarnings")

# source(), sys.source(), testthat, pkgload and knitr all read code through these two.
watch_definitions <- function() {
  options(rparity.begin = begin_call, rparity.exit = set_exit_hook, rparity.assigned = assigned, rparity.bound = bound)
  around_parser <- function(code) {
    is_parser <- callee(code) == ".Internal" && callee(code[[2]]) == "parse"
    if (is_parser) bquote(.(parsed)(.(code), environment())) else map_inner_calls(code, around_parser)
  }
  for (name in c("parse", "source")) {
    fn <- baseenv()[[name]]
    replace_function(name, baseenv(), with_body(fn, uncompiled(around_parser(body(fn)))))
  }
}

parsed <- function(statements, frame) {
  force(statements)
  look_away()
  paths <- list(frame$ofile, frame$file, if (is.environment(frame$srcfile)) frame$srcfile$filename)
  if (is.null(frame$ofile) && inherits(frame$file, "file")) paths <- c(paths, summary(frame$file)$description)
  files <- Filter(function(path) is.character(path) && isTRUE(file.exists(path)), paths)
  file <- if (length(files)) normalizePath(files[[1]]) else script
  map_inner_calls(statements, with_definitions_watched, file, in_function = FALSE, is_statement = TRUE)
}

# What a function assigns for its own use is left alone, and so is a call that a pipe may complete.
with_definitions_watched <- function(code, file, in_function, is_statement) {
  name <- callee(code)
  if (name %in% QUOTING || !any(c("<-", "=", "<<-", "assign", BINDERS) %in% all.names(code))) return(code)
  code <- map_inner_calls(code, with_definitions_watched, file, in_function || name == "function", name %in% BLOCKS)
  is_assignment <- name == "<<-" || (name %in% c("<-", "=") && !in_function)
  if (is_assignment && names_wanted(code)) {
    code[[3]] <- hook_call("assigned", code[[3]], as.character(code[[2]]), file, otherwise = UNCHANGED)
  }
  may_bind <- name %in% BINDERS || (name == "assign" && names_wanted(code))
  if (may_bind && is_statement) hook_call("bound", code, file, otherwise = UNCHANGED) else code
}

names_wanted <- function(code) length(code) > 2 && !is.call(code[[2]]) && any(as.character(code[[2]]) %in% wanted$names)

UNCHANGED <- quote(function(value, ...) value)

assigned <- function(value, name, file) watched_in(value, name, parent.frame(), file)

bound <- function(value, file) {
  result <- withVisible(value)
  watch_bindings(parent.frame(), file)
  watch_search_path(file)
  if (result$visible) value else invisible(value)
}

# pkgload runs a package's files in its namespace.
watched_in <- function(value, name, home, file) {
  force(value)
  look_away()
  package <- if (isNamespace(home)) unname(getNamespaceName(home)) else ""
  if (!is_wanted(name, package)) return(value)
  watched(value, c(name, package, if (nzchar(package)) "" else file))
}

# Each of these returns the origins of the functions that were not yet watched.
watch_bindings <- function(home, file) {
  look_away()
  origins <- list()
  for (name in unique(wanted$names)) {
    if (!exists(name, home, inherits = FALSE) || bindingIsActive(name, home) || is_pending(hold(name, home))) next
    value <- home[[name]]
    if (typeof(value) != "closure" || identical(copy <- watched_in(value, name, home, file), value)) next
    rebind(name, home, copy)
    origins <- c(origins, list(c(name, "", file)))
  }
  origins
}

watch_search_path <- function(file) {
  look_away()
  homes <- lapply(which(!startsWith(search(), "package:")), as.environment)
  unlist(lapply(homes, watch_bindings, file), recursive = FALSE)
}

# R asks for a package's load hooks once it is loaded, and before anything can import from it.
watch_packages <- function() {
  look_away()
  run_first("getHook", baseenv(), bquote(.(note_hook)(hookName)))
  for (package in loadedNamespaces()) watch_package(package)
}

note_hook <- function(hook) {
  force(hook)
  look_away()
  package <- sub("^UserHook::(.*)::onLoad$", "\\1", hook)
  if (package != hook && isNamespaceLoaded(package)) watch_package(package)
}

watch_package <- function(package) {
  namespace <- asNamespace(package)
  if (package == "data.table") watch_changes_in_place(namespace)
  if (package == "processx") watch_processx(namespace)
  for (name in unique(wanted$names)) {
    is_exported <- name %in% getNamespaceExports(namespace)
    is_named <- any(wanted$names == name & wanted$packages == package)
    home <- if (is_named && is_exported) home_of(name, namespace) else namespace # It may be another's export.
    if (!is_wanted(name, package) || !exists(name, home, inherits = FALSE)) next
    origin <- c(name, package, "")
    if (is.primitive(home[[name]])) log_event("primitive", origin)
    if (typeof(home[[name]]) != "closure") next
    if (!is_exported) log_event("internal", origin)
    replace_function(name, home, watched(home[[name]], origin))
  }
}

home_of <- function(name, start) {
  while (!identical(start, emptyenv()) && !exists(name, start, inherits = FALSE)) start <- parent.env(start)
  start
}
