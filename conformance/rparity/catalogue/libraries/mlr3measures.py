"""The R package mlr3measures, which refuses anything but finite numbers."""

from typing import Any

from errmetrics import formulas
from errmetrics.r.convention import Convention
from errmetrics.r.model import Model
from errmetrics.r.weighted import weighted
from rparity.catalogue.reference import WEIGHTS, Reference
from rparity.catalogue.rulings import R_RULES, Ruling, convention, documented, excluded, undocumented

_RULES = Convention(infinite="refuse", logical="refuse", missing="refuse", integers_overflow=True)
_THRESHOLD = "The threshold of 1.5e-8 is not stated."
_RULINGS = R_RULES | {
    "infinite-refused": convention("Arguments"),
    "missing-refused": convention("Arguments"),
    "logical-refused": excluded("Arguments", "numeric()"),
    "negated": documented("Details", "r - t"),
    "near-zeros-give-nan": Ruling("undocumented", "Details", "This measure is undefined if any", _THRESHOLD),
    "near-constant-gives-nan": Ruling("undocumented", "Details", "undefined for constant t", _THRESHOLD),
    "single-refused": undocumented("Details", "One value is constant, for which na_value is promised."),
    "undefined-summary-stops": undocumented("Details"),
}


def _function(name: str, metric: str, options: tuple[str, ...], **choices: Any) -> Reference:
    formula = weighted(getattr(formulas, metric), "sample_weights", as_shares=True)
    return Reference(
        f"mlr3measures::{name}",
        metric,
        Model(formula, _RULES._replace(**choices)),
        {"truth": "actual", "response": "predicted"},
        options=options,
        trials=({"sample_weights": WEIGHTS},) if "sample_weights" in options else (),
        help_page=f"?mlr3measures::{name}",
        rulings=_RULINGS,
    )


REFERENCES = [
    _function("mae", "mae", ("sample_weights",)),
    _function("mape", "mape", ("sample_weights", "na_value"), zeros="nan-if-tiny"),
    _function("smape", "smape", ("sample_weights", "na_value"), zeros="nan-if-tiny", undefined_stops=True),
    _function("rmse", "rmse", ("sample_weights",)),
    _function("bias", "bias", ("sample_weights",), negated=True),
    _function("rsq", "nse", ("na_value",), single="refuse", flat="nan-if-tiny"),
]
