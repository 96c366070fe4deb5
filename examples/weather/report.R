# The data are R's datasets::airquality (New York State Department of Conservation; National Weather Service).
source("scores.R")

air <- datasets::airquality
days <- data.frame(
  date = as.Date(sprintf("1973-%d-%d", air$Month, air$Day)),
  weather = cut(air$Temp, c(0, 72, 84, 100), c("cool", "warm", "hot")),
  ozone = air$Ozone,
  fitted = round(predict(lm(Ozone ~ Solar.R + Wind + Temp, air), air), 2)
)
print(score_table(days), digits = 3)
