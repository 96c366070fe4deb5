# Runs altered copies of the chosen function, and the function itself on made-up input, so that neither can do harm.

# The code of an edit comes from rparity's own tables, and is parsed once.
parsed <- local({
  known <- new.env()
  function(code) known[[code]] %or% (known[[code]] <- str2lang(code))
})

`%or%` <- function(first, second) if (is.null(first)) second else first

toolbox <- environment()

# `Edit` in code.py says what each way of editing means.
edited_node <- function(node, edit, fn) {
  if (edit$how == "argument") {
    node[[edit$code]] <- edit$value
    return(node)
  }
  if (edit$how == "function") {
    original <- if (is.symbol(node[[1]])) as.call(list(get, as.character(node[[1]]), mode = "function")) else node[[1]]
    instead <- eval(parsed(edit$code), list(.value = edit$value, .tools = toolbox), .BaseNamespaceEnv)
    return(as.call(c(instead, .f = original, as.list(node)[-1])))
  }
  parts <- list(.node = node, .value = edit$value, .reach = reach)
  if (is.call(node)) parts[sprintf(".arg%d", seq_along(node)[-1] - 1)] <- as.list(node)[-1]
  name <- if (length(edit$value)) edit$value[[1]]
  if (is.character(name) && nzchar(name)) {
    parts$.name <- as.name(name)
    if (!is_absent(formals(fn)[[name]])) parts[".default"] <- list(formals(fn)[[name]])
  }
  do.call(substitute, list(parsed(edit$code), parts))
}

edited_tree <- function(tree, path, edit, fn) {
  node <- tree[[path[[1]]]]
  tree[path[[1]]] <- list(if (length(path) > 1) edited_tree(node, path[-1], edit, fn) else edited_node(node, edit, fn))
  tree
}

# Calls `use` on the chosen function as `edits` leave it. The deepest edits must come first.
altered <- function(edits, use) {
  install <- function(unit, fn) for (home in unit$homes) rebind(unit$name, fn, home)
  owners <- vapply(edits, `[[`, 0, "unit")
  on.exit(for (unit in units[unique(owners)]) install(unit, unit$fn))
  first <- target
  for (owner in unique(owners)) {
    original <- units[[owner]]$fn
    tree <- as.list.function(original)
    for (edit in edits[owners == owner]) tree <- edited_tree(tree, edit$path, edit, original)
    fn <- as.function.default(tree, environment(original))
    install(units[[owner]], fn)
    if (owner == 1) first <- fn
  }
  use(first)
}

# The calls that the functions below refer to by their places, and what the function itself did on each.
pool <- list()
pool_values <- list()
pool_failed <- logical()

empty_pool <- function() {
  pool <<- pool_values <<- list()
  pool_failed <<- logical()
}

add_to_pool <- function(given) {
  load_classes(given)
  length(pool <<- c(pool, given))
}

clocks <- function() c(wall = unclass(Sys.time()), processor = sum(proc.time()[1:2]))

# The processor's time, which a busy machine does not stretch, unless the function mostly waits. R counts it in
# milliseconds, so the clock on the wall is better for anything shorter.
seconds_since <- function(started) {
  taken <- clocks() - started
  processor <- taken[["processor"]] + 0.001
  if (taken[["wall"]] > 25 * processor) taken[["wall"]] else min(taken[["wall"]], processor)
}

# Answers the first few of `places`; see answer_calls. A call that passes `limit` seconds ends in an error.
try_calls <- function(places, limit, guarded) {
  started <- clocks()
  run <- function() call_each(target, pool[places], seconds = 0.2, limit = limit)
  outcomes <- if (guarded) harmlessly(run()) else run()
  made <- places[seq_along(outcomes$values)]
  pool_values[made] <<- outcomes$values
  pool_failed[made] <<- !is.na(outcomes$errors)
  c(for_python(outcomes), seconds = seconds_since(started))
}

joined_outcomes <- function(parts) {
  gather <- function(name, empty) do.call(c, c(list(empty), lapply(parts, `[[`, name)))
  for_python(list(values = gather("values", list()), errors = gather("errors", character()),
                  random = gather("random", logical()), warned = character(), warned_at = integer()))
}

# Answers `places` under each alteration in turn. One that hangs gets that error on the calls that are left.
answer_altered <- function(alterations, places, limit) {
  harmlessly(joined_outcomes(lapply(alterations, altered, function(fn) call_each(fn, pool[places], limit = limit, persist = FALSE))))
}

numbers_in <- function(value) {
  if (is.list(value)) return(as.double(unlist(lapply(unclass(value), numbers_in), use.names = FALSE)))
  if (typeof(value) %in% c("double", "integer", "logical")) as.double(unclass(value)) else double()
}

texts_in <- function(value) {
  inner <- if (is.list(value)) lapply(unclass(value), texts_in) else if (is.character(value)) value
  unlist(list(names(value), dimnames(value), levels(value), inner), use.names = FALSE)
}

# Whether two results are plainly different. This only chooses candidates; comparison.py has the last word.
is_apart <- function(one, other) {
  if (identical(one, other)) return(FALSE)
  x <- numbers_in(one)
  y <- numbers_in(other)
  if (length(x) != length(y) || any(is.na(x) != is.na(y))) return(TRUE)
  gaps <- abs(x - y)
  if (any(x != y & (gaps > 1e-10 * abs(x) + 1e-13 | is.infinite(gaps)), na.rm = TRUE)) return(TRUE)
  (!is.double(one) || !is.null(attributes(one))) && !identical(texts_in(one), texts_in(other))
}

has_changed <- function(outcomes, places) {
  failed <- !is.na(outcomes$errors)
  changed <- failed != pool_failed[places]
  for (at in which(!changed & !failed)) changed[[at]] <- is_apart(pool_values[[places[[at]]]], outcomes$values[[at]])
  changed
}

# For each search, the first `most` of its places at which its alteration gives another answer, and that answer.
find_telling <- function(searches, most, limit) {
  search <- function(fn, places) {
    found <- list(places = integer(), values = list(), errors = character(), random = logical())
    size <- most
    while (length(places) && length(found$places) < most) {
      some <- places[seq_len(min(size, length(places)))]
      places <- places[-seq_along(some)]
      size <- min(size * 2, 64)
      outcomes <- c(call_each(fn, pool[some], limit = limit, persist = FALSE), list(places = some))
      telling <- which(has_changed(outcomes, some))
      for (name in names(found)) found[[name]] <- c(found[[name]], outcomes[[name]][telling])
    }
    lapply(found, utils::head, most)
  }
  found <- harmlessly(lapply(searches, function(item) altered(item$edits, function(fn) search(fn, item$places))))
  list(places = lapply(found, `[[`, "places"), outcomes = joined_outcomes(found))
}

# Marks are numbered from 1. A test of one value sets its own mark if it is true, and the next if it is false.
reached <- logical()

reach <- function(mark, test) {
  if (missing(test)) return(reached[[mark]] <<- TRUE)
  if (length(test) == 1 && is.logical(test) && !is.na(test)) reached[[mark + !test]] <<- TRUE
  test
}

# The marks that each call sets, once `edits` have put them in.
find_marks <- function(edits, places, limit, guarded) {
  marks <- vector("list", length(places))
  run <- function() altered(edits, function(fn) {
    call_each(fn, pool[places], limit = limit, before = function(done) {
      if (done > 1) marks[[done - 1]] <<- which(reached)
      reached <<- logical()
    })
  })
  if (guarded) harmlessly(run()) else run()
  marks[[length(places)]] <- which(reached)
  marks
}
