"""The R package forecast: each column of `accuracy` as a function of its own."""

from typing import Any

from errmetrics.r.convention import Convention
from errmetrics.r.formulas import regression
from errmetrics.r.model import Model
from rparity.catalogue.reference import Reference
from rparity.catalogue.rulings import R_RULES, convention, documented, excluded, undocumented

_RULES = Convention(
    lengths="truncate-predicted",
    empty="allow",
    logical="refuse-predicted",
    missing="drop",
    undefined="skip",
    integers_overflow=True,
)
_NO_FORMULA = convention("Details", "It prints no formula.")
_RULINGS = R_RULES | {
    "predicted-first": documented("Arguments", "a numerical vector containing forecasts"),
    "extra-predictions-ignored": excluded("Arguments", "of the same length as object"),
    "logical-predictions-refused": excluded("Arguments", "a numerical vector containing forecasts"),
    "percent": documented("Details", "Mean Absolute Percentage Error"),
    "missing-dropped": convention("Details"),
    "naive-steps-keep-gaps": convention("Details"),
    "undefined-terms-skipped": undocumented("Details"),
    "short-series-missing": undocumented("Details"),
    "percent-taken-first": _NO_FORMULA,
    "terms-scaled-first": _NO_FORMULA,
}
# MASE needs a forecast with a history, which here is the actuals themselves.
_WITH_HISTORY = 'structure(list(mean = object, x = stats::ts(x), fitted = stats::ts(x)), class = "forecast")'


def _column(column: str, metric: str, **choices: Any) -> Reference:
    forecasts, row = (_WITH_HISTORY, '"Test set"') if metric == "mase" else ("object", "1")
    return Reference(
        f"forecast::accuracy.{column}",
        metric,
        Model(getattr(regression, metric), _RULES._replace(**choices)),
        {"object": "predicted", "x": "actual"},
        options=("test", "d", "D"),
        r_code="function(object, x, test = NULL, d = NULL, D = NULL) "
        f'forecast::accuracy({forecasts}, x, test, d, D)[[{row}, "{column}"]]',
        help_page="?forecast::accuracy.forecast",
        rulings=_RULINGS,
    )


REFERENCES = [
    _column("MAE", "mae"),
    _column("MAPE", "mape", percent=True, order="percent-first"),
    _column("RMSE", "rmse"),
    _column("ME", "bias"),
    _column(
        "MASE",
        "mase",
        empty="refuse",
        logical="allow",
        order="scale-first",
        naive_gaps="kept",
        short_series="missing",
    ),
]
