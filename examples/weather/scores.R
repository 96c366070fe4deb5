# The in-house scoring table: for each weather class, how well was ozone predicted, and over which days?
score_table <- function(days, within = 0.25) {
  days <- days[!is.na(days$ozone) & !is.na(days$fitted) & !is.na(days$weather), ]
  rows <- lapply(split(days, days$weather, drop = TRUE), function(group) {
    error <- group$fitted - group$ozone
    data.frame(
      weather = group$weather[1],
      first = min(group$date),
      days = nrow(group),
      bias = mean(error),
      spread = sd(error),
      close = mean(abs(error) <= within * group$ozone)
    )
  })
  do.call(rbind, c(rows, make.row.names = FALSE))
}
