"""utilsforecast's losses, on a pandas frame of one series. A Polars frame treats NaN otherwise."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from errmetrics.r.convention import Convention
from errmetrics.r.formulas import regression
from errmetrics.r.model import Call, Model
from errmetrics.r.vectors import RVector
from rparity.catalogue.libraries.imported import imported
from rparity.catalogue.reference import Reference, each
from rparity.catalogue.rulings import Ruling, convention, documented, undocumented

_MODULE = "utilsforecast.losses"
_RULES = Convention(missing="drop", undefined="skip")
_PANDAS_ONLY = "This holds for pandas frames only; a Polars frame with NaN gives NaN."
_SKIPPED_BY_PANDAS = Ruling(
    "language rule", "Parameters", "Exclude NA/null values", _PANDAS_ONLY, page="help(pandas.Series.mean)"
)
_RULINGS = {
    "missing-dropped": _SKIPPED_BY_PANDAS,
    "undefined-terms-skipped": _SKIPPED_BY_PANDAS,
    "unpaired-values-kept": _SKIPPED_BY_PANDAS,
    "naive-steps-keep-gaps": _SKIPPED_BY_PANDAS,
    "zero-terms-dropped": undocumented("Description", "This holds for pandas frames only; Polars gives NaN."),
    "undefined-terms-zero": undocumented(
        "Description", "This holds for pandas frames only; Polars gives NaN."
    ),
    "missing-counted-in-divisor": undocumented("Description", _PANDAS_ONLY),
    "halved": documented("Description", "scaled by the sum of the absolute values"),
    "negated": documented("Description", "prediction - actual"),
    "zeros-give-nan": convention("Description"),
    "short-series-missing": convention("Description"),
}


def _frame(y: Any, model: Any) -> Any:
    import pandas as pd

    return pd.DataFrame({"unique_id": 0, "ds": range(len(y)), "y": y, "model": model})


def _function(name: str, metric: str, **choices: Any) -> Reference:
    def one_series(y: Any, model: Any) -> Any:
        return imported(_MODULE, name)(_frame(y, model), ["model"])["model"].iloc[0]

    return Reference(
        f"utilsforecast::{name}",
        metric,
        Model(getattr(regression, metric), _RULES._replace(**choices)),
        {"y": "actual", "model": "predicted"},
        python=one_series,
        help_page=f"help({_MODULE}.{name})",
        rulings=_RULINGS,
    )


def _scaled(name: str, formula: Callable[..., Any]) -> Reference:
    """A loss that is scaled by a history, which here is the actuals themselves."""

    def one_series(y: Any, model: Any, seasonality: int = 1) -> Any:
        frame = _frame(y, model)
        return imported(_MODULE, name)(frame, ["model"], seasonality, frame)["model"].iloc[0]

    def modelled(call: Call, actual: RVector, predicted: RVector, seasonality: int = 1) -> Any:
        if seasonality > len(actual.values):  # The library takes no step, as it does at the full length.
            seasonality = len(actual.values)
        return formula(call, actual, predicted, season=seasonality)

    return replace(
        _function(name, name),
        model=Model(modelled, _RULES._replace(naive_gaps="kept", short_series="missing")),
        options=("seasonality",),
        trials=each("seasonality", 1, 2, 4, 12),
        python=one_series,
    )


REFERENCES = [
    _function("mae", "mae"),
    _function("mape", "mape", zeros="skip"),
    _function("smape", "smape", halved=True, missing="counted", undefined="zero"),
    _function("rmse", "rmse"),
    _function("bias", "bias", negated=True),
    _scaled("mase", regression.mase),
    _scaled("rmsse", regression.rmsse),
    _function("nd", "wape", zeros="nan", unpaired_kept=True),
]
