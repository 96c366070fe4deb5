# The packages that a user's function uses.

STANDARD_PACKAGES <- c(
  "base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods", "parallel", "splines", "stats", "stats4",
  "tcltk", "tools", "utils"
)

# The package whose code runs in a frame, or "".
package_of <- function(frame) if (isNamespace(top <- topenv(frame))) environmentName(top) else ""

# Whether a package is the team's own, as against one that is published.
is_own_package <- local({
  known <- new.env()
  look <- function(package) {
    path <- file.path(find.package(package, quiet = TRUE), "DESCRIPTION")
    if (!length(path)) return(FALSE)
    facts <- read.dcf(path[[1]], c("Repository", "biocViews"))
    !facts[[1]] %in% c("CRAN", "RSPM") && is.na(facts[[2]])
  }
  function(package) {
    if (package %in% c("", STANDARD_PACKAGES)) return(FALSE)
    known[[package]] %or% (known[[package]] <- unwatched(look(package)))
  }
})

watch_package <- function(package, name, folder) {
  setwd(folder)
  watch$package <- package
  watch$calls <- name
  start_guarding()
  guard_packages()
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
  note("variables", unlist(watch$read_at_start[names(found)]))
  found
}

standard_packages <- function(names) intersect(as.character(names), STANDARD_PACKAGES)
