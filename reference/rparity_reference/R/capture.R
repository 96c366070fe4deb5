# Runs a script unmodified and notes the arguments that the named functions are called with.
# It is evaluated beside bridge.R.

capture <- function(folder, path, wanted, script_arguments) {
  setwd(folder)
  options(keep.source = TRUE)
  seen <- list()

  storable <- function(x) {
    if (is.list(x)) return(!is.object(x) && is.null(names(x)) && all(vapply(x, storable, TRUE)))
    typeof(x) %in% c("double", "integer", "logical", "character") && !is.object(x) && length(dim(x)) < 2
  }

  # Returns the call's place in `seen`. A NULL that only repeats the default is left out.
  note <- function(origin, parameters, frame) {
    given <- Filter(function(name) !eval(call("missing", as.name(name)), frame), setdiff(names(parameters), "..."))
    arguments <- tryCatch({
      dots <- if ("..." %in% names(parameters)) eval(quote(list(...)), frame) else list()
      labels <- if (is.null(names(dots))) character(length(dots)) else names(dots)
      names(dots) <- ifelse(nzchar(labels), labels, sprintf("..%d", seq_along(dots)))
      c(mget(Filter(function(name) !is.null(frame[[name]]) || !is.null(parameters[[name]]), given), frame), dots)
    }, error = function(condition) list(unevaluated = NULL))
    odd <- names(Filter(Negate(storable), arguments))
    seen[[length(seen) + 1L]] <<- list(origin, as.character(odd), as.character(names(arguments)),
                                       if (length(odd)) list() else unname(arguments), NULL)
    length(seen)
  }

  note_result <- function(place, value) {
    seen[[place]][5] <<- list(tryCatch(as.list(leaves(value)), error = function(condition) NULL))
  }

  # A copy of the function that notes its arguments, and its result unless it sets an on.exit() of its own.
  watched <- function(fn, name) {
    if (!is.function(fn) || is.primitive(fn) || isTRUE(attr(fn, "watched"))) return(fn)
    home <- environment(fn)
    file <- normalizePath(c(utils::getSrcFilename(fn, full.names = TRUE), path)[[1]], mustWork = FALSE)
    origin <- unname(c(name, if (isNamespace(home)) c(getNamespaceName(home), "") else c("", file)))
    begin <- function(frame) {
      place <- note(origin, parameters, frame)
      do.call(on.exit, list(bquote(.(note_result)(.(place), returnValue(quote(failed))))), envir = frame)
    }
    parameters <- as.list(formals(fn))
    body(fn) <- bquote({
      .(begin)(.(environment)())
      .(body(fn))
    })
    structure(fn, watched = TRUE)
  }

  # An active binding sees the function however it arrives: assigned, sourced or attached.
  arm <- function(name) {
    present <- exists(name, globalenv(), inherits = FALSE)
    if (present && bindingIsActive(name, globalenv())) return()
    own <- if (present) list(watched(get(name, globalenv()), name))
    if (present) rm(list = name, envir = globalenv())
    makeActiveBinding(name, function(value) {
      if (!missing(value)) own <<- list(watched(value, name))
      else if (length(own)) own[[1]]
      else watched(get0(name, parent.env(globalenv())), name)
    }, globalenv())
  }
  bare <- sub("^.*::", "", wanted)
  arm_all <- function() for (name in bare) arm(name)

  leave <- function(save, status = 0, ...) {
    if (status != 0) stop("the script quit with status ", status)
    invokeRestart("script_finished")
  }
  shadows <- list(
    quit = leave,
    q = leave,
    source = function(..., keep.source) do.call(base::source, list(..., keep.source = TRUE), envir = parent.frame()),
    commandArgs = function(trailingOnly = FALSE) {
      c(if (!trailingOnly) c("R", paste0("--file=", path), "--args"), script_arguments)
    },
    exists = function(x, ...) {
      if (!x %in% bare) return(do.call(base::exists, list(x, ...), envir = parent.frame()))
      !is.null(get0(x, parent.frame()))
    },
    `::` = function(pkg, name) {
      name <- as.character(substitute(name))
      value <- getExportedValue(as.character(substitute(pkg)), name)
      if (name %in% bare) watched(value, name) else value
    }
  )
  attach(shadows, name = "rparity", warn.conflicts = FALSE)
  arm_all()
  withRestarts(run_script(path, arm_all), script_finished = function() NULL)
  seen
}
