"""The R package Metrics. Its formulas are in errmetrics/r/metrics/."""

from typing import Any

from errmetrics.r import metrics
from rparity.catalogue.reference import ACTUAL_FIRST, Reference, each
from rparity.catalogue.rulings import R_RULES, Ruling, defect, documented, excluded, undocumented


def _function(name: str, rulings: dict[str, Ruling] | None = None, **fields: Any) -> Reference:
    return Reference(
        f"Metrics::{name}",
        name,
        metrics.MODELS[name],
        mirror=getattr(metrics, name),
        help_page=f"?Metrics::{name}",
        rulings=R_RULES | (rulings or {}),
        **{"parameters": ACTUAL_FIRST, **fields},
    )


_PLAIN = "ae ape bias mae mape mdae mse percent_bias rae rmse rrse rse se smape sse".split()
_LOGS = {"log-of-1-plus-x": documented("Details", "adds one to both")}
_UNPAIRED = excluded("Arguments", "the corresponding element", "Unequal lengths leave some without one.")
_NOT_BINARY = excluded("Arguments", "binary numeric vector")
_LOSSES = {
    "equal-means-no-loss": _NOT_BINARY,
    "undefined-loss-infinite": excluded("Arguments", "the values correspond to the probabilities"),
}
_HITS = {"lengths-unchecked": _UNPAIRED, "labels-averaged": _NOT_BINARY}
_RANKING = {
    "relevant-capped-at-k": Ruling(
        "upstream defect",
        "Details",
        "divided by the number of relevant documents",
        "The cap is a common definition, but not the one that the help page gives.",
        page="?Metrics::apk",
    ),
    "empty-accepted": Ruling("documented", "Details", "will return NaN if", page="?Metrics::apk"),
    "empty-ranking-stops": defect("Arguments", note="A search that retrieves nothing is not excluded."),
}
_K_FIRST = {"k": "k", **ACTUAL_FIRST}

REFERENCES = [
    *(_function(name) for name in _PLAIN),
    *(_function(name, _LOGS) for name in ("sle", "msle", "rmsle")),
    _function(
        "mase",
        {"ratio-of-totals": _UNPAIRED, "short-series-missing": undocumented("Arguments")},
        options=("step_size",),
        variants=each("step_size", 2, 0),
        trials=each("step_size", 1, 2, 3, 4, 12),
    ),
    _function("ce", suite="labels"),
    _function("accuracy", suite="labels"),
    _function("ll", _LOSSES, suite="scores"),
    _function("logLoss", _LOSSES, suite="scores"),
    _function(
        "auc",
        {
            "lengths-unchecked": _UNPAIRED,
            "missing-score-ranks-highest": defect(
                "Details", "has a higher predicted value", "A missing score is not higher than another."
            ),
        },
        suite="scores",
    ),
    _function("precision", _HITS, suite="labels"),
    _function("recall", _HITS, suite="labels"),
    _function(
        "fbeta_score",
        _HITS,
        suite="labels",
        options=("beta",),
        variants=each("beta", 3),
        trials=each("beta", 0, 0.5, 1, 2, 3),
    ),
    _function(
        "f1",
        {
            "f1-of-sets": documented("Description", "in the context of information retrieval"),
            "empty-accepted": documented("Details", "zero predicted documents"),
        },
        suite="labels",
    ),
    _function("apk", _RANKING, suite="ranking", parameters=_K_FIRST),
    _function(
        "mapk",
        _RANKING | {"extra-predictions-ignored": _UNPAIRED, "empty-gives-zero": undocumented("Details")},
        suite="rankings",
        parameters=_K_FIRST,
    ),
    _function(
        "ScoreQuadraticWeightedKappa",
        {
            "lengths-multiples-recycled": Ruling(
                "language rule", "Details", "recycled", page="?base::data.frame"
            ),
            "off-scale-ratings-dropped": excluded("Arguments", "An integer vector"),
        },
        suite="ratings",
        parameters={"rater.a": "actual", "rater.b": "predicted"},
        options=("min.rating", "max.rating"),
        variants=({"min.rating": 1, "max.rating": 5}, {"max.rating": 3}),
        trials=({"min.rating": 1, "max.rating": 5}, {"min.rating": 0}, {"max.rating": 10}),
    ),
    _function(
        "MeanQuadraticWeightedKappa",
        {"kappas-clamped": undocumented("Description")},
        suite="kappas",
        parameters={"kappas": "actual", "weights": "weights"},
    ),
]
