# The R half of worker.py. It is evaluated under the base environment, so users' code can mask nothing here.

target <- NULL
calls <- list()
files_read <- character()
files_written <- character()
files_sought <- character()

# Returns an error's message as the only element of a list, where rpy2 would print it.
attempt <- function(operation, ...) {
  tryCatch(
    suppressWarnings(list(value = get(operation)(...))),
    error = function(condition) list(error = conditionMessage(condition))
  )
}

use_library <- function(folder) .libPaths(c(folder, .libPaths()))

runtime <- function() c(paste0("R ", R.version$major, ".", R.version$minor), R.version$platform)

installed_version <- function(package) {
  if (!length(find.package(package, quiet = TRUE))) return(character())
  unname(getNamespaceVersion(suppressMessages(loadNamespace(package))))
}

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

# Each of these chooses the function to call, and returns its parameters and those without a default.
choose <- function(fn) {
  if (!is.function(fn)) stop("it is not a function")
  target <<- fn
  parameters <- if (is.null(args(fn))) alist(... = ) else formals(args(fn))
  required <- vapply(parameters, function(default) identical(default, quote(expr = )), TRUE)
  list(as.character(names(parameters)), as.character(names(parameters)[required]))
}

choose_export <- function(package, name) choose(getExportedValue(package, name))

choose_code <- function(code) choose(eval(str2lang(code), baseenv()))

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

# Takes the calls that packing.py wrote, and returns how many there are.
unpack <- function(bytes) length(calls <<- unserialize(bytes))

# The label of each element: its name or, in a matrix, its column's and its row's.
element_labels <- function(value) {
  if (!is.matrix(value)) return(list(names(value)))
  list(colnames(value)[col(value)], rownames(value)[row(value)])
}

# A result's leaves, as list(names, vector) pairs. A name is the path of labels to the value, joined by "$".
leaves <- function(value, path = NULL) {
  if (is.data.frame(value) && is.character(attr(value, "row.names"))) {
    value <- lapply(value, function(column) if (is.null(dim(column))) `names<-`(column, row.names(value)) else column)
  }
  if (is.list(value)) {
    labels <- if (is.null(names(value))) character(length(value)) else names(value)
    return(do.call(c, unname(Map(function(member, label) leaves(member, c(path, label)), value, labels))))
  }
  if (!length(value)) return(list())
  if (!typeof(value) %in% c("double", "integer", "logical", "character")) {
    stop("it returned a ", typeof(value), ", not numbers or a list of them")
  }
  parts <- Filter(length, c(list(""), as.list(path), element_labels(value)))
  names <- gsub("^[$]+|[$]+$|[$]+(?=[$])", "", do.call(paste, c(parts, sep = "$")), perl = TRUE)
  is_text <- is.character(value) || is.factor(value)
  list(list(rep_len(names, length(value)), if (is_text) enc2utf8(as.character(value)) else as.double(value)))
}

# Runs calls `first` to `last`. Conditions are caught once for the lot, which is what makes a batch fast.
run <- function(first, last) {
  count <- last - first + 1L
  values <- vector("list", count)
  errors <- warned <- character()
  errors_at <- warned_at <- integer()
  done <- 0L
  note_warning <- function(condition) {
    warned[[length(warned) + 1L]] <<- conditionMessage(condition)
    warned_at[[length(warned)]] <<- done
    tryInvokeRestart("muffleWarning")
  }
  note_error <- function(condition) {
    errors[[length(errors) + 1L]] <<- paste(conditionMessage(condition), collapse = " ")
    errors_at[[length(errors)]] <<- done
  }
  while (done < count) {
    tryCatch(
      withCallingHandlers(
        while (done < count) {
          done <- done + 1L
          values[done] <- list(do.call(target, calls[[first + done - 1L]], envir = globalenv()))
        },
        warning = note_warning
      ),
      error = note_error
    )
  }
  plain <- vapply(values, is.double, TRUE) & !lengths(lapply(values, attributes))
  others <- lapply(values[!plain], function(value) as.list(leaves(value)))
  values[!plain] <- list(NULL)
  list(as.double(unlist(values)), lengths(values), which(!plain), others,
       errors_at, enc2utf8(errors), warned_at, enc2utf8(warned))
}
