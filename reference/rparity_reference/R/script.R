# Runs the statements of a user's script that loading.py has planned, and puts R back as it was for the next.

FOLDER <- "<working folder>"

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

current_settings <- function() list(options = as.list(.Options), variables = variables_now(), seed = globalenv()$.Random.seed)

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

# Whether a value can be altered without being assigned to.
is_shared <- function(value) {
  is.environment(value) || inherits(value, "data.table") || typeof(value) == "externalptr" ||
    (is.list(value) && any(vapply(unclass(value), is_shared, TRUE)))
}

# Whether a call of the value, or of a function in it, may leave a trace that its code does not name as a global.
is_stateful <- function(value, depth = 3) {
  if (typeof(value) == "closure") {
    if (identical(environment(value), topenv(environment(value)))) return(FALSE)
    targets <- assigned_in(body(value))
    own <- c(names(formals(value)), as.character(Filter(is.symbol, targets)))
    owners <- vapply(Filter(is.call, targets), function(target) c(all.vars(target), "")[[1]], "")
    return(any(c("<<-", "assign") %in% all.names(body(value))) || !all(owners %in% own))
  }
  if (typeof(value) == "externalptr" || inherits(value, c("R6", "envRefClass"))) return(TRUE)
  if (is.environment(value) && !identical(value, topenv(value))) value <- as.list.environment(value, TRUE)
  depth > 0 && is.list(value) && any(vapply(unclass(value), is_stateful, TRUE, depth - 1))
}

assigned_in <- function(code) {
  if (!is.call(code)) return(list())
  is_assignment <- identical(code[[1]], quote(`<-`)) || identical(code[[1]], quote(`=`))
  c(if (is_assignment) code[[2]], unlist(lapply(Filter(is.call, as.list(code)), assigned_in)))
}

note_alterable <- function(names = ls(globalenv(), all.names = TRUE)) {
  for (name in names) {
    if (!is_defined(name) || bindingIsActive(name, globalenv())) next
    if (is_shared(globalenv()[[name]])) note("shared", name)
    if (unwatched(is_stateful(globalenv()[[name]]))) note("stateful", name)
  }
}

want_name <- function(name) {
  note("looked_up", name)
  stop("`", name, "` is not loaded", call. = FALSE)
}

# Stands in for a global that a skipped statement assigns, so that no use of it can go unnoticed.
set_trap <- function(name) {
  if (name == FOLDER) return(watch$folder_is_unset <- TRUE)
  remove <- function() if (is_defined(name)) rm(list = name, envir = globalenv())
  remove()
  makeActiveBinding(name, env = globalenv(), function(value) {
    if (missing(value)) return(if (is_watched()) want_name(name) else get0(name, parent.env(globalenv())))
    remove()
    assign(name, value, globalenv())
  })
}

# A skipped statement may or may not have attached a package. That matters only if it hides a name in use.
attach_for_skipped <- function(package, names_in_use) {
  meanings <- function() unwatched(mget(as.character(names_in_use), parent.env(globalenv()), ifnotfound = list(NULL), inherits = TRUE))
  if (package %in% .packages() || !length(find.package(package, quiet = TRUE))) return()
  before <- meanings()
  library(package, character.only = TRUE)
  hidden <- names(changed_entries(Filter(Negate(is.null), before), meanings()[!vapply(before, is.null, TRUE)]))
  if (length(hidden)) {
    stop("it may attach ", package, ", which changes what `", hidden[[1]], "` means. Put library(", package,
         ") on a line of its own")
  }
}

read_script <- function(path, encoding) {
  connection <- file(path, encoding = encoding)
  on.exit(close(connection))
  lines <- tryCatch(readLines(connection, warn = FALSE), warning = function(w) stop(basename(path), " is not UTF-8 text"))
  parse(text = lines, srcfile = srcfilecopy(path, lines, isFile = TRUE), keep.source = TRUE)
}

# Notes a statement that has drawn random numbers from the state in which it found the generator.
note_draws <- function() {
  if (!is.null(watch$seed) && !identical(watch$seed, globalenv()$.Random.seed)) {
    note("random", paste(watch$place, collapse = "\n"))
  }
  watch$seed <- NULL
}

# `plan$files` has, for each file, its `path` and `steps`; loading.py says what a step holds.
run_file <- function(plan, number, encoding = "UTF-8-BOM") {
  file <- plan$files[[number]]
  statements <- unwatched(read_script(file$path, encoding))
  if (length(statements) != length(file$steps)) stop("rparity and R read ", basename(file$path), " differently")
  caller <- watch$place
  value <- NULL
  for (index in seq_along(statements)) {
    step <- file$steps[[index]]
    watch$place <- c(number, index)
    value <- if (step$run) eval(statements[[index]], globalenv())
    if (!is.null(watch$refused)) stop(watch$refused)
    for (name in step$writes) if (step$run) note_alterable(name) else set_trap(name)
    for (package in step$attach) attach_for_skipped(package, if (!package %in% plan$libraries) unlist(plan$names))
    for (package in step$load) requireNamespace(package, quietly = TRUE)
    note_draws()
    watch$seed <- globalenv()$.Random.seed
  }
  watch$place <- caller
  invisible(list(value = value, visible = FALSE))
}

# Stands in for source(). A file that the plan did not foresee is only noted, and the next plan will have it.
source_planned <- function(plan, path, chdir, encoding) {
  place <- watch$place
  if (isTRUE(watch$folder_is_unset) && !is_absolute(path)) want_name(FOLDER)
  path <- whole_paths(path)
  if (!unwatched(file.exists(path))) note("read", path)
  if (!unwatched(file.exists(path))) stop("there is no file ", path)
  watch$sourced <- c(watch$sourced, paste(place[[1]], place[[2]], path, sep = "\n"))
  foreseen <- unlist(plan$files[[place[[1]]]]$steps[[place[[2]]]]$sources)
  paths <- vapply(plan$files[foreseen], `[[`, "", "path")
  number <- foreseen[unwatched(normalizePath(paths, mustWork = FALSE) == normalizePath(path))]
  if (!length(number)) return(invisible())
  if (chdir) {
    folder <- setwd(dirname(path))
    on.exit(setwd(folder))
  }
  run_file(plan, number[[1]], if (encoding %in% c("native.enc", "UTF-8", "utf-8")) "UTF-8-BOM" else encoding)
}

# Code that is sourced into an environment of its own is run whole, and noted as a file that was read.
planned_sources <- function(plan, originals) {
  is_planned <- function(file, env) is.character(file) && identical(env, globalenv()) && is_watched() && !grepl("://", file)
  located <- function(file) if (is.character(file) && !grepl("://", file)) whole_paths(file) else file
  list(
    source = function(file, local = FALSE, ..., chdir = FALSE, encoding = getOption("encoding")) {
      env <- if (isTRUE(local)) parent.frame() else if (isFALSE(local)) globalenv() else local
      if (missing(file)) return(originals$source(local = env, ...))
      if (is_planned(file, env)) return(source_planned(plan, file, chdir, encoding))
      originals$source(located(file), env, ..., chdir = chdir, encoding = encoding)
    },
    sys.source = function(file, envir = baseenv(), chdir = FALSE, ..., keep.source = is_watched()) {
      if (is_planned(file, envir)) return(source_planned(plan, file, chdir, "UTF-8"))
      originals$sys.source(located(file), envir, chdir, ..., keep.source = keep.source)
    }
  )
}

# Returns what was sourced, and any error with the place of its statement.
load_script <- function(plan) {
  start_watching()
  start_guarding()
  originals <- mget(c("source", "sys.source"), baseenv())
  use <- function(functions) for (name in names(functions)) rebind(name, functions[[name]], baseenv())
  on.exit({
    watch$loading <- FALSE
    use(originals)
  })
  use(planned_sources(plan, originals))
  options(keep.source = TRUE, device = function(...) grDevices::pdf(NULL))
  if (!is_defined(".Random.seed")) set.seed(1)
  watch$seed <- globalenv()$.Random.seed
  watch$sourced <- character()
  watch$place <- watch$refused <- NULL
  watch$writers <- unlist(plan$writers)
  guard_package_writers()
  watch$loading <- TRUE
  error <- tryCatch({
    run_file(plan, 1)
    character()
  }, error = conditionMessage)
  watch$loading <- FALSE
  note_alterable(setdiff(ls(globalenv(), all.names = TRUE), plan$delays))
  list(sourced = watch$sourced, error = error, place = as.double(watch$place), refused = as.character(watch$refused))
}

watch_package <- function(package, folder) {
  setwd(folder)
  start_watching(package)
  NULL
}

is_defined <- function(name) exists(name, globalenv(), inherits = FALSE)

choose_global <- function(name) choose(get(name, globalenv()))

# The installed packages among those attached and `named`, and all that they import, but for R's own.
describe_packages <- function(named) {
  waiting <- union(.packages(), unlist(named))
  found <- list()
  while (length(waiting)) {
    name <- waiting[[1]]
    folder <- find.package(name, quiet = TRUE)
    facts <- if (file.exists(meta <- file.path(c(folder, "")[[1]], "Meta", "package.rds"))) readRDS(meta)
    if (!is.null(facts) && !identical(unname(facts$DESCRIPTION["Priority"]), "base")) {
      found[[name]] <- c(name, facts$DESCRIPTION[["Version"]], dirname(folder), if (name %in% .packages()) "attached" else "")
      waiting <- union(waiting, c(names(facts$Imports), names(facts$Depends)))
    }
    waiting <- setdiff(waiting, c(name, names(found)))
  }
  found
}

standard_packages <- function(names) {
  as.character(Filter(function(name) identical(utils::packageDescription(name, fields = "Priority"), "base"), unlist(names)))
}
