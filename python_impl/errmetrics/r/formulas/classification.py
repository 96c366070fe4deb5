"""Scores of classifiers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from errmetrics.formulas import Value
from errmetrics.inputs import Floats
from errmetrics.r import arithmetic
from errmetrics.r.formulas import labels
from errmetrics.r.model import Call
from errmetrics.r.vectors import NA, RVector, is_na


def error_rate(call: Call, actual: RVector, predicted: RVector) -> Value:
    same, unknown = labels.equal(call, actual, predicted)
    if call.rules.missing == "drop":
        same = same[~unknown]
    elif unknown.any():
        return NA
    return np.float64(np.count_nonzero(~same) / arithmetic.Extended(len(same)))


def accuracy(call: Call, actual: RVector, predicted: RVector) -> Value:
    return 1 - error_rate(call, actual, predicted)


def log_losses(call: Call, actual: RVector, predicted: RVector) -> Floats:
    if ((predicted.numbers() < 0) | (predicted.numbers() > 1)).any():
        call.warn("the logarithm of a negative number is NaN")
    truth, chance = call.aligned(actual.numbers(), predicted.numbers())
    losses: Floats = -(truth * np.log(chance) + (1 - truth) * np.log(1 - chance))
    if call.rules.equal_is_lossless:
        losses[truth == chance] = 0
    if call.rules.undefined_loss_is_infinite:
        places = np.isnan(losses).nonzero()[0]
        first, second = truth[places], np.log(1 - chance[places])
        # Where NA meets NaN the first operand survives, and R's recycling loop swaps the operands.
        if len(predicted.values) not in (1, len(actual.values)):
            first, second = second, first
        losses[places] = np.where(is_na(np.where(np.isnan(first), first, second)), NA, np.inf)
    return losses


def mean_log_loss(call: Call, actual: RVector, predicted: RVector) -> Value:
    return arithmetic.close_mean(log_losses(call, actual, predicted))


def _where_one(values: NDArray[Any], selector: RVector) -> Floats:
    """Return R's `values[selector == 1]`: a short selector is recycled, and NA or overhang selects NA."""
    chosen, unknown = labels.is_one(selector), selector.gaps()
    if not len(chosen):
        return np.empty(0)
    if unknown.any() or chosen[len(values) :].any():
        return np.array([NA])
    return values.compress(np.resize(chosen, len(values))).astype(np.float64)


def _share_of_ones(call: Call, vector: RVector, selector: RVector) -> Value:
    if not call.rules.labels_averaged:
        return arithmetic.close_mean(_where_one(np.where(vector.gaps(), NA, labels.is_one(vector)), selector))
    if not vector.is_numeric:
        call.warn("text has no mean")
        return np.float64(NA)
    return arithmetic.close_mean(_where_one(vector.values, selector), vector.is_whole)


def precision(call: Call, actual: RVector, predicted: RVector) -> Value:
    return _share_of_ones(call, actual, predicted)


def recall(call: Call, actual: RVector, predicted: RVector) -> Value:
    return _share_of_ones(call, predicted, actual)


def _harmonic(precise: Value, recalled: Value, beta: float) -> Value:
    weight = beta * beta
    return (1 + weight) * precise * recalled / (weight * precise + recalled)


def f_beta(call: Call, actual: RVector, predicted: RVector, beta: float = 1) -> Value:
    return _harmonic(precision(call, actual, predicted), recall(call, actual, predicted), beta)


def f1(call: Call, actual: RVector, predicted: RVector) -> Value:
    if not call.rules.f1_of_sets:
        return f_beta(call, actual, predicted)
    relevant, retrieved = map(set, labels.keys(labels.distinct(actual), labels.distinct(predicted)))
    shared = len(relevant & retrieved)
    return _harmonic(shared / len(retrieved), shared / len(relevant), 1) if shared else 0.0


def _ranks(vector: RVector) -> Floats:
    """Return ranks from 1, averaged over ties, with missing values last in their order."""
    gaps = vector.gaps()
    _, places, counts = np.unique(vector.values[~gaps], return_inverse=True, return_counts=True)
    ranks = np.empty(len(gaps))
    ranks[~gaps] = (counts.cumsum() - (counts - 1) / 2)[places]
    ranks[gaps] = np.arange(len(places), len(gaps)) + 1
    return ranks


def area_under_curve(call: Call, actual: RVector, predicted: RVector) -> Value:
    """The Mann–Whitney statistic, over the number of positive–negative pairs."""
    if len(actual.values) != len(predicted.values):
        call.warn("the lengths differ")
    if predicted.gaps().any() and not call.rules.missing_ranked_last:
        return NA
    positives = np.float64(np.count_nonzero(labels.is_one(actual)))
    wins = _where_one(_ranks(predicted), actual).sum() - positives * (positives + 1) / 2
    return wins / (positives * (len(actual.values) - positives))
