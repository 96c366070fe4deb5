# Reads a call's arguments without evaluating any that the function does not evaluate itself.

# Returns an environment whose `v` is the same promise as `name` in `frame`, whatever is assigned to `name` later.
hold <- function(name, frame) {
  holder <- new.env(hash = FALSE, parent = emptyenv())
  .Internal(importIntoEnv(holder, "v", frame, name))
  holder
}

# Base R shows the state of a promise only in its serialization: one that is not yet evaluated has its environment
# as a tag ("R Internals", "Serialization Formats"). These are the codes in it, and the sizes in bytes.
PROMISE <- as.raw(5)
HAS_TAG <- as.raw(4)
GLOBAL <- as.raw(253)
HOOKED <- as.raw(247)
V_FLAGS_END <- 47L
GLOBAL_PROMISE_SIZE <- 12L
HOOKED_PROMISE_SIZE <- 28L

# Returns the environment in which a held promise is still to be evaluated, or NULL if it has its value.
# A promise that has passed through dots is wrapped in others, and only the innermost counts.
pending_in <- function(holder) {
  hooked <- list()
  bytes <- serialize(holder, NULL, version = 2, refhook = function(item) {
    if (identical(item, holder)) return(NULL)
    hooked[[length(hooked) + 1L]] <<- item
    ""
  })
  home <- NULL
  at <- V_FLAGS_END
  while (bytes[[at]] == PROMISE) {
    if ((bytes[[at - 1L]] & HAS_TAG) != HAS_TAG) return(NULL)
    if (bytes[[at + 4L]] == GLOBAL) {
      home <- globalenv()
      at <- at + GLOBAL_PROMISE_SIZE
    } else if (bytes[[at + 4L]] == HOOKED) {
      home <- hooked[[1]]
      hooked <- hooked[-1]
      at <- at + HOOKED_PROMISE_SIZE
    } else {
      return(baseenv())
    }
  }
  home
}

is_pending <- function(holder) !is.null(pending_in(holder))

# Returns a holder for each argument that the call was given. Unnamed ones in the dots are "..1" and so on.
hold_arguments <- function(frame, parameters) {
  held <- list()
  for (name in parameters) {
    if (name == "...") held <- c(held, hold_dots(frame))
    else if (!do.call(missing, list(name), envir = frame)) held[[name]] <- hold(name, frame)
  }
  held
}

hold_dots <- function(frame) {
  count <- do.call(...length, list(), envir = frame)
  if (!count) return(list())
  labels <- c(do.call(...names, list(), envir = frame), character(count))[seq_len(count)]
  named <- !is.na(labels) & nzchar(labels)
  parameters <- ifelse(named, labels, paste0(".unnamed", seq_len(count)))
  if (anyDuplicated(parameters)) return(list(... = NULL))
  formals <- rep(alist(v = ), count)
  names(formals) <- parameters
  receiver <- as.function(c(formals, quote(environment())), envir = baseenv())
  received <- do.call(receiver, list(quote(...)), envir = frame)
  held <- lapply(parameters, hold, received)
  names(held) <- ifelse(named, labels, paste0("..", seq_len(count)))
  held
}

# In g(a, b, s = 1), the generic g(sim, obs, ...) takes `s` for `sim`, while a method that has an `s` of its own
# does not. Such a call can be made again only as it was spelled. `spelled` has its names, with "" for none.
as_spelled <- function(held, spelled, name, generic) {
  shortened <- setdiff(spelled, c("", names(held)))
  if (!length(shortened)) return(held)
  method <- utils::getS3method(name, "default", optional = TRUE, envir = environment(generic))
  if (is.null(method) || !any(shortened %in% names(formals(method)))) return(held)
  free <- which(!names(held) %in% spelled)
  names(held)[free[pmatch(shortened, names(held)[free])]] <- shortened
  unnamed <- !names(held) %in% spelled
  names(held)[unnamed] <- paste0("..", seq_len(sum(unnamed)))
  held
}

QUOTERS <- c("substitute", "match.call", "sys.call", "enquo", "enquos", "ensym", "ensyms", "enexpr", "enexprs")

# Whether an argument that `fn` never evaluates may matter all the same, as the name of a column does.
quotes_arguments <- function(fn) {
  words <- all.names(body(fn))
  embraces <- any(words[-1] == "{" & words[-length(words)] == "{") # As in {{ column }}.
  embraces || any(c(QUOTERS, "UseMethod", "standardGeneric") %in% words)
}

HARMLESS <- c(
  "(", "+", "-", "*", "/", "^", ":", "!", "==", "<", ">", "[", "[[", "c", "list", "rep", "seq", "length", "numeric",
  "character", "factor", "matrix", "data.frame", "paste", "paste0", "lazyLoadDBfetch"
)

# Works out a held argument without evaluating its promise, or stops if that could have an effect.
foresee <- function(holder) {
  home <- pending_in(holder)
  if (is.null(home)) holder$v else foresee_code(substitute(v, holder), home)
}

foresee_code <- function(code, home) {
  if (is.symbol(code)) {
    name <- as.character(code)
    home <- home_of(name, home)
    stopifnot(!bindingIsActive(name, home))
    return(foresee(hold(name, home)))
  }
  if (!is.call(code)) return(code)
  if (callee(code) == "$") return(foresee_code(code[[2]], home)[[as.character(code[[3]])]])
  stopifnot(callee(code) %in% HARMLESS)
  do.call(callee(code), lapply(as.list(code)[-1], foresee_code, home), quote = TRUE, envir = baseenv())
}

# data.table changes its first argument in place. Before it does, each open call copies the arguments it has so far.
watch_changes_in_place <- function(namespace) {
  for (name in c("[.data.table", grep("^set", getNamespaceExports(namespace), value = TRUE))) {
    if (identical(names(formals(namespace[[name]]))[1], "x")) run_first(name, namespace, bquote(.(before_change)(x)))
  }
}

before_change <- function(table) {
  if (!length(open_calls) || is_busy) return()
  force(table)
  look_away()
  for (call in open_calls) {
    for (name in setdiff(names(call$held), call$copied)) {
      holder <- call$held[[name]]
      if (is.null(holder) || is_pending(holder)) next
      call$copied <- c(call$copied, name)
      holder$v <- unserialize(serialize(portable(holder$v, is_argument = TRUE), NULL, xdr = FALSE))
    }
  }
}
