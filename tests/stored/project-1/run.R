source("legacy.R")
errors(c(1, 2, 5), c(2, 4, 4), 2)
errors(c(1, NA), c(3, 4), 2)
