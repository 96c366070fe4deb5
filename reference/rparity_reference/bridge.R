# The R half of worker.py. It is evaluated under the base environment, so users' code can mask nothing here.

target <- NULL
calls <- list()
files_read <- character()
files_written <- character()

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

# Nearly every reader in base R, source() included, opens its file through one of these.
watch_files <- function() {
  note <- function(path, mode) {
    if (!is.character(path) || length(path) != 1) return()
    path <- file.path(normalizePath(dirname(path), mustWork = FALSE), basename(path))
    if (grepl("^[wa]", mode)) files_written <<- union(files_written, path)
    else if (!path %in% files_written) files_read <<- union(files_read, path)
  }
  for (opener in c("file", "gzfile")) {
    suppressMessages(trace(opener, bquote(.(note)(description, open)), print = FALSE, where = baseenv()))
  }
}

users_files <- function() {
  own <- paste0(normalizePath(c(R.home(), .libPaths(), tempdir())), "/")
  Filter(function(path) !any(startsWith(path, own)) && utils::file_test("-f", path), files_read)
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

# Cuts `values` into consecutive pieces of the given sizes.
pieces <- function(values, sizes) {
  piece <- structure(rep.int(seq_along(sizes), sizes), levels = character(length(sizes)), class = "factor")
  unname(split.default(values, piece))
}

# Rebuilds the calls from a tape; see tape.py.
unpack <- function(kinds, sizes, owners, signature_of_call, signatures, numbers, texts) {
  vectors <- vector("list", length(kinds))
  vectors[kinds <= 3L] <- pieces(numbers, sizes[kinds <= 3L])
  vectors[kinds == 2L] <- lapply(vectors[kinds == 2L], as.integer)
  vectors[kinds == 3L] <- lapply(vectors[kinds == 3L], as.logical)
  vectors[kinds == 4L] <- pieces(texts, sizes[kinds == 4L])
  lists <- which(kinds == 5L)
  members <- pieces(order(owners)[-seq_len(sum(owners == 0L))], sizes[lists])
  for (place in rev(seq_along(lists))) vectors[[lists[[place]]]] <- vectors[members[[place]]]
  labels <- lapply(signatures, sub, pattern = "^[.][.][0-9]+$", replacement = "")[signature_of_call]
  calls <<- pieces(structure(vectors[owners == 0L], names = unlist(labels)), lengths(labels))
  NULL
}

# A result's leaves, as list(name, vector) pairs. Names are those of lists, or of a vector at the top.
leaves <- function(value, path = NULL) {
  if (is.list(value)) {
    labels <- if (is.null(names(value))) character(length(value)) else names(value)
    return(do.call(c, unname(Map(function(member, label) leaves(member, c(path, label)), value, labels))))
  }
  if (is.null(value)) return(list())
  if (is.factor(value)) value <- as.character(value)
  if (!typeof(value) %in% c("double", "integer", "logical", "character")) {
    stop("it returned a ", typeof(value), ", not numbers or a list of them")
  }
  label <- if (is.null(path) && !is.null(names(value))) names(value) else paste(path[nzchar(path)], collapse = "$")
  list(list(rep_len(label, length(value)), if (is.character(value)) enc2utf8(value) else as.double(value)))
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
