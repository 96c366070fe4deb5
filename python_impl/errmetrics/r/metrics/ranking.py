"""Metrics' average precision of ranked lists."""

import numpy as np

from errmetrics.formulas import Value
from errmetrics.r import arithmetic
from errmetrics.r.convention import Behaviour, Convention, Quirk
from errmetrics.r.formulas import labels
from errmetrics.r.model import Call, Model
from errmetrics.r.vectors import RVector, as_list, list_of

MODELS: dict[str, Model] = {}

RELEVANT_CAPPED_AT_K = Quirk(
    "relevant-capped-at-k",
    does="divides by k where more than k items are relevant",
    fix="Divide by min(len(actual), k).",
    witness="more-relevant-than-k",
    otherwise=Behaviour(
        "relevant-all-counted", does="divides by the number of relevant items", fix="Divide by len(actual)."
    ),
)
EMPTY_RANKING_STOPS = Quirk(
    "empty-ranking-stops",
    does="stops when there is no prediction to rank",
    fix="Raise an error if k or the ranking's length is 0.",
    witness="no-predictions",
    otherwise=Behaviour(
        "empty-ranking-scores-zero", does="scores an empty ranking as 0", fix="Return 0 for an empty ranking."
    ),
)
_RANKING = Convention(lengths="index", empty="allow").having(RELEVANT_CAPPED_AT_K, EMPTY_RANKING_STOPS)


def average_precision(call: Call, actual: RVector, predicted: RVector, k: float) -> Value:
    """The precision at each first hit among the top `k`, over the number of relevant items."""
    if not min(k, len(predicted.values)) > 0:
        if call.rules.has(EMPTY_RANKING_STOPS):
            raise ValueError("there is no prediction to rank")
        return 0.0
    top = RVector(predicted.values[: max(int(min(k, len(predicted.values))), 1)], predicted.type)
    relevant, ranked = labels.keys(labels.distinct(actual, among=top), top)
    unfound = set(relevant)
    hits, score = 0, np.float64(0)
    for rank, label in enumerate(ranked, start=1):
        if label in unfound:
            unfound.remove(label)
            hits += 1
            score += hits / rank
    if call.rules.has(RELEVANT_CAPPED_AT_K):
        return score / min(len(actual.values), k)
    return score / len(actual.values)


MODELS["apk"] = Model(average_precision, _RANKING)


def apk(k: float, actual: object, predicted: object) -> float:
    """Average precision of the first `k` predictions."""
    return MODELS["apk"].number(actual, predicted, k=k)


def mean_average_precision(call: Call, actual: RVector, predicted: RVector, k: float) -> Value:
    def queries(vector: RVector) -> RVector:
        if vector.type == "list":
            return vector
        call.warn("a list of vectors was expected; this one vector is taken as such a list")
        return list_of([vector])

    pairs = zip(*call.aligned(queries(actual).values, queries(predicted).values), strict=True)
    return arithmetic.mean(np.array([average_precision(call, *pair, k) for pair in pairs]))


MODELS["mapk"] = Model(mean_average_precision, _RANKING._replace(lengths="truncate-predicted", empty="zero"))


def mapk(k: float, actual: object, predicted: object) -> float:
    """Mean of `apk` over two lists of lists."""
    return MODELS["mapk"].number(as_list(actual, "actual"), as_list(predicted, "predicted"), k=k)
