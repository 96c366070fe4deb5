"""Other R and Python libraries. None is a dependency: each is recorded, and modelled by its convention."""

import importlib
from collections.abc import Callable
from typing import Any

from errmetrics.r.convention import Convention
from errmetrics.r.formulas import regression
from errmetrics.r.model import Model
from rparity.catalogue.reference import Reference


def _model(metric: str, rules: Convention, differences: dict[str, Any]) -> Model:
    return Model(getattr(regression, metric), rules._replace(**differences))


def _yardstick(name: str, metric: str, **differences: Any) -> Reference:
    model = _model(metric, Convention(empty="allow", logical="refuse", integers_overflow=True), differences)
    return Reference(
        f"yardstick::{name}",
        metric,
        Model(model.formula, model.convention._replace(missing="drop"), without_na_rm=model.convention),
        {"truth": "actual", "estimate": "predicted"},
        variants=({"na_rm": False},),
    )


def _mlmetrics(name: str, metric: str) -> Reference:
    model = _model(metric, Convention(lengths="recycle", empty="allow", integers_overflow=True), {})
    return Reference(f"MLmetrics::{name}", metric, model, {"y_pred": "predicted", "y_true": "actual"})


def _forecast(column: str, metric: str, **differences: Any) -> Reference:
    rules = Convention(
        lengths="truncate-predicted",
        empty="allow",
        logical="refuse-predicted",
        missing="drop",
        undefined="skip",
        integers_overflow=True,
    )
    forecasts, row = "object", "1"
    if metric == "mase":  # It needs a forecast with a history, which here is the actuals themselves.
        forecasts = (
            'structure(list(mean = object, x = stats::ts(x), fitted = stats::ts(x)), class = "forecast")'
        )
        row = '"Test set"'
    return Reference(
        f"forecast::accuracy.{column}",
        metric,
        _model(metric, rules, differences),
        {"object": "predicted", "x": "actual"},
        r_code=f'function(object, x) forecast::accuracy({forecasts}, x)[[{row}, "{column}"]]',
    )


def _mlr3measures(name: str, metric: str, **differences: Any) -> Reference:
    rules = Convention(infinite="refuse", logical="refuse", missing="refuse", integers_overflow=True)
    parameters = {"truth": "actual", "response": "predicted"}
    return Reference(f"mlr3measures::{name}", metric, _model(metric, rules, differences), parameters)


def _imported(module: str, name: str) -> Callable[..., Any]:
    return lambda *arguments: getattr(importlib.import_module(module), name)(*arguments)


def _sklearn(name: str, metric: str, **differences: Any) -> Reference:
    return Reference(
        f"sklearn::{name}",
        metric,
        _model(metric, Convention(infinite="refuse", missing="refuse"), differences),
        {"y_true": "actual", "y_pred": "predicted"},
        needs="scikit-learn",
        python=_imported("sklearn.metrics", name),
    )


def _statsmodels(name: str, metric: str) -> Reference:
    return Reference(
        f"statsmodels::{name}",
        metric,
        _model(metric, Convention(lengths="broadcast", empty="allow"), {}),
        {"x1": "actual", "x2": "predicted"},
        python=_imported("statsmodels.tools.eval_measures", name),
    )


def _utilsforecast(name: str, metric: str, **differences: Any) -> Reference:
    def one_series(y: Any, model: Any) -> Any:
        import pandas as pd

        frame = pd.DataFrame({"unique_id": 0, "ds": range(len(y)), "y": y, "model": model})
        history = (1, frame) if metric == "mase" else ()
        return _imported("utilsforecast.losses", name)(frame, ["model"], *history)["model"].iloc[0]

    model = _model(metric, Convention(missing="drop", undefined="skip"), differences)
    return Reference(
        f"utilsforecast::{name}", metric, model, {"y": "actual", "model": "predicted"}, python=one_series
    )


REFERENCES = [
    _yardstick("mae_vec", "mae"),
    _yardstick("mape_vec", "mape", percent=True),
    _yardstick("smape_vec", "smape", percent=True, order="halves-first"),
    _yardstick("rmse_vec", "rmse"),
    _yardstick("rmse_relative_vec", "nrmse", normaliser="range"),
    _yardstick("msd_vec", "bias"),
    _yardstick(
        "mase_vec",
        "mase",
        empty="refuse",
        order="scale-first",
        naive_gaps="skipped",
        missing="propagate-first",
    ),
    _yardstick("rsq_trad_vec", "nse"),
    _mlmetrics("MAE", "mae"),
    _mlmetrics("MAPE", "mape"),
    _mlmetrics("RMSE", "rmse"),
    _mlmetrics("R2_Score", "nse"),
    _forecast("MAE", "mae"),
    _forecast("MAPE", "mape", percent=True, order="percent-first"),
    _forecast("RMSE", "rmse"),
    _forecast("ME", "bias"),
    _forecast(
        "MASE",
        "mase",
        empty="refuse",
        logical="allow",
        order="scale-first",
        naive_gaps="kept",
        short_series="missing",
    ),
    _mlr3measures("mae", "mae"),
    _mlr3measures("mape", "mape", zeros="nan-if-tiny"),
    _mlr3measures("smape", "smape", zeros="nan-if-tiny", undefined_stops=True),
    _mlr3measures("rmse", "rmse"),
    _mlr3measures("bias", "bias", negated=True),
    _mlr3measures("rsq", "nse", single="refuse", flat="nan-if-tiny"),
    _sklearn("mean_absolute_error", "mae"),
    _sklearn("mean_absolute_percentage_error", "mape", zeros="floor"),
    _sklearn("median_absolute_error", "mdae"),
    _sklearn("mean_squared_error", "mse"),
    _sklearn("root_mean_squared_error", "rmse"),
    _sklearn("mean_squared_log_error", "msle", log_domain="refuse"),
    _sklearn("root_mean_squared_log_error", "rmsle", log_domain="refuse"),
    _sklearn("r2_score", "nse", single="nan", flat="finite", plain_sums=True),
    _statsmodels("meanabs", "mae"),
    _statsmodels("medianabs", "mdae"),
    _statsmodels("mse", "mse"),
    _statsmodels("rmse", "rmse"),
    _statsmodels("bias", "bias"),
    _utilsforecast("mae", "mae"),
    _utilsforecast("mape", "mape", zeros="skip"),
    _utilsforecast("smape", "smape", halved=True, missing="counted", undefined="zero"),
    _utilsforecast("rmse", "rmse"),
    _utilsforecast("bias", "bias", negated=True),
    _utilsforecast("mase", "mase", naive_gaps="kept", short_series="missing"),
    _utilsforecast("nd", "wape", zeros="nan", unpaired_kept=True),
]
