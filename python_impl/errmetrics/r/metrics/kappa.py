"""Metrics' kappa with quadratic weights, and the mean of several kappas."""

import numpy as np

from errmetrics.formulas import Value
from errmetrics.inputs import Floats
from errmetrics.r import arithmetic
from errmetrics.r.convention import Behaviour, Convention, Quirk
from errmetrics.r.model import Call, Model
from errmetrics.r.vectors import RVector, as_vector
from errmetrics.terms import squared_error

_SLACK = 1e-10  # By how much R lets a sequence overshoot its end.
MODELS: dict[str, Model] = {}

OFF_SCALE_DROPPED = Quirk(
    "off-scale-ratings-dropped",
    does="drops ratings that are off the scale without a word, and keeps their partners in the "
    "expected counts",
    fix="Ignore ratings that are not whole steps along the scale.",
    witness="half-grade",
    otherwise=Behaviour(
        "off-scale-ratings-refused",
        does="refuses ratings that are off the scale",
        fix="Raise an error for a rating off the scale.",
    ),
)


def _ratings(vector: RVector) -> Floats:
    if vector.is_numeric:
        return vector.values
    return np.array([_number(label) for label in vector.values], dtype=np.float64)


def _number(label: str | None) -> float:
    try:
        return float(label or "")
    except ValueError:
        return np.nan


def _bounds(first: RVector, second: RVector) -> Floats:
    """Return the lowest and highest rating; among text, R finds them alphabetically."""
    if first.gaps().any() or second.gaps().any() or not len(first.values) + len(second.values):
        return np.full(2, np.nan)
    if first.is_numeric and second.is_numeric:
        both = np.concatenate([first.values, second.values])
        return np.array([both.min(), both.max()])
    texts = [*first.text(), *second.text()]
    return _ratings(RVector(np.array([min(texts), max(texts)], dtype=object), "character"))


def _steps(call: Call, vector: RVector, start: float, stop: float) -> Floats:
    """Return each rating's whole number of steps from `start`, or NaN if it is not on the scale."""
    ratings = _ratings(vector)
    steps = np.rint(ratings - start)
    grades = start + steps
    on_scale = grades == ratings if vector.is_numeric else RVector(grades).text() == vector.values
    on_scale &= (min(start, stop) - _SLACK <= grades) & (grades <= max(start, stop) + _SLACK)
    if not call.rules.has(OFF_SCALE_DROPPED) and not (on_scale | vector.gaps()).all():
        raise ValueError("a rating is not on the scale")
    return np.where(on_scale, steps, np.nan)


def quadratic_kappa(
    call: Call,
    first: RVector,
    second: RVector,
    min_rating: float | None = None,
    max_rating: float | None = None,
) -> Value:
    """1 − mean squared gap between the raters / the same between independent raters."""
    start, stop = min_rating, max_rating
    if start is None or stop is None:
        lowest, highest = _bounds(first, second)
        start, stop = lowest if start is None else start, highest if stop is None else stop
    if not np.isfinite([start, stop]).all():
        raise ValueError("the rating scale has no finite bounds; are ratings missing?")
    steps = [_steps(call, vector, start, stop) for vector in (first, second)]
    gaps = squared_error(*call.aligned(*steps))
    one, other, gaps = (values[~np.isnan(values)] for values in (*steps, gaps))
    if not len(gaps):
        return np.nan
    expected = one.var() + other.var() + (one.mean() - other.mean()) ** 2
    return 1 - gaps.mean() / expected


MODELS["ScoreQuadraticWeightedKappa"] = Model(
    quadratic_kappa, Convention(lengths="recycle-multiples", empty="allow").having(OFF_SCALE_DROPPED)
)


def ScoreQuadraticWeightedKappa(
    rater_a: object, rater_b: object, min_rating: float | None = None, max_rating: float | None = None
) -> float:
    """Quadratic weighted kappa. The scale runs from the lowest to the highest rating unless given."""
    return MODELS["ScoreQuadraticWeightedKappa"].number(
        rater_a, rater_b, min_rating=min_rating, max_rating=max_rating
    )


KAPPAS_CLAMPED = Quirk(
    "kappas-clamped",
    does="holds each kappa between 0.001 and 0.999 in size",
    fix="Clip the size of each kappa to that interval.",
    witness="perfect",
    otherwise=Behaviour("kappas-unclamped", does="takes each kappa as it is", fix="Do not clip the kappas."),
)


def mean_kappa(call: Call, kappas: RVector, weights: object = None) -> Value:
    """The weighted mean after Fisher's z transformation, transformed back."""
    values = kappas.numbers()
    shares = np.ones(len(values)) if weights is None else as_vector(weights, "weights").numbers()
    if call.rules.has(KAPPAS_CLAMPED):
        values = np.sign(values) * np.abs(values).clip(0.001, 0.999)
    log_odds, shares = call.aligned(np.log((1 + values) / (1 - values)), shares / arithmetic.mean(shares))
    odds = np.exp(arithmetic.close_mean(log_odds * shares))
    return (odds - 1) / (odds + 1)


MODELS["MeanQuadraticWeightedKappa"] = Model(mean_kappa, Convention().having(KAPPAS_CLAMPED))


def MeanQuadraticWeightedKappa(kappas: object, weights: object = None) -> float:
    """Mean of kappas through Fisher's z; each is first held between 0.001 and 0.999 in size."""
    return MODELS["MeanQuadraticWeightedKappa"].number(kappas, weights=weights)
