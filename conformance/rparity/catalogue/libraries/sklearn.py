"""scikit-learn's regression metrics, which refuse anything but finite numbers."""

from dataclasses import replace
from typing import Any

from errmetrics import formulas
from errmetrics.formulas import Pairs, Value
from errmetrics.r.convention import Convention
from errmetrics.r.model import Model
from errmetrics.r.weighted import weighted
from rparity.catalogue.libraries.imported import imported
from rparity.catalogue.reference import WEIGHTS, Reference, each
from rparity.catalogue.rulings import Ruling, convention, documented

RULES = Convention(infinite="refuse", missing="refuse")
RULINGS = {
    "infinite-refused": convention("Parameters"),
    "missing-refused": convention("Parameters"),
    "log-domain-refused": convention("Parameters"),
    "epsilon-floor": documented("Returns", "we return a large value instead of inf"),
    "single-gives-nan": documented("Notes", "will return a NaN value"),
    "constant-forced-finite": documented("Parameters", "replaced with real numbers"),
    "plain-sums": Ruling("language rule", "Notes", "pairwise summation", page="help(numpy.sum)"),
}
_OPTIONS = ("sample_weight", "multioutput")


def _function(name: str, metric: str, **choices: Any) -> Reference:
    return Reference(
        f"sklearn::{name}",
        metric,
        Model(weighted(getattr(formulas, metric), "sample_weight"), RULES._replace(**choices)),
        {"y_true": "actual", "y_pred": "predicted"},
        options=_OPTIONS,
        trials=({"sample_weight": WEIGHTS},),
        needs="scikit-learn",
        python=imported("sklearn.metrics", name),
        help_page=f"help(sklearn.metrics.{name})",
        rulings=RULINGS,
    )


def _pinball(pairs: Pairs, alpha: float = 0.5) -> Value:
    if not 0 <= alpha <= 1:
        raise ValueError("alpha must lie from 0 to 1")
    return formulas.pinball(pairs, alpha)


REFERENCES = [
    _function("mean_absolute_error", "mae"),
    _function("mean_absolute_percentage_error", "mape", zeros="floor"),
    replace(_function("median_absolute_error", "mdae"), options=("multioutput", "sample_weight"), trials=()),
    _function("mean_squared_error", "mse"),
    _function("root_mean_squared_error", "rmse"),
    _function("mean_squared_log_error", "msle", log_domain="refuse"),
    _function("root_mean_squared_log_error", "rmsle", log_domain="refuse"),
    replace(
        _function("r2_score", "nse", single="nan", flat="finite", plain_sums=True),
        options=(*_OPTIONS, "force_finite"),
    ),
    replace(
        _function("mean_pinball_loss", "pinball"),
        model=Model(weighted(_pinball, "sample_weight"), RULES),
        options=("sample_weight", "alpha", "multioutput"),
        variants=each("alpha", 0.9),
        trials=(*each("alpha", 0, 0.1, 0.5, 0.9, 1), {"sample_weight": WEIGHTS, "alpha": 0.25}),
    ),
]
