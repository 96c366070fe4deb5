"""Metrics' scores of classifiers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from errmetrics.formulas import Value
from errmetrics.inputs import Floats
from errmetrics.r import arithmetic
from errmetrics.r.convention import Behaviour, Convention, Quirk
from errmetrics.r.formulas import labels
from errmetrics.r.model import Call, Model
from errmetrics.r.vectors import NA, RVector, is_na

MODELS: dict[str, Model] = {}
_RECYCLING = Convention(lengths="recycle", empty="allow")
_INDEXING = Convention(lengths="index", empty="allow")


def _error_rate(call: Call, actual: RVector, predicted: RVector) -> Value:
    same, unknown = labels.equal(call, actual, predicted)
    if call.rules.missing == "drop":
        same = same[~unknown]
    elif unknown.any():
        return NA
    return np.float64(np.count_nonzero(~same) / arithmetic.Extended(len(same)))


def _accuracy(call: Call, actual: RVector, predicted: RVector) -> Value:
    return 1 - _error_rate(call, actual, predicted)


MODELS["ce"] = Model(_error_rate, _RECYCLING)


def ce(actual: object, predicted: object) -> float:
    """Share of labels that differ."""
    return MODELS["ce"].number(actual, predicted)


MODELS["accuracy"] = Model(_accuracy, _RECYCLING)


def accuracy(actual: object, predicted: object) -> float:
    """Share of labels that agree."""
    return MODELS["accuracy"].number(actual, predicted)


EQUAL_IS_LOSSLESS = Quirk(
    "equal-means-no-loss",
    does="gives a loss of 0 wherever the prediction equals the label, even at 0.5",
    fix="Set the loss to 0 where the two are equal.",
    witness="soft-label",
    otherwise=Behaviour(
        "loss-by-formula",
        does="applies the formula where the prediction equals the label",
        fix="Give equal values no special case.",
    ),
)
UNDEFINED_LOSS_IS_INFINITE = Quirk(
    "undefined-loss-infinite",
    does="turns a NaN loss into Inf, though NA stays NA",
    fix="Replace NaN losses by inf, except for missing input.",
    witness="above-one",
    otherwise=Behaviour(
        "undefined-loss-nan", does="leaves an undefined loss as NaN", fix="Let NaN losses through."
    ),
)
_LOSSES = _RECYCLING.having(EQUAL_IS_LOSSLESS, UNDEFINED_LOSS_IS_INFINITE)


def _log_losses(call: Call, actual: RVector, predicted: RVector) -> Floats:
    if ((predicted.numbers() < 0) | (predicted.numbers() > 1)).any():
        call.warn("the logarithm of a negative number is NaN")
    truth, chance = call.aligned(actual.numbers(), predicted.numbers())
    losses: Floats = -(truth * np.log(chance) + (1 - truth) * np.log(1 - chance))
    if call.rules.has(EQUAL_IS_LOSSLESS):
        losses[truth == chance] = 0
    if call.rules.has(UNDEFINED_LOSS_IS_INFINITE):
        places = np.isnan(losses).nonzero()[0]
        first, second = truth[places], np.log(1 - chance[places])
        # Where NA meets NaN the first operand survives, and R's recycling loop swaps the operands.
        if len(predicted.values) not in (1, len(actual.values)):
            first, second = second, first
        losses[places] = np.where(is_na(np.where(np.isnan(first), first, second)), NA, np.inf)
    return losses


def _mean_log_loss(call: Call, actual: RVector, predicted: RVector) -> Value:
    return arithmetic.close_mean(_log_losses(call, actual, predicted))


MODELS["ll"] = Model(_log_losses, _LOSSES)


def ll(actual: object, predicted: object) -> Floats:
    """Log loss of each pair; 0 wherever the two are equal."""
    return MODELS["ll"].vector(actual, predicted)


MODELS["logLoss"] = Model(_mean_log_loss, _LOSSES)


def logLoss(actual: object, predicted: object) -> float:
    """Mean of `ll`."""
    return MODELS["logLoss"].number(actual, predicted)


LABELS_AVERAGED = Quirk(
    "labels-averaged",
    does="averages the labels themselves, which is right only for 0 and 1",
    fix="Take the mean of the labels, not the share that equal 1.",
    witness="three-classes",
    otherwise=Behaviour(
        "labels-compared", does="takes the share of labels that equal 1", fix="Compare each label with 1."
    ),
)
_HITS = _INDEXING.having(LABELS_AVERAGED)


def _where_one(values: NDArray[Any], selector: RVector) -> Floats:
    """Return R's `values[selector == 1]`: a short selector is recycled, and NA or overhang selects NA."""
    chosen, unknown = labels.is_one(selector), selector.gaps()
    if not len(chosen):
        return np.empty(0)
    if unknown.any() or chosen[len(values) :].any():
        return np.array([NA])
    return values.compress(np.resize(chosen, len(values))).astype(np.float64)


def _share_of_ones(call: Call, vector: RVector, selector: RVector) -> Value:
    if not call.rules.has(LABELS_AVERAGED):
        return arithmetic.close_mean(_where_one(np.where(vector.gaps(), NA, labels.is_one(vector)), selector))
    if not vector.is_numeric:
        call.warn("text has no mean")
        return np.float64(NA)
    return arithmetic.close_mean(_where_one(vector.values, selector), vector.is_whole)


def _precision(call: Call, actual: RVector, predicted: RVector) -> Value:
    return _share_of_ones(call, actual, predicted)


MODELS["precision"] = Model(_precision, _HITS)


def precision(actual: object, predicted: object) -> float:
    """Mean of `actual` where `predicted` is 1."""
    return MODELS["precision"].number(actual, predicted)


def _recall(call: Call, actual: RVector, predicted: RVector) -> Value:
    return _share_of_ones(call, predicted, actual)


MODELS["recall"] = Model(_recall, _HITS)


def recall(actual: object, predicted: object) -> float:
    """Mean of `predicted` where `actual` is 1."""
    return MODELS["recall"].number(actual, predicted)


def _harmonic(precise: Value, recalled: Value, beta: float) -> Value:
    weight = beta * beta
    return (1 + weight) * precise * recalled / (weight * precise + recalled)


def _f_beta(call: Call, actual: RVector, predicted: RVector, beta: float = 1) -> Value:
    return _harmonic(_precision(call, actual, predicted), _recall(call, actual, predicted), beta)


MODELS["fbeta_score"] = Model(_f_beta, _HITS)


def fbeta_score(actual: object, predicted: object, beta: float = 1) -> float:
    """Weighted harmonic mean of `precision` and `recall`."""
    return MODELS["fbeta_score"].number(actual, predicted, beta=beta)


F1_OF_SETS = Quirk(
    "f1-of-sets",
    does="scores the overlap of the two sets of labels, not a classifier",
    fix="Compare set(actual) with set(predicted); in R, fbeta_score is the classifier's F1.",
    witness="binary-all-wrong",
    otherwise=Behaviour(
        "f1-of-classifier",
        does="scores a binary classifier",
        fix="Take the harmonic mean of precision and recall.",
    ),
)


def _f1(call: Call, actual: RVector, predicted: RVector) -> Value:
    if not call.rules.has(F1_OF_SETS):
        return _f_beta(call, actual, predicted)
    relevant, retrieved = map(set, labels.keys(labels.distinct(actual), labels.distinct(predicted)))
    shared = len(relevant & retrieved)
    return _harmonic(shared / len(retrieved), shared / len(relevant), 1) if shared else 0.0


MODELS["f1"] = Model(_f1, _INDEXING.having(F1_OF_SETS))


def f1(actual: object, predicted: object) -> float:
    """Overlap of the two sets of labels. For a classifier's F1, use `fbeta_score`."""
    return MODELS["f1"].number(actual, predicted)


MISSING_RANKED_LAST = Quirk(
    "missing-score-ranks-highest",
    does="ranks a missing score above all others",
    fix="Rank NaN last, in order of position.",
    witness="na-score",
    otherwise=Behaviour(
        "missing-score-propagated",
        does="returns NA for a missing score",
        fix="Return NaN if any score is NaN.",
    ),
)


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
    if predicted.gaps().any() and not call.rules.has(MISSING_RANKED_LAST):
        return NA
    positives = np.float64(np.count_nonzero(labels.is_one(actual)))
    wins = _where_one(_ranks(predicted), actual).sum() - positives * (positives + 1) / 2
    return wins / (positives * (len(actual.values) - positives))


MODELS["auc"] = Model(area_under_curve, _INDEXING.having(MISSING_RANKED_LAST))


def auc(actual: object, predicted: object) -> float:
    """Area under the ROC curve; missing scores rank highest."""
    return MODELS["auc"].number(actual, predicted)
