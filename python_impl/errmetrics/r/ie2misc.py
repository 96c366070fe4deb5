"""The R package ie2misc 0.9.2: `(predicted, observed)`, MAPE in percent, and any NA is an error."""

from collections.abc import Callable
from typing import Any

from errmetrics.r._ie2misc import MADSTAT, Ie2misc, efficiency, refined_agreement
from errmetrics.r.convention import Convention
from errmetrics.r.formulas import regression
from errmetrics.r.model import Model

_STRICT = Convention(
    single="refuse", infinite="refuse", logical="refuse", missing="refuse", integers_overflow=True
)


def _model(formula: Callable[..., Any], **differences: Any) -> Model:
    rules = _STRICT._replace(**differences)
    return Model(formula, rules, rules._replace(missing="refuse-anyway", undefined="zero"))


MODELS = {
    "mae": _model(regression.mae, order="sum-first"),
    "mape": _model(regression.mape, order="sum-first", percent=True, all_zero="refuse"),
    "rmse": _model(regression.rmse, order="sum-first"),
    "dr": _model(refined_agreement, undefined_stops=True),
    "vnse": _model(efficiency, all_zero="refuse"),
    "madstat": MADSTAT,
}

_package = Ie2misc(MODELS)
mae, mape, rmse = _package.mae, _package.mape, _package.rmse
dr, vnse, madstat = _package.dr, _package.vnse, _package.madstat
