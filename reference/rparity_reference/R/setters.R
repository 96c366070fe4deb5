# Finds, by their code, the functions of packages that change a setting which no global holds.

SETS_FOR_ALL_CODE <- c("options", "Sys.setenv", "Sys.unsetenv", "Sys.setlocale", "RNGkind", "registerS3method")
FILLS_AN_ENVIRONMENT <- c("assign", "list2env", "rm", "env_bind", "env_poke", "assignInMyNamespace")
RUNS_COMPILED_CODE <- c(".Call", ".C", ".External", ".Fortran")
HELPERS_DEEP <- 4

# The objects of its own package that a function names.
package_objects_in <- function(fn) {
  words <- setdiff(all.names(body(fn)), names(formals(fn)))
  homes <- unique(c(environment(fn), topenv(environment(fn))))
  unlist(lapply(homes, function(home) mget(words[words %in% names(home)], home)), recursive = FALSE)
}

changes_state <- function(fn) {
  words <- all.names(body(fn))
  targets <- assigned_in(body(fn))
  locals <- c(names(formals(fn)), as.character(Filter(is.symbol, targets)))
  outer <- vapply(assigned_in(body(fn), "<<-"), function(target) c(all.vars(target), "")[[1]], "")
  objects <- package_objects_in(fn)
  has_environment <- any(vapply(objects, is.environment, TRUE)) || "assignInMyNamespace" %in% words
  fills <- any(vapply(targets, is.call, TRUE)) || any(words %in% FILLS_AN_ENVIRONMENT)
  sets <- any(words %in% SETS_FOR_ALL_CODE) && !"on.exit" %in% words
  sets || (has_environment && fills) || !all(outer %in% locals)
}

# A function, with the helpers in its package that it may come to call.
with_helpers <- function(fn) {
  found <- newest <- list(fn)
  for (level in seq_len(HELPERS_DEEP)) {
    named <- Filter(is_closure, unlist(lapply(newest, package_objects_in), recursive = FALSE))
    newest <- named[!duplicated(names(named)) & !names(named) %in% names(found)]
    found <- c(found, newest)
  }
  found
}

# Every export of the team's own package is read, with its helpers. Published packages keep caches and contexts in
# many functions, so only those that the script calls for their effect are read.
setters_of <- function(package, bare_calls) {
  is_own <- is_own_package(package)
  is_setter <- function(name) {
    value <- getExportedValue(package, name)
    if (is.environment(value)) return(TRUE)
    if (!is_closure(value)) return(FALSE)
    functions <- if (is_own) with_helpers(value) else list(value)
    is_compiled <- function(fn) any(all.names(body(fn)) %in% RUNS_COMPILED_CODE)
    is_in_doubt <- is_own && name %in% bare_calls && any(vapply(functions, is_compiled, TRUE))
    is_in_doubt || any(vapply(functions, changes_state, TRUE))
  }
  exports <- getNamespaceExports(package)
  Filter(is_setter, if (is_own) exports else intersect(exports, bare_calls))
}

find_setters <- function(plan) {
  packages <- c(.packages(), unlist(plan$packages), Filter(is_own_package, unlist(plan$skipped_packages)))
  packages <- Filter(function(name) requireNamespace(name, quietly = TRUE), setdiff(packages, STANDARD_PACKAGES))
  as.character(unlist(lapply(packages, setters_of, unlist(plan$bare_calls))))
}
