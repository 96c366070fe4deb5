"""Rounding, as R does it and as ports do."""

import math

import numpy as np

from errmetrics.inputs import Floats
from errmetrics.r.model import Call
from errmetrics.r.vectors import NA, RVector


def _power_of_ten(exponent: int) -> np.float64:
    return np.float64(np.longdouble(10) ** exponent)


def _nearer_neighbour(sizes: Floats, digits: int) -> Floats:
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


def _places(digits: float) -> int:
    return math.floor(min(max(digits, -400), 400) + 0.5)


def nearest_double(values: Floats, digits: float) -> Floats:
    """R's `round`."""
    places = _places(digits)
    if places == 0:
        return np.rint(values)
    if places < -308:
        return np.where(np.isfinite(values), 0, values)
    if places > 323:
        return values.copy()
    return np.copysign(_nearer_neighbour(np.abs(values), places), values)


def rounded(call: Call, x: RVector, digits: float = 0) -> Floats:
    values = x.numbers()
    if math.isnan(digits):
        return np.full(len(values), NA)
    places = _places(digits)
    match call.rules.ties:
        case "exact":
            return np.array([_python_round(value, places) for value in values.tolist()])
        case "scaled":
            return np.round(values, places)
        case "half-up":
            scale = _power_of_ten(places)
            return np.copysign(np.floor(np.abs(values) * scale + 0.5) / scale, values)
    return nearest_double(values, digits)


def _python_round(value: float, places: int) -> float:
    try:
        return round(value, places)
    except OverflowError:
        return math.copysign(math.inf, value)
