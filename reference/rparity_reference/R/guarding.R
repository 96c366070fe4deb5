# Stops a user's code from changing anything outside R, while its script is loaded and while its function is called.

NOT_ALLOWED <- "rparity does not let made-up calls write, delete, connect or run programs"
MEGABYTES <- 2000
MOST_NESTED_CALLS <- 400 # Embedded R does not survive recursion as deep as its usual limit.

# The ids that the pair accepts.
allow <- function(ids) {
  watch$accepted <- unlist(ids)
  NULL
}

# rparity's own code changes nothing, so the guard also holds between calls, when a finalizer may run.
is_guarded <- function() {
  isTRUE(watch$guarding) && watch$paused == 0 && !isTRUE(watch$in_profile) && !any(callers() %in% ABOUT_THE_MACHINE)
}

# The code may catch the error, so the loader and the session are told too. Where the harm is only possible,
# `kind` names it, and a pair can accept that. A made-up call is refused all the same, and merely dropped.
refuse <- function(deed, kind = NULL) {
  if (!is_guarded()) return()
  if (isTRUE(watch$is_made_up)) stop(NOT_ALLOWED)
  if (!is.null(kind)) {
    id <- paste0("unguarded:", kind)
    if (id %in% watch$accepted) return(note("unseen", id))
    watch$news$acceptable <- id
  }
  if (watch$loading) watch$refused <- deed else watch$news$refused <- deed
  stop(deed, call. = FALSE)
}

# Evaluates `code`, which makes calls that nobody has asked for, with memory and recursion limited too.
harmlessly <- function(code) {
  start_guarding()
  memory <- mem.maxVSize()
  depth <- options(expressions = MOST_NESTED_CALLS)
  on.exit({
    mem.maxVSize(memory)
    options(depth)
    watch$is_made_up <- FALSE
  })
  watch$is_made_up <- TRUE
  mem.maxVSize(MEGABYTES)
  code
}

refuse_writing <- function(paths, deed = "change", kind = NULL) {
  lasting <- if (is.character(paths) && is_guarded()) lasting_paths(paths)
  if (length(lasting)) refuse(paste(deed, names(lasting)[[1]]), kind)
}

refuse_writing_to <- function(connection) {
  if (inherits(connection, c("file", "gzfile", "bzfile", "xzfile")) && !isOpen(connection)) {
    refuse_writing(summary(connection)$description)
  }
}

# Code that refuses a call of the function `name`.
refusal <- function(name, kind = NULL) bquote(.(refuse)(.(paste0("call ", name, "()")), .(kind)))

# Notes that an answer may come from the network, to which a made-up call may not go.
note_network <- function() {
  if (isTRUE(watch$is_made_up)) refuse("connect")
  note_unrecorded("network")
}

start_guarding <- function() {
  if (isTRUE(watch$guarding)) return()
  watch$guarding <- TRUE
  start_watching()
  paths <- alist(
    file.create = c(...), file.remove = c(...), file.rename = c(from, to), file.copy = to, file.append = file1,
    unlink = c(x[file.exists(x)], if (expand) .Internal(Sys.glob(path.expand(as.character(x)), FALSE))),
    file.symlink = to, file.link = to, dir.create = path[!dir.exists(path)], Sys.chmod = paths, Sys.setFileTime = path
  )
  for (name in names(paths)) prefix_with(name, bquote(.(refuse_writing)(.(paths[[name]]))))
  connections <- alist(
    writeLines = con, writeBin = con, writeChar = con, serialize = connection, cat = file, dput = file,
    saveRDS = file, sink = file, dump = file, save = if (!missing(file)) file,
    open.connection = if (grepl("^[wa]|[+]", open)) con
  )
  for (name in names(connections)) prefix_with(name, bquote(.(refuse_writing_to)(.(connections[[name]]))))
  prefix_with("set.seed", bquote(if (.(watch)$loading) .(note_draws)()))
  for (name in c("setwd", "quit", "q")) prefix_with(name, bquote(if (isTRUE(.(watch)$is_made_up)) .(refusal(name))))
  for (name in c("system", "system2", "shell", "pipe", "fifo")) prefix_with(name, refusal(name, "programs"))
  for (name in c("socketConnection", "serverSocket")) prefix_with(name, refusal(name, "network"))
  prefix_with("make.socket", refusal("make.socket", "network"), "utils")
  prefix_with("download.file", bquote({ .(refuse_writing)(destfile); .(note_address)(url) }), "utils")
  for (name in c("unzip", "untar")) prefix_with(name, bquote(if (!list) .(refuse_writing)(exdir)), "utils")
  for (name in c("Rprof", "Rprofmem")) prefix_with(name, bquote(.(refuse_writing)(filename)), "utils")
  for (name in c("install.packages", "update.packages", "remove.packages")) prefix_with(name, refusal(name), "utils")
  prefix_with("pdf", bquote(if (!is.null(file)) .(refusal("pdf"))), "grDevices")
  for (name in c("png", "jpeg", "bmp", "tiff", "svg", "postscript", "cairo_pdf", "cairo_ps", "xfig", "pictex")) {
    prefix_with(name, refusal(name), "grDevices")
  }
}
