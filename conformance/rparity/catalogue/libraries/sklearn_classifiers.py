"""scikit-learn's counterparts of Metrics' scores of classifiers: the same formulas, on checked labels."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from errmetrics.formulas import Value
from errmetrics.r import metrics
from errmetrics.r.convention import Behaviour, Convention, Quirk
from errmetrics.r.formulas import labels
from errmetrics.r.model import Call, Model
from errmetrics.r.vectors import RVector
from rparity.catalogue.libraries.imported import imported
from rparity.catalogue.libraries.sklearn import RULES, RULINGS
from rparity.catalogue.reference import Reference, each
from rparity.catalogue.rulings import convention, documented

_EPSILON = sys.float_info.epsilon

LABELS_CHECKED = Quirk(
    "labels-checked",
    does="refuses fractions as labels, text against numbers, and more classes than the score is for",
    fix="Raise an error unless the labels are all whole numbers or all text, of no more classes than fit.",
    witness="three-classes",
    otherwise=Behaviour("labels-unchecked", does="takes any labels", fix="Do not check the labels."),
)


def _classes(call: Call, *vectors: RVector, most: float = 2) -> NDArray[Any]:
    """Return the labels that occur, in order; none if one is missing."""
    is_text = not all(vector.is_numeric for vector in vectors)
    if any(vector.gaps().any() for vector in vectors):
        return np.array([])
    classes = np.unique(np.concatenate([vector.text() if is_text else vector.values for vector in vectors]))
    if call.rules.has(LABELS_CHECKED):
        if any(vector.is_numeric and (is_text or (vector.values % 1 > 0).any()) for vector in vectors):
            raise ValueError("labels are whole numbers or text, and not both")
        if len(classes) > most:
            raise ValueError(f"there are {len(classes)} classes")
    return classes


def _marked(vector: RVector, label: Any) -> RVector:
    return RVector(np.where(vector.gaps(), np.nan, vector.values == label))


GREATER_IS_POSITIVE = Quirk(
    "greater-label-positive",
    does="takes the greater of any two labels for the positive class",
    fix="Mark as positive the labels that equal the largest.",
    witness="labels-one-and-two",
    otherwise=Behaviour(
        "one-is-positive", does="takes the label 1 for the positive class", fix="Compare labels with 1."
    ),
)


def _positives(call: Call, actual: RVector, classes: NDArray[Any]) -> RVector:
    if len(classes) and call.rules.has(GREATER_IS_POSITIVE):
        return _marked(actual, classes[-1])
    return RVector(labels.is_one(actual).astype(np.float64)) if not actual.is_numeric else actual


CLIPPED = Quirk(
    "probabilities-clipped",
    does="holds each probability at least 2.2e-16 from 0 and from 1, so that no loss is infinite",
    fix="Use np.clip(predicted, eps, 1 - eps), with eps = np.finfo(float).eps.",
    witness="certain",
    otherwise=Behaviour(
        "probabilities-unclipped", does="takes each probability as it is", fix="Do not clip."
    ),
)
PROBABILITIES_CHECKED = Quirk(
    "probabilities-checked",
    does="refuses a probability below 0 or above 1",
    fix="Raise an error for such a value.",
    witness="above-one",
    otherwise=Behaviour(
        "probabilities-unchecked", does="takes any number as a probability", fix="Do not check the range."
    ),
)
ONE_CLASS_REFUSED = Quirk(
    "one-class-refused",
    does="refuses actuals that are all of one class",
    fix="Raise an error unless both classes occur.",
    witness="one-class",
    otherwise=Behaviour(
        "one-class-accepted", does="takes actuals of one class", fix="Do not count the classes."
    ),
)


def _log_loss(call: Call, actual: RVector, predicted: RVector) -> Value:
    classes, chances = _classes(call, actual), predicted.numbers()
    if len(classes) == 1 and call.rules.has(ONE_CLASS_REFUSED):
        raise ValueError("only one class occurs")
    if call.rules.has(PROBABILITIES_CHECKED) and ((chances < 0) | (chances > 1)).any():
        raise ValueError("a probability is below 0 or above 1")
    if call.rules.has(CLIPPED):
        chances = chances.clip(_EPSILON, 1 - _EPSILON)
    return metrics.MODELS["logLoss"].formula(call, _positives(call, actual, classes), RVector(chances))


def _auc(call: Call, actual: RVector, predicted: RVector) -> Value:
    classes = _classes(call, actual)
    if len(classes) == 1:
        return np.nan
    if len(actual.values) != len(predicted.values):
        raise ValueError("the lengths differ")
    return metrics.MODELS["auc"].formula(call, _positives(call, actual, classes), predicted)


UNDEFINED_IS_ZERO = Quirk(
    "no-positives-score-zero",
    does="returns 0, not NaN, when there is no positive to take a share of",
    fix="Return 0 where the share is 0/0.",
    witness="no-positive-prediction",
    otherwise=Behaviour(
        "no-positives-give-nan", does="returns NaN for a share of no positives", fix="Let 0/0 be NaN."
    ),
)


def _share(name: str, call: Call, actual: RVector, predicted: RVector, pos_label: float = 1) -> Value:
    classes = _classes(call, actual, predicted)
    if call.rules.has(LABELS_CHECKED) and len(classes) == 2 and pos_label not in classes.tolist():
        raise ValueError(f"neither label is {pos_label}")
    label = pos_label if actual.is_numeric else str(pos_label)
    share = metrics.MODELS[name].formula(call, _marked(actual, label), _marked(predicted, label))
    return 0.0 if np.isnan(share) and len(classes) and call.rules.has(UNDEFINED_IS_ZERO) else share


RATINGS_RANKED = Quirk(
    "unused-ratings-skipped",
    does="measures disagreement along the ratings that occur, so an unused rating shortens the scale",
    fix="Replace each rating by its rank among those that occur.",
    witness="unused-grades",
    otherwise=Behaviour(
        "unused-ratings-counted",
        does="measures disagreement along the whole scale",
        fix="Keep the ratings that nobody gave; in scikit-learn, pass every rating as labels.",
    ),
)


def _quadratic_kappa(call: Call, first: RVector, second: RVector) -> Value:
    classes = _classes(call, first, second, most=np.inf)
    if not len(classes):
        return np.nan
    if call.rules.has(RATINGS_RANKED):
        raters = [rater.text() if classes.dtype == object else rater.values for rater in (first, second)]
        first, second = (RVector(classes.searchsorted(ratings).astype(np.float64)) for ratings in raters)
    return metrics.MODELS["ScoreQuadraticWeightedKappa"].formula(call, first, second)


_RULINGS = RULINGS | {
    "lengths-refused-late": convention("Parameters"),
    LABELS_CHECKED.id: convention("Parameters"),
    GREATER_IS_POSITIVE.id: documented(
        "Parameters", note="Labels are put in order, and the score is for the last."
    ),
    CLIPPED.id: documented("Parameters", "values are clipped to"),
    PROBABILITIES_CHECKED.id: convention("Parameters"),
    ONE_CLASS_REFUSED.id: documented("Description", "only defined for two or more labels"),
    UNDEFINED_IS_ZERO.id: documented("Parameters", "when there is a zero division"),
    RATINGS_RANKED.id: documented("Parameters", "all labels that appear at least once"),
}


def _function(
    name: str, metric: str, formula: Callable[..., Value], rules: Convention, **fields: Any
) -> Reference:
    return Reference(
        f"sklearn::{name}",
        metric,
        Model(formula, rules.having(LABELS_CHECKED)),
        needs="scikit-learn",
        python=imported("sklearn.metrics", name),
        help_page=f"help(sklearn.metrics.{name})",
        rulings=_RULINGS,
        **fields,
    )


REFERENCES = [
    _function(
        "log_loss",
        "logLoss",
        _log_loss,
        RULES.having(GREATER_IS_POSITIVE, CLIPPED, PROBABILITIES_CHECKED, ONE_CLASS_REFUSED),
        parameters={"y_true": "actual", "y_proba": "predicted"},
        options=("normalize", "sample_weight", "labels", "y_pred"),
        suite="scores",
    ),
    _function(
        "roc_auc_score",
        "auc",
        _auc,
        RULES._replace(lengths="refuse-late").having(GREATER_IS_POSITIVE),
        parameters={"y_true": "actual", "y_score": "predicted"},
        options=("average", "sample_weight", "max_fpr", "multi_class", "labels"),
        suite="scores",
    ),
    *(
        _function(
            f"{metric}_score",
            metric,
            partial(_share, metric),
            RULES.having(UNDEFINED_IS_ZERO),
            parameters={"y_true": "actual", "y_pred": "predicted"},
            options=("labels", "pos_label", "average", "sample_weight", "zero_division"),
            trials=each("pos_label", 0, 1),
            suite="labels",
        )
        for metric in ("precision", "recall")
    ),
    replace(
        _function(
            "cohen_kappa_score",
            "ScoreQuadraticWeightedKappa",
            _quadratic_kappa,
            RULES.having(RATINGS_RANKED),
            parameters={"y1": "actual", "y2": "predicted"},
            options=("labels", "sample_weight", "replace_undefined_by"),
            suite="ratings",
        ),
        name="sklearn::cohen_kappa_score.quadratic",
        python=partial(imported("sklearn.metrics", "cohen_kappa_score"), weights="quadratic"),
    ),
]
