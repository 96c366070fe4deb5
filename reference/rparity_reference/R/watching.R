# Notes the files, variables and packages that a user's code uses.

watch <- new.env()
watch$paused <- 0
watch$loading <- FALSE
watch$news <- watch$noted <- watch$read_at_start <- list()

# These ask about the machine, and may read its files or run its programs to do so.
ABOUT_THE_MACHINE <- c("Sys.timezone", "OlsonNames", "Sys.which", "sessionInfo", "detectCores", "installed.packages")
LOGGERS <- c("message", "warning", "cat", "packageStartupMessage")
# The variables that these read say only how to show things.
CONSOLE_PACKAGES <- c("cli", "crayon", "rlang", "pillar", "lifecycle", "progress", "progressr", "fansi", "testthat")

# Makes a package's function evaluate `first` before its body. trace() does the same, at many times the cost.
prefix_with <- function(name, first, package = "base") {
  fn <- get0(name, asNamespace(package), inherits = FALSE)
  if (typeof(fn) != "closure") return()
  changed <- as.function.default(c(formals(fn), call("{", first, body(fn))), environment(fn))
  attributes(changed) <- attributes(fn)
  if (isS4(fn)) changed <- asS4(changed)
  rebind(name, changed, asNamespace(package))
  if (package %in% .packages()) {
    attached <- as.environment(paste0("package:", package))
    if (exists(name, attached, inherits = FALSE)) rebind(name, changed, attached)
  }
}

unwatched <- function(code) {
  watch$paused <- watch$paused + 1
  on.exit(watch$paused <- watch$paused - 1)
  code
}

callers <- function() {
  named <- function(call) if (!is.function(call[[1]])) all.names(call[[1]], max.names = 3)
  unlist(lapply(sys.calls(), named))
}

# Whether a user's code is what runs now, as against rparity's own or a package's start-up. Reading a function's
# code evaluates the promises that it holds.
is_watched <- function() {
  if (watch$paused > 0) return(FALSE)
  above <- callers()
  is_users <- watch$loading || isTRUE(watch$in_profile) || any(above %in% c("call_each", "find_units", "globals_of"))
  is_users && !any(above %in% ABOUT_THE_MACHINE)
}

note <- function(kind, words) {
  words <- words[!words %in% watch$noted[[kind]]]
  watch$noted[[kind]] <- c(watch$noted[[kind]], words)
  if (length(words)) watch$news[[kind]] <- c(watch$news[[kind]], unname(words))
}

# A forked worker, such as mclapply's, leaves its news in a file before it answers.
leave_news <- function() {
  news <- c(watch$news, if (watch$loading) list(refused = watch$refused))
  if (length(unlist(news))) unwatched(saveRDS(news, tempfile(paste0("news-", Sys.getpid()))))
}

gather_news <- function() {
  for (path in unwatched(list.files(tempdir(), "^news-", full.names = TRUE))) {
    news <- unwatched(readRDS(path))
    for (kind in names(news)) watch$news[[kind]] <- union(watch$news[[kind]], news[[kind]])
    unwatched(unlink(path))
  }
}

watch_workers <- function() {
  if (!isNamespaceLoaded("parallel") || !is_new_guard("parallel")) return()
  prefix_with("mcfork", bquote(assign("has_forked", TRUE, .(watch))), "parallel")
  prefix_with("sendMaster", bquote({ force(what); .(leave_news)() }), "parallel")
}

take_news <- function() {
  on.exit(watch$news <- list())
  watch$news
}

is_absolute <- function(paths) grepl("^([/\\\\]|[A-Za-z]:)", paths)

whole_paths <- function(paths) {
  paths <- .Internal(path.expand(paths))
  ifelse(is_absolute(paths), paths, file.path(getwd(), paths))
}

is_inside <- function(paths, folders) {
  plain <- function(paths) paste0(gsub("[/\\\\]+", "/", paths), "/")
  folders <- plain(c(folders, normalizePath(folders, mustWork = FALSE)))
  vapply(plain(paths), function(path) any(startsWith(path, folders)) && !grepl("/../", path, fixed = TRUE), TRUE)
}

# The whole paths of those among `paths` that outlast R, named as they were given.
lasting_paths <- function(paths) {
  if (!is.character(paths)) return(character())
  paths <- sub("^file://", "", paths, useBytes = TRUE)
  paths <- paths[!is.na(paths) & nchar(paths, "bytes") %in% 1:1000 & !grepl("://|\n", paths, useBytes = TRUE)]
  if (!length(paths)) return(character())
  if (isTRUE(watch$folder_is_unset) && !all(is_absolute(paths)) && is_watched()) want_name(FOLDER)
  unwatched({
    paths <- `names<-`(whole_paths(paths), paths)
    is_temporary <- is_inside(normalizePath(paths, "/", FALSE), tempdir())
    paths[!is_temporary & !is_inside(paths, c("/dev", "/proc", "/sys"))]
  })
}

# Those of them that are neither R's own nor a package's.
users_paths <- function(paths) {
  paths <- if (is.character(paths) && is_watched()) unname(lasting_paths(paths))
  if (!length(paths)) return(character())
  unwatched({
    in_library <- is_inside(paths, .libPaths()) & !(file.exists(paths) & dirname(paths) %in% .libPaths())
    paths[!in_library & !is_inside(paths, c(R.home(), R.home("share")))]
  })
}

is_users_frame <- function(frame) !isNamespace(top <- topenv(frame)) || environmentName(top) %in% watch$package

# Notes that an answer may come from a source that no recording can follow.
note_unrecorded <- function(source) if (is_watched()) note("unseen", paste0("unrecorded:", source))

note_address <- function(path) {
  if (!is.character(path)) return()
  if (any(grepl("^(?!file:)[a-z][a-z0-9]+://", path, perl = TRUE, useBytes = TRUE))) note_network()
  note("read", setdiff(users_paths(path), watch$noted$written))
}

# clock.py judges the user's own code. Published packages ask the time to time themselves, but not the date.
note_clock <- function(caller, is_date) {
  package <- package_of(caller)
  counts <- if (is_date) !package %in% c("", STANDARD_PACKAGES, CONSOLE_PACKAGES) else is_own_package(package)
  if (counts && !any(callers() %in% LOGGERS)) note_unrecorded("clock")
}

note_opened <- function(path, mode) {
  if (grepl("^[wa]|[+]", mode)) {
    refuse_writing(path)
    note("written", users_paths(path))
  } else {
    note_address(path)
  }
}

# A compiled reader opens its file unseen, but its R code looks at the file first.
note_looked_at <- function(paths, caller) {
  kind <- if (is_users_frame(caller) || identical(topenv(caller), .BaseNamespaceEnv)) "sought" else "read"
  note(kind, setdiff(users_paths(paths), watch$noted$written))
}

note_listed <- function(folders, pattern, recursive) {
  folders <- users_paths(folders)
  if (length(folders)) note("listed", paste(folders, isTRUE(recursive), c(pattern, "")[[1]], sep = "\n"))
}

note_variables <- function(names, call, caller) {
  is_users <- is_users_frame(caller) || is.function(call[[1]]) || !"Sys.getenv" %in% all.names(call[[1]])
  names <- if (is.null(names)) "*" else as.character(names)
  package <- package_of(caller)
  if (package %in% watch$starting && is_own_package(package)) {
    watch$read_at_start[[package]] <- c(watch$read_at_start[[package]], names)
  }
  may_decide <- !package %in% c(STANDARD_PACKAGES, CONSOLE_PACKAGES) && !any(names %in% c("*", "TZ"))
  kind <- if (is_users || may_decide) "variables" else "packages_variables"
  if (!all(names %in% watch$noted[[kind]]) && is_watched()) note(kind, names)
}

# What a package does as it starts is its own affair, and what it sets then must outlast `start_afresh`.
watch_package_start <- function(name) {
  original <- baseenv()[[name]]
  rebind(name, env = baseenv(), function(...) {
    is_users <- is_watched()
    before <- if (watch$paused == 0) current_settings()
    package <- if (is.environment(..1)) environmentName(..1) else as.character(..1)[[1]]
    is_new <- !isNamespaceLoaded(package)
    starting <- watch$starting
    watch$starting <- c(starting, package)
    namespace <- tryCatch(unwatched(original(...)), finally = watch$starting <- starting)
    if (!is.null(before)) keep_settings_since(before)
    if (is_users && isNamespace(namespace)) note("packages", environmentName(namespace))
    watch_workers()
    if (is_new && (isTRUE(watch$guarding) || isTRUE(watch$in_profile))) unwatched(guard_packages(package))
    invisible(namespace)
  })
}

start_watching <- function() {
  if (isTRUE(watch$started)) return()
  watch$started <- TRUE
  opened <- bquote(.(note_opened)(description, open))
  listed <- bquote(.(note_listed)(path, pattern, recursive))
  firsts <- list(
    file = opened, gzfile = opened, bzfile = opened, xzfile = opened, unz = opened,
    url = bquote(.(note_address)(description)), curlGetHeaders = bquote(.(note_address)(url)),
    Sys.time = bquote(.(note_clock)(parent.frame(), FALSE)), Sys.Date = bquote(.(note_clock)(parent.frame(), TRUE)),
    readRenviron = bquote(.(note_opened)(path, "r")), list.files = listed, dir = listed,
    list.dirs = bquote(.(note_listed)(path, NULL, recursive)),
    Sys.glob = bquote(.(note)("globbed", .(users_paths)(paths))),
    file.exists = bquote(.(note_looked_at)(c(...), parent.frame())),
    file.info = bquote(.(note_opened)(c(...), "r")),
    dir.exists = bquote(.(note_looked_at)(paths, globalenv())),
    normalizePath = bquote(.(note_looked_at)(path, parent.frame())),
    path.expand = bquote(.(note_looked_at)(path, parent.frame())),
    Sys.getenv = bquote(.(note_variables)(x, sys.call(), parent.frame()))
  )
  for (name in names(firsts)) prefix_with(name, firsts[[name]])
  for (name in c("loadNamespace", "attachNamespace")) watch_package_start(name)
  watch_workers()
}
