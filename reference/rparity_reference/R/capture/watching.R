# Makes watched copies of functions, and puts them in place of the originals.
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
as_source <- function(lines) {
  last <- length(lines)
  srcref(srcfilecopy("", lines), c(1L, 1L, last, nchar(lines[[last]], "bytes")))
}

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
