"""The functions that errmetrics.r mirrors: Metrics, ie2misc, DTWBI and base R."""

from collections.abc import Iterator
from types import ModuleType
from typing import Any

from errmetrics import r
from rparity.catalogue.reference import ACTUAL_FIRST, NA_RM, Reference

_PROBABILITIES = (0, 0.1, 0.25, 0.3, 0.5, 0.7, 0.75, 0.99, 1)
# On each side of what R refuses, and of what it takes for a whole position.
_ODD_QUANTILES = (
    {"type": 10},
    {"probs": -2.231e-14},
    {"probs": 1.5},
    {"probs": (-1e-15, 1 + 1e-15, 0.5 - 5e-16), "type": 2},
)

# What differs from: takes (actual, predicted) from the suite "pairs", and has no options.
_METRICS: dict[str, dict[str, Any]] = {
    "mase": {"variants": ({"step_size": 2}, {"step_size": 0})},
    **{name: {"suite": "scores"} for name in ("auc", "ll", "logLoss")},
    **{name: {"suite": "labels"} for name in ("accuracy", "ce", "f1", "precision", "recall")},
    "fbeta_score": {"suite": "labels", "variants": ({"beta": 3},)},
    "apk": {"suite": "ranking", "parameters": {"k": "k", **ACTUAL_FIRST}},
    "mapk": {"suite": "rankings", "parameters": {"k": "k", **ACTUAL_FIRST}},
    "ScoreQuadraticWeightedKappa": {
        "suite": "ratings",
        "parameters": {"rater.a": "actual", "rater.b": "predicted"},
        "variants": ({"min.rating": 1, "max.rating": 5}, {"max.rating": 3}),
    },
    "MeanQuadraticWeightedKappa": {
        "suite": "kappas",
        "parameters": {"kappas": "actual", "weights": "weights"},
    },
}
_IE2MISC: dict[str, dict[str, Any]] = {
    "vnse": {"metric": "nse"},
    "madstat": {"suite": "vectors", "parameters": {"observed": "actual"}},
}
_BASE: dict[str, dict[str, Any]] = {
    **{name: {"parameters": {"..1": "actual"}} for name in ("sum", "min", "max")},
    "quantile": {
        "variants": (
            *NA_RM,
            *({"probs": _PROBABILITIES, "type": kind} for kind in range(1, 10)),
            *_ODD_QUANTILES,
        )
    },
    "IQR": {"variants": (*NA_RM, {"type": 6})},
    "round": {"suite": "rounding", "parameters": {"x": "actual", "digits": "digits"}, "variants": ()},
}
_IN_STATS = ("sd", "median", "quantile", "IQR")


def _mirrored(
    label: str, module: ModuleType, particular: dict[str, Any], **usual: Any
) -> Iterator[Reference]:
    for name, model in module.MODELS.items():
        package = "stats" if module is r.base and name in _IN_STATS else label
        fields = {"metric": name.removeprefix("compute_"), **usual, **particular.get(name, {})}
        r_name = name.replace("compute_", "compute.")
        yield Reference(f"{package}::{r_name}", model=model, mirror=getattr(module, name), **fields)


_PREDICTED_FIRST = {"predicted": "predicted", "observed": "actual"}

REFERENCES = [
    *_mirrored("Metrics", r.metrics, _METRICS, parameters=ACTUAL_FIRST),
    *_mirrored("ie2misc", r.ie2misc, _IE2MISC, parameters=_PREDICTED_FIRST, variants=NA_RM),
    *_mirrored("ie2misc@0.8.6", r.ie2misc_0_8_6, _IE2MISC, parameters=_PREDICTED_FIRST, variants=NA_RM),
    *_mirrored("DTWBI", r.dtwbi, {}, parameters={"Y": "predicted", "X": "actual"}),
    *_mirrored("base", r.base, _BASE, parameters={"x": "actual"}, variants=NA_RM, suite="vectors", needs=""),
]
