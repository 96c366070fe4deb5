# Puts a watched copy in place of each wanted function, wherever and whenever it is defined.
#
# Code that is put into the script's functions finds its way here through an option, so that a function which the
# script saves, or sends to a worker, still runs in an R that is not capturing.

hook_call <- function(hook, ..., otherwise = quote(base::list)) {
  as.call(list(bquote(base::getOption(.(paste0("rparity.", hook)), .(otherwise))), ...))
}

is_wanted <- function(name, package) any(wanted$names == name & wanted$packages %in% c("", package))

# `origin` is a name, a package or "", and a file or "".
watched <- function(fn, origin) {
  if (typeof(fn) != "closure" || identical(watched_as(fn), origin[[1]])) return(fn)
  log_event("defined", origin)
  code <- if (is.null(watched_as(fn))) keeping_exit_hook(body(fn)) else body(fn)
  begin <- hook_call("begin", origin, quotes_arguments(fn), quote(base::environment()))
  copy <- with_body(fn, call("{", begin, code))
  if (is.null(attr(fn, "srcref")) && !isS4(fn)) attr(copy, "srcref") <- as_source(deparse(fn))
  copy
}

# Returns the name under which `fn` is watched, or NULL.
watched_as <- function(fn) {
  code <- body(fn)
  is_block <- is.call(code) && length(code) == 3 && is.call(code[[2]])
  if (is_block && identical(code[[2]][[1]], hook_call("begin")[[1]])) code[[2]][[2]][[1]]
}

# A watched function prints as its original does.
as_source <- function(lines) srcref(srcfilecopy("", lines), c(1L, 1L, length(lines), nchar(lines[[length(lines)]], "bytes")))

with_body <- function(fn, code) {
  copy <- as.function(c(formals(fn), list(code)), envir = environment(fn))
  attributes(copy) <- attributes(fn)
  asS4(copy, isS4(fn), complete = FALSE)
}

# Returns the name of the function that `code` calls, with or without its package, or "".
callee <- function(code) {
  head <- code[[1]]
  if (is.call(head) && identical(head[[1]], quote(`::`))) head <- head[[3]]
  if (is.symbol(head)) as.character(head) else ""
}

QUOTING <- c("quote", "bquote", "expression", "substitute", "alist", "~")

map_inner_calls <- function(code, change, ...) {
  for (place in seq_along(code)) if (is.call(code[[place]])) code[[place]] <- change(code[[place]], ...)
  code
}

# on.exit() discards earlier handlers, and a later one can change the result, so ours is set again after each.
keeping_exit_hook <- function(code) {
  if (!is.call(code) || !"on.exit" %in% all.names(code) || callee(code) %in% c("function", QUOTING)) return(code)
  if (callee(code) != "on.exit") return(map_inner_calls(code, keeping_exit_hook))
  call("{", code, hook_call("exit", quote(base::environment())), quote(base::invisible()))
}

# Definitions in files ----------------------------------------------------------------------------------------------

# These can bind a function to a name without an assignment.
BINDERS <- c("assign", "load", "list2env", "attach", "setGeneric", "setMethod")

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
  if (!any(c(wanted$names, BINDERS) %in% all.names(statements))) return(statements)
  paths <- list(frame$ofile, frame$file, if (is.environment(frame$srcfile)) frame$srcfile$filename)
  if (is.null(frame$ofile) && inherits(frame$file, "file")) paths <- c(paths, summary(frame$file)$description)
  files <- Filter(function(path) is.character(path) && isTRUE(file.exists(path)), paths)
  map_inner_calls(statements, with_definitions_watched, normalizePath(c(files, script)[[1]]), FALSE)
}

with_definitions_watched <- function(code, file, in_function) {
  name <- callee(code)
  if (name %in% QUOTING) return(code)
  code <- map_inner_calls(code, with_definitions_watched, file, in_function || name == "function")
  assigns <- name == "<<-" || (name %in% c("<-", "=") && !in_function)
  if (assigns && !is.call(code[[2]]) && as.character(code[[2]]) %in% wanted$names) {
    code[[3]] <- hook_call("assigned", code[[3]], as.character(code[[2]]), file, otherwise = UNCHANGED)
  }
  if (name %in% BINDERS) hook_call("bound", code, file, otherwise = UNCHANGED) else code
}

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

# Packages ----------------------------------------------------------------------------------------------------------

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

# Replacing functions -----------------------------------------------------------------------------------------------

rebind <- function(name, home, value) {
  if (bindingIsLocked(name, home)) {
    unlockBinding(name, home)
    on.exit(lockBinding(name, home))
  }
  assign(name, value, envir = home)
}

# Attaching, importing and registering a method each copy a function, so the copies are replaced too.
replace_function <- function(name, home, replacement) {
  original <- home[[name]]
  force(replacement)
  namespaces <- lapply(loadedNamespaces(), asNamespace)
  methods <- lapply(namespaces, `[[`, ".__S3MethodsTable__.")
  for (place in c(home, lapply(seq_along(search()), as.environment), lapply(namespaces, parent.env), methods)) {
    if (is.environment(place) && identical(place[[name]], original)) rebind(name, place, replacement)
  }
}

run_first <- function(name, home, code) {
  fn <- home[[name]]
  if (typeof(fn) == "closure") replace_function(name, home, with_body(fn, uncompiled(call("{", code, body(fn)))))
}

# R compiles no function that mentions browser(). Compiling a long one again would take seconds.
uncompiled <- function(code) call("{", quote(if (FALSE) browser()), code)
