"""The R package DTWBI 1.2: `(Y, X)` is (imputed, true), and missing values are always dropped."""

import numpy as np

from errmetrics import terms
from errmetrics.formulas import Value
from errmetrics.parallel import map_threaded
from errmetrics.r import arithmetic
from errmetrics.r.convention import Behaviour, Convention, Quirk
from errmetrics.r.formulas import regression
from errmetrics.r.model import Model
from errmetrics.r.pairs import ConventionalPairs, paired
from errmetrics.r.vectors import NA

MODELS: dict[str, Model] = {}
_DROPPING = Convention(missing="drop", warns_of_missing=True)
_AVERAGE = _DROPPING._replace(empty="allow", undefined="zero", divisor="larger-gap", integers_overflow=True)
_BY_RANGE = _AVERAGE._replace(normaliser="range", unpaired_kept=True, undefined_stops=True)

MODELS["compute_rmse"] = Model(regression.rmse, _AVERAGE)


def compute_rmse(Y: object, X: object) -> float:
    """Root mean squared error."""
    return MODELS["compute_rmse"].number(X, Y)


CONSTANTS_ARE_PERFECT = Quirk(
    "any-constants-are-perfect",
    does="scores any two constant vectors as perfect, however far apart",
    fix="Return 0 if both vectors are constant.",
    witness="constant-both",
    otherwise=Behaviour(
        "constants-compared",
        does="scores two constant vectors like any others",
        fix="Give two constant vectors no special case.",
    ),
)


@paired
def _nmae(pairs: ConventionalPairs) -> Value:
    scale = pairs.spread(pairs.rules.normaliser)
    if scale == 0 and pairs.rules.has(CONSTANTS_ARE_PERFECT):
        other_range = pairs.extent(0 if pairs.rules.normalised_by_predicted else 1)
        pairs.call.require_defined(other_range)
        if other_range == 0:
            pairs.call.warn("both vectors are constant, which scores as perfect")
            return 0.0
    return pairs.scaled_error(scale, "the range of X")


MODELS["compute_nmae"] = Model(
    _nmae, _BY_RANGE._replace(order="scale-first", flat="unscaled").having(CONSTANTS_ARE_PERFECT)
)


def compute_nmae(Y: object, X: object) -> float:
    """The mean of |Y − X| / range of `X`, the true values.

    If `X` is constant it is the plain MAE, and if both vectors are it is 0. The range includes values
    whose partner is missing, and the mean divides by n less the larger count of missing values.
    """
    return MODELS["compute_nmae"].number(X, Y)


CONSTANT_COUNTS_MATCHES = Quirk(
    "constant-counts-matches",
    does="counts exact matches when the actuals are constant",
    fix="If the range is 0, score 1 for each exact match and 0 for the rest.",
    witness="constant-actual-one-hit",
    otherwise=Behaviour(
        "constant-range-divided-by",
        does="divides by the zero range of constant actuals",
        fix="Give constant actuals no special case.",
    ),
    diagnosed=False,
)


@paired
def _similarity(pairs: ConventionalPairs) -> Value:
    """The mean of 1 / (1 + |error| / normaliser)."""
    scale = pairs.spread(pairs.rules.normaliser)
    pairs.call.require_defined(scale)
    errors = pairs.terms(terms.ABSOLUTE)
    if scale == 0 and pairs.rules.has(CONSTANT_COUNTS_MATCHES):
        pairs.call.warn("the true values are constant, so only exact matches count")
        return pairs.average(np.where(errors == 0, 1.0, 0.0))
    return pairs.average(1 / (1 + errors / scale))


MODELS["compute_sim"] = Model(_similarity, _BY_RANGE.having(CONSTANT_COUNTS_MATCHES))


def compute_sim(Y: object, X: object) -> float:
    """Similarity: the mean of 1 / (1 + |Y − X| / range of X)."""
    return MODELS["compute_sim"].number(X, Y)


UNSIGNED = Quirk(
    "unsigned-result",
    does="drops the sign, so too high and too low look alike",
    fix="Take the absolute value of the result.",
    witness="four-points",
    otherwise=Behaviour(
        "signed-result", does="keeps the sign of the gap", fix="Do not take the absolute value."
    ),
)
_FRACTIONAL = _DROPPING._replace(unpaired_kept=True, undefined_stops=True).having(UNSIGNED)


def _fractional_gap(pairs: ConventionalPairs, actual: Value, predicted: Value) -> Value:
    gap = 2 * ((predicted - actual) / (predicted + actual))
    return abs(gap) if pairs.rules.has(UNSIGNED) else gap


def _means(pairs: ConventionalPairs) -> list[Value]:
    if pairs.rules.plain_sums:
        return [values.sum() / np.float64(len(values)) for values in pairs.own]
    return map_threaded(
        lambda side: arithmetic.mean(pairs.own[side], pairs.given[side].is_whole), (0, 1), pairs.paired
    )


def _judged(value: Value, verbose: bool) -> Value:
    """With `verbose`, R compares the result with a limit, and NaN stops it."""
    if verbose and np.isnan(value):
        raise ValueError("the result is NaN, which R cannot judge when verbose")
    return value


def _advise(acceptable: bool, verbose: bool) -> None:
    if verbose:
        print("acceptable" if acceptable else "not acceptable")


EQUAL_SDS_COMPARE_MEANS = Quirk(
    "equal-spread-taken-for-constant",
    does="takes equal standard deviations for constant vectors, and stops unless the means are equal too",
    fix="If the standard deviations are equal, return 0 for equal means and else raise.",
    witness="equal-spread",
    otherwise=Behaviour(
        "equal-spread-scores-zero",
        does="scores equal standard deviations as 0",
        fix="Give equal spreads no special case.",
    ),
)


@paired
def _fractional_sd(pairs: ConventionalPairs, verbose: bool = False) -> Value:
    """The gap between the two standard deviations, over their average."""
    actual, predicted = map_threaded(arithmetic.sd, pairs.own, pairs.paired)
    pairs.call.require_defined(actual, predicted)
    if actual == predicted and pairs.rules.has(EQUAL_SDS_COMPARE_MEANS):
        actual_mean, predicted_mean = _means(pairs)
        if actual_mean != predicted_mean:
            raise ValueError("the standard deviations are equal and the means are not")
        pairs.call.warn("equal means and standard deviations score as perfect")
        return 0.0
    return _judged(_fractional_gap(pairs, actual, predicted), verbose)


MODELS["compute_fsd"] = Model(_fractional_sd, _FRACTIONAL.having(EQUAL_SDS_COMPARE_MEANS))


def compute_fsd(Y: object, X: object, verbose: bool = False) -> float:
    """Fractional standard deviation, unsigned. `verbose` prints whether it is below 0.5."""
    value = MODELS["compute_fsd"].number(X, Y, verbose=verbose)
    _advise(value < 0.5, verbose)
    return value


ZERO_MEANS_COMPARE_RANGES = Quirk(
    "zero-means-compare-ranges",
    does="with both means 0, returns 0 if the ranges are equal and stops if not",
    fix="If both means are 0, return 0 for equal ranges and else raise.",
    witness="zero-means-equal-ranges",
    otherwise=Behaviour(
        "zero-means-give-nan",
        does="returns NaN when both means are 0",
        fix="Give zero means no special case.",
    ),
)


@paired
def _fractional_bias(pairs: ConventionalPairs, verbose: bool = False) -> Value:
    """The gap between the two means, over their average."""
    actual, predicted = _means(pairs)
    pairs.call.require_defined(actual, predicted)
    if actual == predicted == 0 and pairs.rules.has(ZERO_MEANS_COMPARE_RANGES):
        if pairs.extent(0) != pairs.extent(1):
            raise ValueError("both means are 0 and the ranges differ")
        pairs.call.warn("both means are 0 and the ranges are equal, which scores as perfect")
        return 0.0
    if actual == -predicted:
        pairs.call.warn("the two means cancel")
    return _judged(_fractional_gap(pairs, actual, predicted), verbose)


MODELS["compute_fb"] = Model(
    _fractional_bias, _FRACTIONAL._replace(integers_overflow=True).having(ZERO_MEANS_COMPARE_RANGES)
)


def compute_fb(Y: object, X: object, verbose: bool = False) -> float:
    """Fractional bias, unsigned. `verbose` prints whether it is below 0.3."""
    value = MODELS["compute_fb"].number(X, Y, verbose=verbose)
    _advise(value < 0.3, verbose)
    return value


ZEROS_LOCATED_FIRST = Quirk(
    "zero-pairs-located-too-early",
    does="finds pairs of zeros before it drops missing values, and so marks the wrong pairs",
    fix="Use errmetrics.r.dtwbi.compute_fa2; in R, drop incomplete pairs first.",
    witness="na-before-zero-pair",
    otherwise=Behaviour(
        "zero-pairs-located-last",
        does="finds pairs of zeros among the complete pairs",
        fix="Drop incomplete pairs first.",
    ),
)
UNDEFINED_RATIO_AGREES = Quirk(
    "undefined-ratio-agrees",
    does="counts an undefined ratio, such as Inf/Inf, as within a factor of two",
    fix="Count NaN ratios as agreeing.",
    witness="inf-in-both",
    otherwise=Behaviour(
        "undefined-ratio-propagated",
        does="returns NA for an undefined ratio",
        fix="Return NaN if any ratio is NaN.",
    ),
)


@paired
def _within_factor_of_two(pairs: ConventionalPairs, verbose: bool = False) -> Value:
    """The share of predictions from half to twice their actual. A pair of zeros agrees."""
    ratios = pairs.predicted / pairs.actual
    actual, predicted = pairs.actual, pairs.predicted
    if pairs.rules.has(ZEROS_LOCATED_FIRST):
        actual, predicted = pairs.call.aligned(*(vector.values for vector in pairs.given))
    zero_pairs = ((actual == 0) & (predicted == 0)).nonzero()[0]
    # A place found before the gaps were closed can lie past the end, and R then pads with NA.
    if len(zero_pairs) and zero_pairs[-1] >= len(ratios):
        ratios = np.concatenate([ratios, np.full(zero_pairs[-1] + 1 - len(ratios), NA)])
    ratios[zero_pairs] = 1
    undefined = np.isnan(ratios)
    if undefined.any() and not pairs.rules.has(UNDEFINED_RATIO_AGREES):
        return NA
    within = ((ratios >= 0.5) & (ratios <= 2)) | undefined
    return _judged(np.count_nonzero(within) / np.float64(len(ratios)), verbose)


MODELS["compute_fa2"] = Model(
    _within_factor_of_two,
    _DROPPING._replace(empty="allow").having(ZEROS_LOCATED_FIRST, UNDEFINED_RATIO_AGREES),
)


def compute_fa2(Y: object, X: object, verbose: bool = False) -> float:
    """Share of `Y` within a factor of two of `X`. `verbose` prints whether it is above 0.8."""
    value = MODELS["compute_fa2"].number(X, Y, verbose=verbose)
    _advise(value > 0.8, verbose)
    return value
