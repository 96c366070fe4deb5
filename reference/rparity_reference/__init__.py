"""R's answers: live, from a child process that runs rpy2, or from recordings of that."""
