"""Summaries of one vector, and rounding."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from errmetrics import order
from errmetrics.formulas import Value
from errmetrics.inputs import Floats
from errmetrics.r import arithmetic
from errmetrics.r.model import Call
from errmetrics.r.vectors import NA, RVector, as_vector

QUARTILES = (0, 0.25, 0.5, 0.75, 1)
_PROBABILITY_SLACK = 100 * float(np.finfo(float).eps)


def total(call: Call, x: RVector) -> Value:
    return call.present(x).sum() if call.rules.plain_sums else arithmetic.total(call.present(x))


def mean(call: Call, x: RVector) -> Value:
    values = call.present(x)
    return values.sum() / len(values) if call.rules.plain_sums else arithmetic.mean(values, x.is_whole)


def sd(call: Call, x: RVector) -> Value:
    return arithmetic.sd(call.present(x), 0 if call.rules.population_sd else 1)


def median(call: Call, x: RVector) -> Value:
    return order.median(call.present(x).copy())


def _extreme(operation: np.ufunc, of_nothing: float) -> Callable[[Call, RVector], Value]:
    def extreme(call: Call, x: RVector) -> Value:
        values = call.present(x)
        if not len(values):
            call.warn(f"there are no values, so the result is {of_nothing}")
        return operation.reduce(values, initial=of_nothing)

    return extreme


minimum = _extreme(np.minimum, np.inf)
maximum = _extreme(np.maximum, -np.inf)


def quantile(call: Call, x: RVector, probs: object = QUARTILES, type: float | None = None) -> Floats:
    kind = call.rules.quantile_type if type is None else type
    if kind not in range(1, 10):
        raise ValueError(f"type must be a whole number from 1 to 9; got {kind}")
    wanted = as_vector(probs, "probs").numbers()
    if (np.abs(wanted - wanted.clip(0, 1)) > _PROBABILITY_SLACK).any() or np.isinf(wanted).any():
        raise ValueError("probs must lie from 0 to 1")
    result, known = np.full(len(wanted), NA), ~np.isnan(wanted)
    result[known] = order.quantiles(call.present(x).copy(), wanted[known].clip(0, 1).tolist(), int(kind))
    return result


def interquartile_range(call: Call, x: RVector, type: float | None = None) -> Value:
    low, high = quantile(call, x, (0.25, 0.75), type)
    return high - low


def _power_of_ten(exponent: int) -> np.float64:
    return np.float64(np.longdouble(10) ** exponent)


def _nearest_double(sizes: Floats, digits: int) -> Floats:
    """Return the nearer of the two neighbouring decimals as doubles, and the even one at equal distance."""
    scale, extra = _power_of_ten(min(digits, 308)), _power_of_ten(max(digits - 308, 0))
    scaled = sizes * scale * extra
    floor = np.floor(scaled)
    below, above = floor / scale / extra, np.ceil(scaled) / scale / extra
    to_below, to_above = sizes - below, above - sizes
    half = floor / 2
    rounded = np.where(
        (to_below < to_above) | ((to_below == to_above) & (half == np.floor(half))), below, above
    )
    # Digits beyond the 15 that a double holds change nothing.
    too_fine = digits + (np.frexp(sizes)[1] - 0.5) * math.log10(2) > 15
    return np.where(too_fine | ~np.isfinite(sizes), sizes, rounded)


def rounded(call: Call, x: RVector, digits: float = 0) -> Floats:
    values = x.numbers()
    if math.isnan(digits):
        return np.full(len(values), NA)
    places = math.floor(min(max(digits, -400), 400) + 0.5)
    scale = _power_of_ten(places)
    result: Any
    match call.rules.ties:
        case "exact":
            result = np.array([_python_round(value, places) for value in values.tolist()])
        case "scaled":
            result = np.round(values, places)
        case "half-up":
            result = np.copysign(np.floor(np.abs(values) * scale + 0.5) / scale, values)
        case _ if places == 0:
            result = np.rint(values)
        case _ if places < -308:
            result = np.where(np.isfinite(values), 0, values)
        case _ if places > 323:
            result = values.copy()
        case _:
            result = np.copysign(_nearest_double(np.abs(values), places), values)
    return np.asarray(result)


def _python_round(value: float, places: int) -> float:
    try:
        return round(value, places)
    except OverflowError:
        return math.copysign(math.inf, value)
