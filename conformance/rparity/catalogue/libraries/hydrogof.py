"""The R package hydroGOF: `(sim, obs)`, and incomplete pairs are always dropped."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from errmetrics import formulas
from errmetrics.formulas import Value
from errmetrics.r import arithmetic
from errmetrics.r.convention import Behaviour, Convention, Quirk
from errmetrics.r.formulas import regression
from errmetrics.r.formulas.rounding import nearest_double
from errmetrics.r.model import Model
from errmetrics.r.pairs import ConventionalPairs, paired
from errmetrics.r.vectors import NA
from rparity.catalogue.reference import NA_RM_BOTH_WAYS, Reference, each
from rparity.catalogue.rulings import R_RULES, convention, documented, excluded, undocumented

_RULES = Convention(empty="allow", logical="refuse", missing="drop")
_TRANSFORMS = ("fun", "epsilon.type", "epsilon.value")
_TOLERANCE = float(np.sqrt(np.finfo(float).eps))

NEAR_IS_PERFECT = Quirk(
    "nearly-equal-scores-one",
    does="returns 1 whenever all.equal() takes the vectors for equal, as it does any two below 1.5e-8",
    fix="Return 1 if the mean gap is within 1.5e-8 of the mean size, or both are below 1.5e-8.",
    witness="tiny-everywhere",
    otherwise=Behaviour(
        "nearly-equal-scored",
        does="scores nearly equal vectors like any others",
        fix="Give them no special case.",
    ),
)
INFINITE_PART_IS_NA = Quirk(
    "infinite-ratio-gives-na",
    does="returns NA, not −Inf, when the ratio of the means or of the spreads is infinite",
    fix="Return NaN if either ratio is not finite.",
    witness="overflow-deviations",
    otherwise=Behaviour(
        "infinite-ratio-kept", does="returns −Inf for an infinite ratio", fix="Let the ratio through."
    ),
)


def _are_all_equal(pairs: ConventionalPairs) -> bool:
    """Over the pairs that differ, the mean gap is small: beside the mean size, unless that is small too."""
    differing = pairs.actual != pairs.predicted
    actual, predicted = pairs.actual[differing], pairs.predicted[differing]
    gaps = np.abs(predicted - actual)
    size = (np.abs(predicted) / len(actual)).sum()
    scale = size if _TOLERANCE < size < np.inf else 1
    return bool((gaps / (len(gaps) * scale)).sum() <= _TOLERANCE)


def _pearson(pairs: ConventionalPairs) -> Value:
    return arithmetic.pairwise_correlation(pairs.actual, pairs.predicted)


def _kge(pairs: ConventionalPairs, method: str = "2009") -> Value:
    """1 less the distance from the ideal of the correlation, the ratio of spreads and the ratio of means."""
    if len(pairs.actual) and pairs.rules.has(NEAR_IS_PERFECT) and _are_all_equal(pairs):
        return 1.0
    means = np.array([arithmetic.mean(pairs.predicted), arithmetic.mean(pairs.actual)])
    spreads = np.array([arithmetic.sd(pairs.predicted), arithmetic.sd(pairs.actual)])
    if method == "2012":
        spreads /= means
    parts = np.array([_pearson(pairs), spreads[0] / spreads[1], means[0] / means[1]])
    if pairs.rules.has(INFINITE_PART_IS_NA) and not np.isfinite(parts).all():
        return NA
    return 1 - np.linalg.norm(parts - 1)


ROUNDED = Quirk(
    "rounded-to-one-decimal",
    does="rounds the result, by default to one decimal",
    fix="Round it with errmetrics.r.base.round(result, 1).",
    witness="decimals",
    otherwise=Behaviour("left-unrounded", does="does not round the result", fix="Do not round."),
    diagnosed=False,
)


def _pbias(pairs: ConventionalPairs, dec: float = 1) -> Value:
    share = formulas.pbias(pairs)
    if not pairs.rules.has(ROUNDED):
        return share
    scaled, pairs.call.scale = share * pairs.call.scale, 1
    return nearest_double(np.array([scaled]), dec)[0]


_RULINGS = R_RULES | {
    "predicted-first": documented("Usage", "(sim, obs,"),
    "missing-dropped": documented(
        "Note", "are removed before the computation", "na.rm = FALSE does not keep them."
    ),
    "logical-refused": excluded("Arguments", "numeric, zoo, matrix or data.frame"),
    "empty-accepted": convention("Value", "It warns, and returns NA."),
    "zeros-give-nan": convention("Value", "It warns, and returns NA."),
    "percent": documented("Value", "The result is given in percentage"),
    "negated": documented("Details", "Positive values indicate overestimation"),
    ROUNDED.id: documented("Arguments", "the number of decimal places"),
    NEAR_IS_PERFECT.id: undocumented("Details"),
    INFINITE_PART_IS_NA.id: convention("Value", "It warns, and returns NA."),
}


def _function(
    name: str, metric: str, formula: Callable[..., Value], rules: Convention, **fields: Any
) -> Reference:
    return Reference(
        f"hydroGOF::{name}",
        metric,
        Model(formula, rules),
        {"sim": "predicted", "obs": "actual"},
        help_page=f"?hydroGOF::{name}",
        rulings=_RULINGS,
        **{"options": _TRANSFORMS, **fields},
    )


_SUBTRACTING = _RULES._replace(integers_overflow=True)
_KGE = _function(
    "KGE",
    "kge",
    paired(_kge),
    _RULES.having(NEAR_IS_PERFECT, INFINITE_PART_IS_NA),
    options=("s", "na.rm", "method", "out.type", *_TRANSFORMS),
    trials=(*NA_RM_BOTH_WAYS, *each("method", "2009", "2012")),
)

REFERENCES = [
    _KGE,
    replace(
        _KGE,
        name="hydroGOF::KGE.2012",
        metric="kge_2012",
        model=Model(paired(lambda pairs: _kge(pairs, "2012")), _KGE.model.convention),
        options=("na.rm",),
        trials=NA_RM_BOTH_WAYS,
        r_code='function(sim, obs, na.rm = TRUE) hydroGOF::KGE(sim, obs, na.rm = na.rm, method = "2012")',
    ),
    _function(
        "pbias",
        "pbias",
        paired(_pbias),
        _SUBTRACTING._replace(percent=True, negated=True, zeros="nan").having(ROUNDED),
        options=("na.rm", "dec", *_TRANSFORMS),
        trials=(*NA_RM_BOTH_WAYS, *each("dec", 0, 1, 2, 4)),
    ),
    _function(
        "NSE",
        "nse",
        regression.nse,
        _SUBTRACTING._replace(zeros="nan"),
        options=("na.rm", *_TRANSFORMS),
        trials=NA_RM_BOTH_WAYS,
    ),
    _function("R2", "nse", regression.nse, _SUBTRACTING),
    _function("rPearson", "correlation", paired(_pearson), _RULES),
]
