"""Error metrics by the textbook. For R's own answers, quirks included, see `errmetrics.r`.

Every metric takes `(actual, predicted)` as lists, arrays, (n, 1) columns, masked arrays, or columns of
pandas, Polars or Arrow. It pairs them by position, computes in float64 and returns a float. NaN, None,
`pd.NA`, nulls, masked entries and R's integer NA are missing:
`missing="propagate"` gives nan, `"drop"` removes whole pairs and `"raise"` refuses them.
`weights` are finite and not negative; a pair of weight 0 is left out.

Empty input, unequal lengths, text, and Series with the same labels in another order raise ValueError.
A zero denominator gives inf or nan and an `UndefinedMetricWarning`, never an epsilon.
"""

from importlib import import_module
from types import ModuleType

from errmetrics.evaluation import UndefinedMetricWarning
from errmetrics.scoring import score
from errmetrics.textbook import (
    bias,
    kge,
    mae,
    mape,
    mase,
    mdae,
    mse,
    msle,
    nmae,
    nrmse,
    nse,
    pbias,
    pinball,
    r2,
    r2_correlation,
    rmse,
    rmsle,
    rmsse,
    smape,
    wape,
)

__all__ = [
    "UndefinedMetricWarning",
    "bias",
    "kge",
    "mae",
    "mape",
    "mase",
    "mdae",
    "mse",
    "msle",
    "nmae",
    "nrmse",
    "nse",
    "pbias",
    "pinball",
    "r2",
    "r2_correlation",
    "rmse",
    "rmsle",
    "rmsse",
    "score",
    "smape",
    "wape",
]


def __getattr__(name: str) -> ModuleType:
    """Load `errmetrics.r` on first use, so that importing errmetrics stays quick."""
    if name == "r":
        return import_module("errmetrics.r")
    raise AttributeError(f"module 'errmetrics' has no attribute {name!r}")
