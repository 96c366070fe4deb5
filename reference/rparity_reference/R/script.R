# Runs the statements of a user's script that loading.py has planned.

FOLDER <- "<working folder>"

want_name <- function(name) {
  note("looked_up", name)
  stop("`", name, "` is not loaded", call. = FALSE)
}

# Reading a function's code looks up every name in it, which is no use of them.
springs_traps <- function() is_watched() && !"read_code" %in% callers()

# Stands in for a global that a skipped statement assigns, so that no use of it can go unnoticed.
set_trap <- function(name) {
  if (name == FOLDER) return(watch$folder_is_unset <- TRUE)
  remove <- function() if (is_defined(name)) rm(list = name, envir = globalenv())
  remove()
  makeActiveBinding(name, env = globalenv(), function(value) {
    if (missing(value)) return(if (springs_traps()) want_name(name) else get0(name, parent.env(globalenv())))
    remove()
    assign(name, value, globalenv())
  })
}

# exists() does not spring a trap, yet the skipped statement may never have assigned its name.
watch_exists <- function() {
  if (isTRUE(watch$watches_exists)) return()
  watch$watches_exists <- TRUE
  spring <- function(name, caller) {
    is_trap <- is.character(name) && isTRUE(nzchar(name)) && is_defined(name) && bindingIsActive(name, globalenv())
    if (is_trap && is_users_frame(caller) && springs_traps()) want_name(name)
  }
  prefix_with("exists", bquote(.(spring)(x, parent.frame())))
}

# A skipped statement may or may not have attached a package. That matters only if it hides a name in use.
attach_for_skipped <- function(package, names_in_use) {
  meanings <- function() {
    mget(as.character(names_in_use), parent.env(globalenv()), ifnotfound = list(NULL), inherits = TRUE)
  }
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
  not_text <- function(condition) stop(basename(path), " is not UTF-8 text")
  lines <- tryCatch(readLines(connection, warn = FALSE), warning = not_text)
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
  if (!unwatched(file.exists(path))) {
    note("read", path)
    stop("there is no file ", path)
  }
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
  is_path <- function(file) is.character(file) && !grepl("://", file)
  is_planned <- function(file, env) is_path(file) && identical(env, globalenv()) && is_watched()
  located <- function(file) if (is_path(file)) whole_paths(file) else file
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
  start_guarding()
  if ("exists" %in% plan$names) watch_exists()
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
  watch$calls <- unlist(plan$calls)
  guard_packages()
  watch$loading <- TRUE
  error <- tryCatch({
    run_file(plan, 1)
    character()
  }, error = conditionMessage)
  watch$loading <- FALSE
  note_alterable(setdiff(ls(globalenv(), all.names = TRUE), plan$delays))
  list(sourced = watch$sourced, error = error, place = as.double(watch$place), refused = as.character(watch$refused),
       setters = find_setters(plan))
}

is_defined <- function(name) .Internal(exists(name, globalenv(), "any", FALSE))

choose_global <- function(name) choose(get(name, globalenv()))
