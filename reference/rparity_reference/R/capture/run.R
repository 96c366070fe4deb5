# Runs the script, and logs how it ended and what it did out of sight.

run_watched <- function() {
  on.exit(halt())
  pose_as_rscript()
  watch_definitions()
  watch_other_processes()
  watch_packages()
  watch_search_path(script)
  compiler::enableJIT(3)
  for (statement in parse(text = readLines(script, warn = FALSE), srcfile = script)) run_statement(statement)
  quit("no")
}

# Only an error that nothing catches leads here. Catching it would put a handler where the script expects none.
halt <- function() {
  error <- sub("^Error( in .*? )?: ?", "", gsub("\\s+", " ", trimws(geterrmessage())), perl = TRUE)
  log_end(if (nzchar(error)) paste("stopped with the error", dQuote(error, FALSE)) else "stopped on an error")
  quit("no", status = 1, runLast = FALSE)
}

# do.call() adds no frame of the global environment, as eval() would, so sys.nframe() is 0 as it is in Rscript.
run_statement <- function(statement) {
  result <- do.call(withVisible, list(statement), envir = globalenv())
  if (result$visible) do.call(base::print, list(result$value), quote = TRUE, envir = globalenv())
  for (origin in watch_search_path(script)) {
    log_event("unseen", origin, "defined the function in a way that shows only once the statement has ended")
  }
}

pose_as_rscript <- function() {
  options(keep.source = FALSE)
  given <- c("R", "--no-echo", "--no-restore", paste0("--file=", script))
  if (length(script_arguments)) given <- c(given, "--args", script_arguments)
  replace_function("commandArgs", baseenv(), function(trailingOnly = FALSE) {
    if (trailingOnly) script_arguments else given
  })
  for (name in c("quit", "q")) run_first(name, baseenv(), bquote(.(note_quit)(status)))
}

note_quit <- function(status) log_end(if (isTRUE(status != 0)) paste("quit with status", status) else "")

main_process <- Sys.getpid()
has_ended <- FALSE

# `failure` is "" if the script ran to its end.
log_end <- function(failure) {
  if (has_ended || Sys.getpid() != main_process) return()
  has_ended <<- TRUE
  look_away()
  log_event("ended", detail = failure)
  for (call in open_calls) log_event("dropped", call$origin, "R never said how it ended")
}

# A forked worker inherits the watchers. Any other R process starts without them, as a socket cluster's workers do.
watch_other_processes <- function() {
  for (name in c("system", "system2")) {
    words <- if (name == "system") quote(command) else quote(c(command, args))
    run_first(name, baseenv(), bquote(.(note_program)(.(words))))
  }
  run_first("pipe", baseenv(), bquote(.(note_program)(description)))
}

watch_processx <- function(namespace) {
  run_first("process_initialize", namespace, bquote(.(note_program)(c(command, args))))
}

note_program <- function(words) {
  line <- paste(words, collapse = " ")
  runs_r <- grepl("(^|[ /\\\\'\"])(R|Rscript|Rterm)([.]exe)?($|[ '\"])", line)
  only_builds <- grepl("\\bCMD\\b|--version|RHOME", line)
  if (runs_r && !only_builds) {
    log_event("unseen", detail = "started another R process, such as a socket cluster's worker")
  }
}
