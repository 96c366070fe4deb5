# Loads a user's R file, and notes what that depends on.

files_read <- character()
files_written <- character()
files_sought <- character()

# Nearly every reader in base R, source() included, opens its file through one of the connections here.
# A folder that is listed, and a file that is looked for in vain, can decide what is read too.
watch_files <- function() {
  note <- function(paths, mode = "r") {
    if (!is.character(paths)) return()
    paths <- path.expand(paths[!is.na(paths) & nzchar(paths)])
    paths <- ifelse(startsWith(paths, "/"), paths, file.path(getwd(), paths))
    if (grepl("^[wa]", mode)) files_written <<- union(files_written, paths)
    else if (mode == "look") files_sought <<- union(files_sought, paths)
    else files_read <<- union(files_read, setdiff(paths, files_written))
  }
  note_folders <- function(paths, recursive) note(c(paths, if (isTRUE(recursive)) list.dirs(paths)))
  connection <- bquote(.(note)(description, open))
  listing <- bquote(.(note_folders)(path, recursive))
  tracers <- list(
    file = connection, gzfile = connection, bzfile = connection, xzfile = connection,
    readRenviron = bquote(.(note)(path)), list.files = listing, dir = listing,
    Sys.glob = bquote(.(note)(dirname(paths))), file.exists = bquote(.(note)(c(...), "look"))
  )
  for (name in names(tracers)) suppressMessages(trace(name, tracers[[name]], print = FALSE, where = baseenv()))
}

users_files <- function() {
  paths <- c(files_read, files_sought[!file.exists(files_sought)])
  packages <- Filter(function(folder) file.exists(file.path(folder, "Meta")), list.dirs(.libPaths(), recursive = FALSE))
  own <- paste0(normalizePath(c(R.home(), packages, tempdir())), "/")
  Filter(function(path) !any(startsWith(normalizePath(path, mustWork = FALSE), own)), paths)
}

users_packages <- function() {
  standard <- function(name) identical(utils::packageDescription(name, fields = "Priority"), "base")
  Filter(Negate(standard), sort(loadedNamespaces()))
}

choose_in_script <- function(folder, path, name) {
  setwd(folder)
  watch_files()
  run_script(path)
  if (!exists(name, globalenv(), inherits = FALSE)) {
    defined <- Filter(function(x) is.function(get(x, globalenv())), ls(globalenv()))
    stop("the file defines no `", name, "`; its functions are: ", toString(defined))
  }
  choose(get(name, globalenv()))
}

run_script <- function(path, after_each = function() NULL) {
  connection <- file(path, encoding = "UTF-8-BOM")
  lines <- tryCatch(readLines(connection, warn = FALSE), warning = function(w) stop("it is not UTF-8 text"),
                    finally = close(connection))
  for (expression in parse(text = lines, srcfile = srcfilecopy(path, lines), keep.source = TRUE)) {
    eval(expression, globalenv())
    after_each()
  }
}
