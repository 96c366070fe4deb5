# Reads the chosen function, and the helpers that it calls, as trees for code.py.

# Each unit is a function with its name, and the environments in which an altered copy must stand for it.
units <- list()

MOST_UNITS <- c(user = 200, package = 12)

is_closure <- function(value) typeof(value) == "closure" && !isS4(value)

# The names and the text in a function, since do.call() and match.fun() take a helper's name as text.
words_in <- function(node) {
  if (is.function(node)) node <- as.list(node)
  if (is.symbol(node) || is.character(node)) return(as.character(node))
  if (is.recursive(node) && !is.environment(node)) unlist(lapply(as.list(node), words_in), use.names = FALSE)
}

home_of <- function(name, env) {
  while (!identical(env, emptyenv()) && !exists(name, env, mode = "function", inherits = FALSE)) env <- parent.env(env)
  env
}

# The methods that a generic of the same author may go on to.
method_names <- function(words, name, top) {
  generics <- if (identical(top, globalenv())) words else if ("UseMethod" %in% words) name
  defined <- if (length(generics)) ls(top, sorted = TRUE) else character()
  found <- as.character(unlist(lapply(generics, function(name) defined[startsWith(defined, paste0(name, "."))])))
  if (!identical(top, globalenv())) return(found[order(!endsWith(found, ".default"))])
  Filter(function(method) utils::isS3method(method, envir = top), found)
}

find_units <- function(name) {
  if (!is_closure(target)) return(list())
  top <- topenv(environment(target))
  is_users <- !isNamespace(top)
  if (is_users) top <- globalenv()
  unit <- function(name, fn, home) {
    registry <- if (isNamespace(top)) get0(".__S3MethodsTable__.", top, inherits = FALSE)
    homes <- Filter(function(env) identical(get0(name, env, inherits = FALSE), fn), c(home, registry))
    list(name = name, fn = fn, homes = homes)
  }
  found <- list(unit(name, target, top))
  is_standard <- environmentName(top) %in% c("base", "stats", "utils")
  at <- 0
  while (at < length(found) && length(found) < MOST_UNITS[[if (is_users) "user" else "package"]]) {
    caller <- found[[at <- at + 1]]
    words <- setdiff(words_in(caller$fn), c("", NA))
    words <- words[nchar(words, "bytes") < 200]
    for (word in c(method_names(words, caller$name, top), if (!is_standard) words)) {
      home <- home_of(word, environment(caller$fn))
      fn <- get0(word, home, mode = "function", inherits = FALSE)
      is_known <- any(vapply(found, function(other) other$name == word && identical(other$fn, fn), TRUE))
      if (is_closure(fn) && !is_known && identical(topenv(environment(fn)), top)) {
        found[[length(found) + 1]] <- unit(word, fn, home)
      }
    }
  }
  found
}

call_name <- function(head) {
  if (is.symbol(head)) return(as.character(head))
  if (is.call(head) && as.character(head[[1]])[[1]] %in% c("::", ":::")) as.character(head[[3]]) else ""
}

# A function's defaults and body, as one row for each node. `place` is the node's index in its parent.
nodes_of <- function(fn) {
  rows <- list()
  add <- function(members, first, parent) {
    labels <- names(members)
    for (place in seq_along(members)[seq_along(members) >= first]) {
      label <- if (is.null(labels)) "" else labels[[place]]
      if (is_absent(members[[place]])) {
        rows[[length(rows) + 1]] <<- list(parent, place, label, "absent", "", NA_real_, "")
        next
      }
      node <- members[[place]]
      kind <- if (is.atomic(node) && length(node) != 1 && !is.null(node)) "other" else typeof(node)
      word <- switch(kind, language = call_name(node[[1]]), symbol = , character = as.character(node), "")
      number <- if (kind %in% c("double", "integer", "logical")) as.double(node) else NA_real_
      code <- if (kind == "symbol") word else deparse(node, 500L, nlines = 1L, control = "keepInteger")
      rows[[length(rows) + 1]] <<- list(parent, place, label, kind, word, number, code)
      if (kind == "language") add(as.list(node), 2, length(rows))
    }
  }
  add(as.list.function(fn), 1, 0)
  columns <- lapply(1:7, function(column) unlist(lapply(rows, `[[`, column)))
  `names<-`(columns, c("parent", "place", "label", "kind", "word", "number", "code"))
}

# The file that defines a function, with each of its names and constants and the line that it stands on.
source_of <- function(fn) {
  source <- attr(fn, "srcref")
  if (is.null(source) || isNamespace(topenv(environment(fn)))) return(NULL)
  parsed <- utils::getParseData(parse(text = c("(", as.character(source), ")"), keep.source = TRUE))
  parsed <- parsed[parsed$token %in% c("SYMBOL", "SYMBOL_FUNCTION_CALL", "NUM_CONST", "IF"), ]
  first <- utils::getSrcLocation(source, "line")
  list(file = normalizePath(utils::getSrcFilename(source, full.names = TRUE), "/", FALSE), first = first,
       tokens = parsed$text, lines = parsed$line1 + first - 2)
}

# The user's global numbers and texts that a function reads.
globals_of <- function(fn, words) {
  if (isNamespace(topenv(environment(fn)))) return(list())
  values <- mget(words, environment(fn), ifnotfound = list(NULL), inherits = TRUE)
  Filter(function(value) is.atomic(value) && length(value) %in% 1:20 && !is.object(value), values)
}

# The options of a function that is called: each logical default, and each set of choices.
options_of <- function(name, code, env) {
  package <- if (grepl("^[[:alnum:].]+::", code)) sub("::.*", "", code)
  fn <- tryCatch(get0(name, if (is.null(package)) env else asNamespace(package), mode = "function"),
                 error = function(condition) NULL)
  if (!is_closure(fn)) return(NULL)
  method <- get0(paste0(name, ".default"), environment(fn), mode = "function")
  defaults <- c(formals(fn), if (is_closure(method)) formals(method))
  is_option <- function(default) {
    !is_absent(default) && (is.logical(default) || (is.call(default) && identical(default[[1]], quote(c)) &&
                                                      all(vapply(as.list(default)[-1], is.character, TRUE))))
  }
  options <- lapply(defaults[vapply(defaults, is_option, TRUE)], eval, baseenv())
  list(package = environmentName(topenv(environment(fn))), parameters = names(defaults), options = options)
}

read_code <- function(name) {
  units <<- find_units(name)
  lapply(units, function(unit) {
    nodes <- nodes_of(unit$fn)
    is_call <- nodes$kind == "language" & grepl("^[[:alpha:]]", nodes$word) & !duplicated(paste(nodes$kind, nodes$word))
    callees <- Map(options_of, nodes$word[is_call], nodes$code[is_call], list(environment(unit$fn)))
    symbols <- setdiff(nodes$word[nodes$kind == "symbol"], c(names(formals(unit$fn)), "..."))
    portable(list(name = unit$name, nodes = nodes, source = source_of(unit$fn),
                  callees = Filter(length, callees), globals = globals_of(unit$fn, symbols)))
  })
}
