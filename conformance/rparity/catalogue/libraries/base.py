"""Base R and its package stats. The formulas are in errmetrics/r/base.py."""

from typing import Any

from errmetrics.r import base
from rparity.catalogue.reference import NA_RM, NA_RM_BOTH_WAYS, Reference, each
from rparity.catalogue.rulings import R_RULES, Ruling, documented

_PROBABILITIES = (0, 0.1, 0.25, 0.3, 0.5, 0.7, 0.75, 0.99, 1)
_EVERY_TYPE = tuple({"probs": _PROBABILITIES, "type": kind} for kind in range(1, 10))
# On each side of what R refuses, and of what it takes for a whole position.
_ODD_QUANTILES = (
    {"type": 10},
    {"probs": -2.231e-14},
    {"probs": 1.5},
    {"probs": (-1e-15, 1 + 1e-15, 0.5 - 5e-16), "type": 2},
    {"probs": 0.35, "type": 2},  # Of the 2,820 sunspots this is just under 987, which R 4.5 takes for 987.
)
_RULINGS = R_RULES | {
    "missing-dropped": documented("Arguments", "na.rm"),
    "missing-refused": Ruling("documented", "Arguments", "not allowed", page="?stats::quantile"),
    "ties-to-nearest-double": documented("Warning", "to nearest even"),
}
_EXTREMES = _RULINGS | {"empty-accepted": documented("Details", "of a numeric empty set")}


def _function(name: str, **particular: Any) -> Reference:
    function = name.partition("::")[2]
    usual = {
        "parameters": {"x": "actual"},
        "options": ("na.rm",),
        "variants": NA_RM,
        "trials": NA_RM_BOTH_WAYS,
        "suite": "vectors",
        "rulings": _RULINGS,
    }
    return Reference(
        name,
        function,
        base.MODELS[function],
        needs="",
        mirror=getattr(base, function),
        help_page=f"?{name}",
        **{**usual, **particular},
    )


REFERENCES = [
    _function("base::sum", parameters={"..1": "actual"}),
    _function(
        "base::mean",
        options=("trim", "na.rm"),
        trials=(*NA_RM_BOTH_WAYS, *each("trim", 0, 0.1, 0.25, 0.5), {"trim": 0.2, "na.rm": True}),
    ),
    _function(
        "stats::sd", rulings=_RULINGS | {"empty-accepted": documented("Details", "zero-length vector")}
    ),
    _function("stats::median"),
    _function("base::min", parameters={"..1": "actual"}, rulings=_EXTREMES),
    _function("base::max", parameters={"..1": "actual"}, rulings=_EXTREMES),
    _function(
        "stats::quantile",
        options=("probs", "na.rm", "names", "type", "digits", "fuzz"),
        variants=(*NA_RM, *_EVERY_TYPE, *_ODD_QUANTILES),
        trials=(*NA_RM_BOTH_WAYS, *each("probs", 0.5, 0.9, _PROBABILITIES), *each("type", *range(1, 10))),
    ),
    _function(
        "stats::IQR",
        options=("na.rm", "type"),
        variants=(*NA_RM, {"type": 6}),
        trials=(*NA_RM_BOTH_WAYS, *each("type", *range(1, 10))),
    ),
    _function(
        "base::round",
        suite="rounding",
        parameters={"x": "actual", "digits": "digits"},
        options=(),
        variants=(),
        trials=(),
    ),
]
