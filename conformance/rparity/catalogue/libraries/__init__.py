"""The built-in references, a file a library. None of these libraries is a dependency."""

from rparity.catalogue.libraries import (
    base,
    caret,
    dtwbi,
    forecast,
    hydrogof,
    idioms,
    ie2misc,
    metrics,
    mlmetrics,
    mlr3measures,
    sklearn,
    sklearn_classifiers,
    statsmodels,
    utilsforecast,
    yardstick,
)

# What errmetrics.r mirrors, and what people write out in base R.
REQUIRED = [item for library in (metrics, ie2misc, dtwbi, base, idioms) for item in library.REFERENCES]
_OTHER_R = (yardstick, mlmetrics, forecast, mlr3measures, hydrogof, caret)
_PYTHON = (sklearn, sklearn_classifiers, statsmodels, utilsforecast)
# A live run may lack these, unless it names them.
OPTIONAL = [item for library in (*_OTHER_R, *_PYTHON) for item in library.REFERENCES]
