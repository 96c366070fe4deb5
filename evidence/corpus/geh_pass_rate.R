geh_pass_rate <- function(counted, modelled, hours = 1, limit = 5, by.flow = FALSE) {
  stopifnot(length(counted) == length(modelled))
  obs <- counted / hours
  mod <- modelled / hours
  geh <- sqrt(2 * (mod - obs)^2 / (mod + obs))
  geh[obs == 0 & mod == 0] <- 0
  pass <- geh < limit
  if (by.flow) weighted.mean(pass, obs, na.rm = TRUE) else mean(pass, na.rm = TRUE)
}
