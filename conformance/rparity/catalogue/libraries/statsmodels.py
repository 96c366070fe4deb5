"""statsmodels' measures of error, which leave everything to NumPy."""

from errmetrics.r.convention import Convention
from errmetrics.r.formulas import regression
from errmetrics.r.model import Model
from rparity.catalogue.libraries.imported import imported
from rparity.catalogue.reference import Reference
from rparity.catalogue.rulings import Ruling, documented

_MODULE = "statsmodels.tools.eval_measures"
_RULINGS = {
    "lengths-broadcast": documented("Notes", "broadcast"),
    "empty-accepted": Ruling("language rule", "Notes", "The sum of an empty array", page="help(numpy.sum)"),
}


def _function(name: str, metric: str) -> Reference:
    return Reference(
        f"statsmodels::{name}",
        metric,
        Model(getattr(regression, metric), Convention(lengths="broadcast", empty="allow")),
        {"x1": "actual", "x2": "predicted"},
        options=("axis",),
        python=imported(_MODULE, name),
        help_page=f"help({_MODULE}.{name})",
        rulings=_RULINGS,
    )


REFERENCES = [
    _function("meanabs", "mae"),
    _function("medianabs", "mdae"),
    _function("mse", "mse"),
    _function("rmse", "rmse"),
    _function("bias", "bias"),
]
