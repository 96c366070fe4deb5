# Runs a script as Rscript would, and logs the calls of the wanted functions for capturing.py.
# The work is done by the files in capture/, which no other command loads.

# `wanted` holds `names`, and for each its package or "". R then quits, as it does after any script.
capture <- function(code_folder, log_folder, folder, script, wanted, script_arguments) {
  for (file in list.files(code_folder, full.names = TRUE)) sys.source(file, environment(), keep.source = FALSE)
  setwd(folder)
  # The script starts as the outermost call returns, so that no handler of the bridge's sees its conditions.
  do.call(on.exit, list(as.call(list(run_watched))), envir = sys.frame(1))
}
