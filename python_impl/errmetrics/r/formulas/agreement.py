"""Indices of agreement, from hydrology (ie2misc) and from imputation (DTWBI)."""

import numpy as np

from errmetrics import formulas, terms
from errmetrics.formulas import Value
from errmetrics.parallel import map_threaded
from errmetrics.r import arithmetic
from errmetrics.r.model import Call
from errmetrics.r.pairs import ConventionalPairs, paired
from errmetrics.r.vectors import NA, RVector


def mean_absolute_deviation(call: Call, vector: RVector) -> Value:
    values = RVector(call.present(vector), vector.type)
    return formulas.mae(ConventionalPairs(call, values, values).against_mean())


@paired
def refined_agreement(pairs: ConventionalPairs) -> Value:
    """Willmott's refined index of agreement, from −1 to 1."""
    if pairs.rules.missing == "propagate" and any(vector.gaps().any() for vector in pairs.given):
        return NA
    error, allowance = pairs.total(terms.ABSOLUTE), 2 * pairs.against_mean().total(terms.ABSOLUTE)
    pairs.call.require_defined(error, allowance)
    return allowance / error - 1 if error > allowance else 1 - error / allowance


@paired
def similarity(pairs: ConventionalPairs) -> Value:
    """The mean of 1 / (1 + |error| / normaliser)."""
    scale = pairs.spread(pairs.rules.normaliser)
    pairs.call.require_defined(scale)
    errors = pairs.terms(terms.ABSOLUTE)
    if scale == 0 and pairs.rules.flat == "matches":
        pairs.call.warn("the true values are constant, so only exact matches count")
        return pairs.average(np.where(errors == 0, 1.0, 0.0))
    return pairs.average(1 / (1 + errors / scale))


def _fractional_gap(pairs: ConventionalPairs, actual: Value, predicted: Value) -> Value:
    gap = 2 * ((predicted - actual) / (predicted + actual))
    return abs(gap) if pairs.rules.unsigned else gap


def _means(pairs: ConventionalPairs) -> list[Value]:
    if pairs.rules.plain_sums:
        return [values.sum() / np.float64(len(values)) for values in pairs.own]
    return map_threaded(
        lambda side: arithmetic.mean(pairs.own[side], pairs.given[side].is_whole), (0, 1), pairs.paired
    )


@paired
def fractional_bias(pairs: ConventionalPairs) -> Value:
    """The gap between the two means, over their average."""
    actual, predicted = _means(pairs)
    pairs.call.require_defined(actual, predicted)
    if actual == predicted == 0 and pairs.rules.zero_means_compare_ranges:
        if pairs.extent(0) != pairs.extent(1):
            raise ValueError("both means are 0 and the ranges differ")
        pairs.call.warn("both means are 0 and the ranges are equal, which scores as perfect")
        return 0.0
    if actual == -predicted:
        pairs.call.warn("the two means cancel")
    return _fractional_gap(pairs, actual, predicted)


@paired
def fractional_sd(pairs: ConventionalPairs) -> Value:
    """The gap between the two standard deviations, over their average."""
    actual, predicted = map_threaded(arithmetic.sd, pairs.own, pairs.paired)
    pairs.call.require_defined(actual, predicted)
    if actual == predicted and pairs.rules.equal_sds_compare_means:
        actual_mean, predicted_mean = _means(pairs)
        if actual_mean != predicted_mean:
            raise ValueError("the standard deviations are equal and the means are not")
        pairs.call.warn("equal means and standard deviations score as perfect")
        return 0.0
    return _fractional_gap(pairs, actual, predicted)


@paired
def within_factor_of_two(pairs: ConventionalPairs) -> Value:
    """The share of predictions from half to twice their actual. A pair of zeros agrees."""
    ratios = pairs.predicted / pairs.actual
    actual, predicted = pairs.actual, pairs.predicted
    if pairs.rules.zeros_located_first:
        actual, predicted = pairs.call.aligned(*(vector.values for vector in pairs.given))
    zero_pairs = ((actual == 0) & (predicted == 0)).nonzero()[0]
    # A place found before the gaps were closed can lie past the end, and R then pads with NA.
    if len(zero_pairs) and zero_pairs[-1] >= len(ratios):
        ratios = np.concatenate([ratios, np.full(zero_pairs[-1] + 1 - len(ratios), NA)])
    ratios[zero_pairs] = 1
    undefined = np.isnan(ratios)
    if undefined.any() and not pairs.rules.undefined_ratio_agrees:
        return NA
    return np.count_nonzero(((ratios >= 0.5) & (ratios <= 2)) | undefined) / np.float64(len(ratios))
