# Guards the functions of packages. Compiled code works unseen, so a function is judged by its name and parameters.

PATH_PARAMETER <- paste0(
  "^(?!profile|xpath|in|src|source|from|template|config|font)\\w*[._]?(file|path)[._]?(name)?$|",
  "^(fname|dsn|sink|(out(put)?|dest|ex)[._]?dir)$"
)
WRITER <- "^f?write|^q?save|^export|[._](write|save|export)$|^(file|dir|link)_(copy|move|delete|create)$"
READER <- paste0(
  "read|(?<!down)load|import|open|scan|parse|exists|sheet|info|size|digest|hash|^vroom$|",
  "^(get|is|has|list|path|from|find|source|guess|spec|metadata|dir_ls)"
)

RUNS_PROGRAMS <- list(
  processx = "process_initialize", sys = c("exec_wait", "exec_background"),
  reticulate = c("import", "import_from_path", "source_python", "py_run_file", "py_run_string", "py_eval")
)
SENDS <- list(
  httr = c("POST", "PUT", "PATCH", "DELETE", "VERB"), RCurl = c("postForm", "ftpUpload", "httpPUT", "httpPOST"),
  httr2 = c("req_method", "req_body"), curl = c("curl_upload", "send_mail")
)
FETCHES <- list(
  curl = c("curl", "curl_download", "curl_fetch_memory", "curl_fetch_disk", "curl_fetch_stream", "multi_add"),
  RCurl = "curlPerform"
)
CHANGES_A_DATABASE <- list(
  DBI = c("dbWriteTable", "dbAppendTable", "dbCreateTable", "dbRemoveTable"),
  RODBC = c("sqlSave", "sqlUpdate", "sqlDrop", "sqlClear")
)
CONNECTS_TO_A_DATABASE <- list(
  DBI = "dbConnect", RODBC = "odbcDriverConnect", mongolite = "mongo", redux = "hiredis"
)
# Each function that takes SQL, with the parameter that holds it.
TAKES_SQL <- list(
  DBI = alist(dbGetQuery = statement, dbSendQuery = statement, dbSendStatement = statement, dbExecute = statement),
  RODBC = alist(odbcQuery = query)
)

note_sql <- function(statement) {
  note_unrecorded("database")
  changes <- paste0(
    "\\b(insert\\s+(or\\s+\\w+\\s+)?into|update\\s+\\S+.*\\sset|delete\\s+from|(merge|replace)\\s+into)\\b|",
    "(^|;)\\s*(create|drop|alter|truncate|delete|insert|copy|grant|revoke|call|exec|execute)\\b"
  )
  sql <- gsub("'[^']*'|--[^\n]*|/\\*.*?\\*/", " ", as.character(statement))
  if (any(grepl(changes, sql, ignore.case = TRUE))) refuse("change a database", "database")
}

guard_known_functions <- function(package) {
  for (name in RUNS_PROGRAMS[[package]]) prefix_with(name, refusal(name, "programs"), package)
  for (name in SENDS[[package]]) prefix_with(name, refusal(name, "network"), package)
  for (name in FETCHES[[package]]) prefix_with(name, bquote(.(note_network)()), package)
  for (name in CHANGES_A_DATABASE[[package]]) prefix_with(name, refusal(name, "database"), package)
  for (name in CONNECTS_TO_A_DATABASE[[package]]) prefix_with(name, bquote(.(note_unrecorded)("database")), package)
  sql <- TAKES_SQL[[package]]
  for (name in names(sql)) prefix_with(name, bquote(.(note_sql)(.(sql[[name]]))), package)
}

# Code for the path that a parameter holds. A default is evaluated only if it is plain text.
path_in <- function(name, fn) {
  default <- if (is.character(formals(fn)[[name]])) formals(fn)[[name]]
  bquote(if (missing(.(as.name(name)))) .(default) else tryCatch(.(as.name(name)), error = function(condition) NULL))
}

# A function that is given a path is taken to write there, unless its name says that it reads.
guard_paths <- function(name, package) {
  fn <- get0(name, asNamespace(package), mode = "function", inherits = FALSE)
  is_reader <- grepl(READER, name, ignore.case = TRUE, perl = TRUE) && !grepl(WRITER, name, ignore.case = TRUE)
  for (parameter in grep(PATH_PARAMETER, names(formals(fn)), ignore.case = TRUE, perl = TRUE, value = TRUE)) {
    path <- path_in(parameter, fn)
    deed <- paste0("call ", name, "() on")
    first <- if (is_reader) bquote(.(note_address)(.(path))) else bquote(.(refuse_writing)(.(path), .(deed), .(name)))
    prefix_with(name, first, package)
  }
}

# Tells whether this is the first time that it is asked about these words.
is_new_guard <- local({
  known <- new.env()
  function(...) {
    label <- paste(...)
    on.exit(known[[label]] <- TRUE)
    is.null(known[[label]])
  }
})

# `watch$calls` has the functions that the user's code names, and `watch$writers` those of them that are named as
# writers. One that only a package calls is found by its name.
guard_packages <- function(packages = loadedNamespaces()) {
  for (package in setdiff(packages, c(STANDARD_PACKAGES, watch$starting))) {
    exports <- getNamespaceExports(package)
    judged <- intersect(watch$calls, exports)
    if (is_new_guard(package)) {
      guard_known_functions(package)
      judged <- c(judged, grep(WRITER, exports, ignore.case = TRUE, perl = TRUE, value = TRUE))
    }
    for (name in judged) if (is_new_guard(package, name)) guard_paths(name, package)
    for (name in intersect(watch$writers, exports)) {
      if (is_new_guard(package, name, "wholly")) prefix_with(name, refusal(name, name), package)
    }
  }
}
