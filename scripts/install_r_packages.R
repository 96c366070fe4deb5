# Install from CRAN whichever of the named packages are missing, and prove that each loads.
# Usage: Rscript scripts/install_r_packages.R PACKAGE...
# A package that cannot be had is a warning, or an error when CI=true.

loads <- function(package) suppressWarnings(suppressMessages(requireNamespace(package, quietly = TRUE)))

wanted <- commandArgs(trailingOnly = TRUE)
install_absent <- function(quiet) {
  absent <- setdiff(wanted, basename(find.package(wanted, quiet = TRUE)))
  if (!length(absent)) return(invisible())
  message("Building from CRAN: ", toString(absent))
  if (getOption("repos")[["CRAN"]] == "@CRAN@") chooseCRANmirror(ind = 1, local.only = TRUE)
  try(install.packages(absent, Ncpus = max(1, parallel::detectCores(), na.rm = TRUE), quiet = quiet))
}
install_absent(quiet = TRUE)
install_absent(quiet = FALSE)  # A second try outlasts a dropped download, and shows why a build fails.

# install.packages() only warns when a build fails.
broken <- Filter(Negate(loads), wanted)
if (length(broken)) {
  message("COULD NOT INSTALL from CRAN: ", toString(broken), ". Tests that need them will be skipped, or fail when CI=true.")
  if (Sys.getenv("CI") == "true") quit(status = 1)
}
