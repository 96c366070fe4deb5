"""The built-in references, a file a library. None of these libraries is a dependency."""

from rparity.catalogue.libraries import (
    base,
    dtwbi,
    forecast,
    idioms,
    ie2misc,
    metrics,
    mlmetrics,
    mlr3measures,
    sklearn,
    statsmodels,
    utilsforecast,
    yardstick,
)

# What errmetrics.r mirrors, and what people write out in base R.
REQUIRED = [item for library in (metrics, ie2misc, dtwbi, base, idioms) for item in library.REFERENCES]
# A live run may lack these, unless it names them.
OPTIONAL = [
    item
    for library in (yardstick, mlmetrics, forecast, mlr3measures, sklearn, statsmodels, utilsforecast)
    for item in library.REFERENCES
]
