"""The R package MLmetrics: the predictions come first, and nothing is checked."""

from errmetrics.r.formulas import regression
from errmetrics.r.model import Model
from rparity.catalogue.reference import Reference
from rparity.catalogue.rulings import R_OPERATORS, R_RULES, documented

_RULINGS = R_RULES | {"predicted-first": documented("Usage", "(y_pred, y_true)")}


def _function(name: str, metric: str) -> Reference:
    return Reference(
        f"MLmetrics::{name}",
        metric,
        Model(getattr(regression, metric), R_OPERATORS),
        {"y_pred": "predicted", "y_true": "actual"},
        help_page=f"?MLmetrics::{name}",
        rulings=_RULINGS,
    )


REFERENCES = [
    _function("MAE", "mae"),
    _function("MAPE", "mape"),
    _function("RMSE", "rmse"),
    _function("R2_Score", "nse"),
]
