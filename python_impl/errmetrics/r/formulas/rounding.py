"""Rounding, as R does it and as ports do."""

import math
from typing import Any

import numpy as np

from errmetrics.inputs import Floats
from errmetrics.r.model import Call
from errmetrics.r.vectors import NA, RVector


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
