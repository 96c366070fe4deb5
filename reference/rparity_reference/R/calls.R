# Calls the chosen function on many lists of arguments.

TOO_SLOW <- "reached CPU time limit"

calls <- list()

keep_calls <- function(given) {
  load_classes(given)
  length(calls <<- given)
}

# Every call starts from one random state, so that the same call always has the same answer.
starting_seed <- local({
  seed <- NULL
  function() {
    if (is.null(seed)) {
      if (!exists(".Random.seed", globalenv(), inherits = FALSE)) set.seed(1)
      seed <<- globalenv()$.Random.seed
    }
    seed
  }
})

# R looks at its time limit only now and then, so one that a call has used up would strike in the code after it.
lift_limit <- function(...) .Internal(setTimeLimit(Inf, Inf, TRUE))

# Calls `fn` on each of `batch` until `seconds` have passed, and returns what each call did, by its place.
# Conditions are caught once for the lot, which is what makes a batch fast.
# A call that runs past `limit` seconds gets the error TOO_SLOW; unless `persist`, so do all after it.
# Those are seconds of the processor, so that a busy machine drops no more calls than an idle one.
call_each <- function(fn, batch, seconds = Inf, limit = Inf, persist = TRUE, before = NULL) {
  count <- length(batch)
  values <- vector("list", count)
  errors <- rep(NA_character_, count)
  random <- logical(count)
  warned <- character()
  warned_at <- integer()
  done <- 0L
  seed <- starting_seed()
  workspace <- globalenv()
  has_tables <- isNamespaceLoaded("data.table")
  deadline <- .Internal(Sys.time()) + seconds
  note_warning <- function(condition) {
    warned[[length(warned) + 1L]] <<- conditionMessage(condition)
    warned_at[[length(warned)]] <<- done
    tryInvokeRestart("muffleWarning")
  }
  note_error <- function(condition) errors[[done]] <<- paste(conditionMessage(condition), collapse = " ")
  while (done < count) {
    tryCatch(
      withCallingHandlers(
        while (done < count) {
          done <- done + 1L
          workspace$.Random.seed <- seed
          if (!is.null(before)) before(done)
          if (limit < Inf) .Internal(setTimeLimit(limit, limit + min(8 * limit, 10), TRUE))
          arguments <- if (has_tables) with_fresh_tables(batch[[done]]) else batch[[done]]
          values[done] <- list(do.call(fn, arguments, envir = workspace))
          if (limit < Inf) lift_limit()
          random[[done]] <- !identical(workspace$.Random.seed, seed)
          if (.Internal(Sys.time()) > deadline) count <- done
        },
        warning = note_warning,
        error = lift_limit
      ),
      error = note_error
    )
    if (!persist && grepl("^reached .* time limit$", errors[[done]])) {
      errors[done:count] <- TOO_SLOW
      done <- count
    }
    if (.Internal(Sys.time()) > deadline) count <- done
  }
  made <- seq_len(done)
  list(values = values[made], errors = errors[made], random = random[made], warned = warned, warned_at = warned_at)
}

# Bare doubles, the commonest result by far, travel as one vector.
for_python <- function(outcomes) {
  values <- outcomes$values
  bare <- vapply(values, is.double, TRUE) & !lengths(lapply(values, attributes))
  outcomes$values <- lapply(values[!bare], portable)
  c(outcomes, list(bare = bare, numbers = as.double(unlist(values[bare])), sizes = lengths(values[bare])))
}

# Answers the kept calls after the first `done`. It returns soon, so that slow can be told from stuck.
answer_calls <- function(done) {
  for_python(call_each(target, calls[seq.int(done + 1, length(calls))], seconds = 0.1))
}
