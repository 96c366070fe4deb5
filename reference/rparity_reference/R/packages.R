# The packages that a user's function uses.

watch_package <- function(package, folder) {
  setwd(folder)
  start_watching(package)
  start_guarding()
  NULL
}

# The installed packages among those attached and `named`, and all that they import, but for R's own.
describe_packages <- function(named) {
  waiting <- union(.packages(), unlist(named))
  found <- list()
  while (length(waiting)) {
    name <- waiting[[1]]
    folder <- find.package(name, quiet = TRUE)
    facts <- if (file.exists(meta <- file.path(c(folder, "")[[1]], "Meta", "package.rds"))) readRDS(meta)
    if (!is.null(facts) && !identical(unname(facts$DESCRIPTION["Priority"]), "base")) {
      attached <- if (name %in% .packages()) "attached" else ""
      found[[name]] <- c(name, facts$DESCRIPTION[["Version"]], dirname(folder), attached)
      waiting <- union(waiting, c(names(facts$Imports), names(facts$Depends)))
    }
    waiting <- setdiff(waiting, c(name, names(found)))
  }
  found
}

standard_packages <- function(names) {
  is_standard <- function(name) identical(utils::packageDescription(name, fields = "Priority"), "base")
  as.character(Filter(is_standard, unlist(names)))
}
