# The R half of session.py. Every file here is evaluated under the base environment, so users' code can mask
# nothing in them.

target <- NULL

# A request is the name of a function here, then its arguments. The answer holds a `value` or an `error`,
# and any `news` of what a user's code has used.
respond <- function(bytes) {
  request <- unserialize(bytes)
  answer <- tryCatch(
    suppressWarnings(list(value = do.call(request[[1]], request[-1]))),
    error = function(condition) list(error = conditionMessage(condition))
  )
  if (isTRUE(watch$has_forked)) gather_news()
  if (length(watch$news)) answer$news <- take_news()
  bytes <- serialize(answer, NULL, xdr = FALSE, version = 2)
  readBin(c(bytes, raw(3)), "integer", (length(bytes) + 3) %/% 4) # rpy2 has no view of a raw vector.
}

rebind <- function(name, value, env) {
  if (bindingIsLocked(name, env)) {
    unlockBinding(name, env)
    on.exit(lockBinding(name, env))
  }
  assign(name, value, env)
}

use_library <- function(folder) .libPaths(c(folder, .libPaths()))

runtime <- function() c(paste0("R ", R.version$major, ".", R.version$minor), R.version$platform)

installed_version <- function(package) {
  if (!length(find.package(package, quiet = TRUE))) return(character())
  unname(getNamespaceVersion(suppressMessages(loadNamespace(package))))
}

parameters_of <- function(fn) if (is.null(args(fn))) alist(... = ) else as.list(formals(args(fn)))

is_absent <- function(default) identical(default, quote(expr = ))

# Each of these chooses the function to call, and returns its parameters and those without a default.
choose <- function(fn) {
  if (!is.function(fn)) stop("it is not a function")
  target <<- fn
  parameters <- parameters_of(fn)
  required <- vapply(parameters, is_absent, TRUE)
  list(parameters = as.character(names(parameters)), required = as.character(names(parameters)[required]))
}

choose_export <- function(package, name) choose(getExportedValue(package, name))

choose_code <- function(code) choose(eval(str2lang(code), baseenv()))
