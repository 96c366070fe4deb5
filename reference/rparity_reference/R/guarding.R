# Stops a user's code from changing files, while its script is loaded and while its function is called.

# The code may catch the error, so the loader and the session are told too.
refuse <- function(deed) {
  if (isTRUE(watch$in_profile) || !is_watched()) return()
  if (isTRUE(watch$is_made_up)) stop(NOT_ALLOWED)
  if (watch$loading) watch$refused <- deed else watch$news$refused <- deed
  stop(deed, call. = FALSE)
}

refuse_writing <- function(paths) {
  if (length(users_paths(paths))) refuse(paste("change", paths[[1]]))
}

refuse_writing_to <- function(connection) {
  if (inherits(connection, c("file", "gzfile", "bzfile", "xzfile")) && !isOpen(connection)) {
    refuse_writing(summary(connection)$description)
  }
}

refuse_calling <- function(name, package = "base", when = TRUE) {
  prefix_with(name, bquote(if (.(when)) .(refuse)(.(paste0("call ", name, "()")))), package)
}

start_guarding <- function() {
  if (isTRUE(watch$guarding)) return()
  watch$guarding <- TRUE
  paths <- alist(
    file.create = c(...), file.remove = c(...), unlink = x[file.exists(x)], file.rename = c(from, to), file.copy = to,
    file.append = file1, file.symlink = to, file.link = to, dir.create = path[!dir.exists(path)], Sys.chmod = paths
  )
  for (name in names(paths)) prefix_with(name, bquote(.(refuse_writing)(.(paths[[name]]))))
  prefix_with("set.seed", bquote(if (.(watch)$loading) .(note_draws)()))
  prefix_with("open.connection", bquote(if (grepl("^[wa]", open)) .(refuse_writing_to)(con)))
  for (name in c("writeLines", "writeBin")) prefix_with(name, bquote(.(refuse_writing_to)(con)))
  for (name in c("cat", "dput", "saveRDS")) prefix_with(name, bquote(.(refuse_writing_to)(file)))
  for (name in c("system", "system2", "shell", "pipe", "fifo", "socketConnection")) {
    refuse_calling(name, when = bquote(.(watch)$loading)) # A function may need a program for its answer.
  }
  for (name in c("install.packages", "update.packages", "remove.packages", "download.file", "unzip", "untar")) {
    refuse_calling(name, "utils")
  }
  prefix_with("pdf", bquote(if (!is.null(file)) .(refuse)("call pdf()")), "grDevices")
  for (name in c("png", "jpeg", "bmp", "tiff", "svg", "postscript", "cairo_pdf")) refuse_calling(name, "grDevices")
}

# Guards the functions named in `watch$writers`, in whichever loaded package has them.
guard_package_writers <- function() {
  for (name in watch$writers) {
    for (package in setdiff(loadedNamespaces(), "base")) {
      label <- paste0(package, "::", name)
      if (!label %in% watch$guarded && name %in% getNamespaceExports(package)) {
        watch$guarded <- c(watch$guarded, label)
        refuse_calling(name, package)
      }
    }
  }
}
