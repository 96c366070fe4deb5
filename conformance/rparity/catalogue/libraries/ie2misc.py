"""The R package ie2misc, today's and 0.8.6, whose help pages say the same of what is classed here.

The formulas are in errmetrics/r/_ie2misc.py, and each version's conventions beside it.
"""

from types import ModuleType

from errmetrics import r
from rparity.catalogue.reference import NA_RM, NA_RM_BOTH_WAYS, Reference
from rparity.catalogue.rulings import R_RULES, convention, defect, documented, excluded, undocumented

_PAIRWISE = defect("Details", note="The formula sets each prediction against its own observation.")

RULINGS = R_RULES | {
    "predicted-first": documented("Arguments", "(1st parameter)"),
    "percent": documented("Details", note="The formula has the factor of 100."),
    "sum-taken-first": documented("Details", note="The formula is 1/n times the sum."),
    "missing-dropped": documented("Arguments", "whether the missing values should be removed"),
    "missing-refused": defect("Value", "any NA values will be kept"),
    "na-rm-ignored": defect("Arguments", "whether the missing values should be removed"),
    "missing-dropped-separately": _PAIRWISE,
    "divisor-length-of-predicted": defect("Details", "the number of observations"),
    "square-misplaced": defect("Details", note="The formula squares each deviation from the mean."),
    "unpaired-values-kept": undocumented("Arguments"),
    "undefined-terms-zero": undocumented("Arguments", "na.rm is said to remove missing values only."),
    "undefined-summary-stops": undocumented("Value"),
    "single-refused": undocumented("Arguments"),
    "all-zero-refused": undocumented("Arguments"),
    "infinite-refused": convention("Arguments"),
    "logical-refused": excluded("Arguments", "numeric vector"),
}
MAPE_RULINGS = RULINGS | {"all-zero-refused": excluded("Details", "values are positive")}


def _function(label: str, version: ModuleType, name: str) -> Reference:
    alone = name == "madstat"
    return Reference(
        f"{label}::{name}",
        "nse" if name == "vnse" else name,
        version.MODELS[name],
        {"observed": "actual"} if alone else {"predicted": "predicted", "observed": "actual"},
        options=("na.rm",),
        variants=NA_RM,
        trials=NA_RM_BOTH_WAYS,
        suite="vectors" if alone else "pairs",
        mirror=getattr(version, name),
        help_page=f"?ie2misc::{name}",
        rulings=MAPE_RULINGS if name == "mape" else RULINGS,
    )


REFERENCES = [
    _function(label, version, name)
    for label, version in (("ie2misc", r.ie2misc), ("ie2misc@0.8.6", r.ie2misc_0_8_6))
    for name in version.MODELS
]
