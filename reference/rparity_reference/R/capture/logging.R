# Writes each call to a log as it ends, so that nothing which happens later can lose it. Each process has its own log.

MOST_BYTES <- 2^28 # Of one function's distinct calls. As JSON they stay under the limit on a fixture file.
MOST_LEVELS <- 50L # Of lists in lists. Some hundreds would overflow the stack.

open_calls <- list()
logged <- utils::hashtab()
bytes_logged <- new.env()

# A wanted function may be one that this code calls. look_away() ignores calls until its caller returns.
is_busy <- FALSE
set_busy <- function(value) is_busy <<- value
look_away <- function() {
  if (is_busy) return()
  set_busy(TRUE)
  do.call(on.exit, list(quote(set_busy(FALSE)), TRUE), envir = parent.frame())
}

packed <- function(value) serialize(value, NULL, xdr = FALSE, version = 2)

# An entry is the sizes of its two parts, a label, and a body that only a new call has.
log_event <- function(kind, origin = character(3), detail = "", body = raw()) {
  label <- packed(c(kind, origin, detail))
  log <- file(paste0(log_folder, "/", Sys.getpid()), "ab")
  on.exit(close(log))
  writeBin(c(writeBin(c(length(label), length(body)), raw()), label), log)
  if (length(body)) writeBin(body, log)
}

begin_call <- function(origin, quotes, frame) {
  if (is_busy) return()
  look_away()
  if (length(open_calls) && is_own_call(origin, sys.parent())) return()
  call <- new.env(parent = emptyenv())
  call$origin <- origin
  call$quotes <- quotes
  call$frame <- frame
  fn <- sys.function(sys.parent())
  call$defaults <- formals(fn)
  call$held <- hold_arguments(frame, names(call$defaults))
  if ("..." %in% names(call$defaults) && "UseMethod" %in% all.names(body(fn))) {
    spelled <- names(match.call(function(...) NULL, sys.call(sys.parent()), envir = parent.frame(2)))
    call$held <- as_spelled(call$held, spelled, origin[[1]], fn)
  }
  call$hooks <- 0L
  open_calls[[length(open_calls) + 1L]] <<- call
  hook_exit(call)
}

# Whether the frame of this number was called, directly or not, by an open call of the same function. That is the
# function's own business, such as recursion or dispatching again. The inner call in f(f(x)) is not.
is_own_call <- function(origin, number) {
  own <- Filter(function(call) identical(call$origin, origin), open_calls)
  if (!length(own)) return(FALSE)
  caller <- parent.frame(3) # Past begin_call() and the function itself.
  for (call in own) if (identical(call$frame, caller)) return(TRUE)
  parents <- sys.parents()
  frames <- sys.frames()
  starts <- vapply(own, function(call) Position(function(frame) identical(frame, call$frame), frames), 0L)
  # A method's parent is its generic's caller, and its frame comes right after the generic's.
  is_method <- function(number) exists(".Generic", frames[[number]], inherits = FALSE)
  while (number > 0L && !number %in% starts) {
    number <- if (is_method(number)) number - 1L else min(parents[[number]], number - 1L)
  }
  number > 0L
}

set_exit_hook <- function(frame) for (call in open_calls) if (identical(call$frame, frame)) hook_exit(call)

hook_exit <- function(call) {
  call$hooks <- call$hooks + 1L
  do.call(on.exit, list(as.call(list(end_call, call, call$hooks)), TRUE), envir = call$frame)
}

NO_RESULT <- new.env()

end_call <- function(call, hook) {
  if (hook < call$hooks) return()
  result <- returnValue(NO_RESULT)
  look_away()
  open_calls <<- open_calls[!vapply(open_calls, identical, TRUE, call)]
  tryCatch(log_call(call, result), error = function(condition) {
    log_event("dropped", call$origin, conditionMessage(condition))
  })
}

log_call <- function(call, result) {
  has_failed <- identical(result, NO_RESULT)
  entry <- list(arguments = read_arguments(call, has_failed))
  if (!has_failed) entry["result"] <- list(storable(result))
  body <- packed(entry)
  key <- list(call$origin, body)
  if (!is.null(utils::gethash(logged, key))) return(log_event("call", call$origin))
  name <- paste(call$origin, collapse = " ")
  total <- sum(bytes_logged[[name]], as.double(length(body)))
  if (total > MOST_BYTES) stop("its distinct calls pass the limit of ", MOST_BYTES / 2^20, " MiB")
  bytes_logged[[name]] <- total
  utils::sethash(logged, key, TRUE)
  log_event("call", call$origin, body = body)
}

read_arguments <- function(call, has_failed) {
  arguments <- list()
  for (name in names(call$held)) {
    holder <- call$held[[name]]
    if (is.null(holder)) stop("two arguments have one name")
    value <- if (is_pending(holder)) unused_argument(name, call, has_failed) else holder$v
    repeats_default <- is.null(value) && name %in% names(call$defaults) && is.null(call$defaults[[name]])
    if (repeats_default) next
    arguments[name] <- list(storable(value, is_argument = TRUE))
    other <- first_other(arguments[[name]])
    if (length(other)) stop("the argument `", name, "` is or holds an object of class ", other)
  }
  arguments
}

# A bare vector, the commonest value, is stored as it is.
storable <- function(value, is_argument = FALSE) {
  is_bare <- is.null(attributes(value)) && (is.numeric(value) || is.logical(value) || is.character(value))
  if (is_bare) value else portable(shallow(value), is_argument)
}

shallow <- function(value) {
  level <- list(value)
  for (depth in seq_len(MOST_LEVELS)) {
    level <- level[vapply(level, is.list, TRUE)]
    if (!length(level)) return(value)
    level <- unlist(lapply(level, unclass), recursive = FALSE, use.names = FALSE)
  }
  stop("it has lists nested ", MOST_LEVELS, " deep")
}

# Returns the class of the first thing in a portable value that could not be held, or NULL.
first_other <- function(value) {
  if (!is.null(attr(value, "rparity_other"))) return(as.vector(value))
  if (is.list(value)) unlist(lapply(unclass(value), first_other), use.names = FALSE)[1]
}

# NULL can stand for an argument that the function had no use for.
unused_argument <- function(name, call, has_failed) {
  tryCatch(suppressWarnings(foresee(call$held[[name]])), error = function(condition) {
    if (has_failed) stop("it failed before the argument `", name, "` had a value")
    if (call$quotes || !name %in% names(call$defaults)) {
      stop("the argument `", name, "` was never evaluated, and may be read as code")
    }
    NULL
  })
}
