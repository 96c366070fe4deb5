"""Average precision of ranked lists."""

import numpy as np

from errmetrics.formulas import Value
from errmetrics.r import arithmetic
from errmetrics.r.formulas import labels
from errmetrics.r.model import Call
from errmetrics.r.vectors import RVector, list_of


def average_precision(call: Call, actual: RVector, predicted: RVector, k: float) -> Value:
    """The precision at each first hit among the top `k`, over the number of relevant items."""
    if not min(k, len(predicted.values)) > 0:
        if call.rules.empty_ranking_stops:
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
    return score / (min(len(actual.values), k) if call.rules.relevant_capped_at_k else len(actual.values))


def mean_average_precision(call: Call, actual: RVector, predicted: RVector, k: float) -> Value:
    def queries(vector: RVector) -> RVector:
        if vector.type == "list":
            return vector
        call.warn("a list of vectors was expected; this one vector is taken as such a list")
        return list_of([vector])

    pairs = zip(*call.aligned(queries(actual).values, queries(predicted).values), strict=True)
    return arithmetic.mean(np.array([average_precision(call, *pair, k) for pair in pairs]))
