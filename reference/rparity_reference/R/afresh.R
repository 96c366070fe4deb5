# The state that each of a user's functions starts from: the project's profile, and nothing of an earlier function's.

run_profile <- function(path) {
  start_watching()
  setwd(dirname(path))
  original <- source
  on.exit({
    watch$in_profile <- FALSE
    rebind("source", original, baseenv())
  })
  # renv's start-up reads the whole project. What it decides is the library, whose versions are noted anyway.
  rebind("source", env = baseenv(), function(file, ...) {
    if (is.character(file) && grepl("renv/activate[.]R$", file)) unwatched(original(file)) else {
      do.call(original, list(file, ...), envir = parent.frame())
    }
  })
  watch$in_profile <- TRUE
  original(path, keep.source = TRUE)
  if (is_defined(".First")) globalenv()$.First()
  note_alterable()
  NULL
}

current_settings <- function() {
  list(options = as.list(.Options), variables = variables_now(), seed = globalenv()$.Random.seed)
}

variables_now <- function() {
  pairs <- .Internal(Sys.getenv(character(), ""))
  `names<-`(as.list(sub("^[^=]*=", "", pairs, useBytes = TRUE)), sub("=.*", "", pairs, useBytes = TRUE))
}

# The entries of `after` that are not as in `before`, with NULL for each that is gone.
changed_entries <- function(before, after) {
  if (identical(before, after)) return(list())
  names <- union(names(before), names(after))
  `names<-`(after[names], names)[!mapply(identical, before[names], after[names])]
}

keep_settings_since <- function(before) {
  now <- current_settings()
  if (!is.null(watch$seed) && !identical(now$seed, before$seed)) watch$seed <- now$seed
  if (is.null(watch$fresh)) return()
  for (kind in c("options", "variables")) {
    changed <- changed_entries(before[[kind]], now[[kind]])
    watch$fresh[[kind]][names(changed)] <- changed
  }
}

# Undoes what code has done since the first call, and returns the packages that are loaded since then.
start_afresh <- function(folder) {
  setwd(folder)
  fresh <- watch$fresh
  if (is.null(fresh)) {
    watch$fresh <- c(current_settings(), list(
      globals = as.list(globalenv(), all.names = TRUE), search = search(), libraries = .libPaths(),
      namespaces = loadedNamespaces(), generator = RNGkind()
    ))
    return(character())
  }
  for (level in seq_len(sink.number())) sink()
  grDevices::graphics.off()
  for (name in search()[!search() %in% fresh$search]) detach(name, character.only = TRUE, force = TRUE)
  options(changed_entries(as.list(.Options), fresh$options))
  variables <- changed_entries(variables_now(), fresh$variables)
  Sys.unsetenv(as.character(names(variables)))
  if (length(unlist(variables))) do.call(Sys.setenv, Filter(length, variables))
  .libPaths(fresh$libraries)
  do.call(RNGkind, as.list(fresh$generator))
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  list2env(fresh$globals, globalenv())
  environment(starting_seed)$seed <- NULL
  watch$noted <- list()
  watch$folder_is_unset <- FALSE
  setdiff(loadedNamespaces(), fresh$namespaces)
}
