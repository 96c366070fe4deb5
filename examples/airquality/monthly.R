# How well do sunshine, wind and temperature predict New York's ozone, month by month?
# The data are R's datasets::airquality (New York State Department of Conservation; National Weather Service).
source("legacy.R")

days <- datasets::airquality
days$Fitted <- round(predict(lm(Ozone ~ Solar.R + Wind + Temp, days), days), 2)
write.csv(days[c("Month", "Day", "Ozone", "Fitted")], "ozone.csv", row.names = FALSE)

print(round(sapply(split(days, days$Month), function(month) range_error(month$Ozone, month$Fitted)), 2))
