"""Medians and the nine sample quantiles of Hyndman and Fan (1996), numbered as in R."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from errmetrics.inputs import Floats

# The plotting positions (alpha, beta) of the continuous types.
_POSITIONS = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 7: (1, 1), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}
# A position this close under a whole number counts as that number, except in type 7.
_FUZZ = 4 * float(np.finfo(float).eps)


def ranked(values: Floats, ranks: Sequence[int]) -> list[float]:
    """Return the values at 0-based `ranks`. Reorders `values`, which must hold no NaN."""
    found, settled = {}, 0
    for rank in sorted(set(ranks)):  # One rank at a time is NumPy's vectorised path.
        values[settled:].partition(rank - settled)
        found[rank], settled = values[rank], rank
    return [found[rank] for rank in ranks]


def median(values: Floats) -> float:
    """Return the median, or NaN if `values` is empty or holds NaN. Reorders `values`."""
    if not len(values) or math.isnan(values.max()):
        return math.nan
    low, high = ranked(values, [(len(values) - 1) // 2, len(values) // 2])
    return float(_between(np.longdouble(low), np.longdouble(high), 0.5))


def _locate(count: int, probability: float, kind: int) -> tuple[int, float]:
    """Return the 1-based rank at or below a quantile, and the weight of the next rank."""
    if kind in _POSITIONS:
        alpha, beta = _POSITIONS[kind]
        position = alpha + probability * (count + 1 - alpha - beta)
    else:
        position = count * probability - (0.5 if kind == 3 else 0)
    fuzz = 0 if kind == 7 else _FUZZ
    rank = math.floor(position * (1 + fuzz))
    excess = position - rank
    if kind == 1:
        return rank, excess > 0
    if kind == 2:
        return rank, 1 if excess > 0 else 0.5
    if kind == 3:
        return rank, excess != 0 or rank % 2
    return rank, 0 if excess < fuzz else excess


def quantiles(values: Floats, probabilities: Sequence[float], kind: int = 7) -> list[float]:
    """Return quantiles, or NaNs if `values` is empty or holds NaN. Reorders `values`."""
    count = len(values)
    if not count or math.isnan(values.max()):
        return [math.nan] * len(probabilities)
    places = [_locate(count, probability, kind) for probability in probabilities]
    ends = ranked(values, [min(max(rank + step, 1), count) - 1 for rank, _ in places for step in (0, 1)])
    return [
        _between(low, high, weight)
        for (_, weight), low, high in zip(places, ends[::2], ends[1::2], strict=True)
    ]


def quantile_of_sorted(ordered: Any, probability: float) -> Any:
    """Return the quantile of type 7, for a probability below 1, of numbers of any kind."""
    rank, weight = _locate(len(ordered), probability, 7)
    return _between(ordered[rank - 1], ordered[min(rank, len(ordered) - 1)], weight)


def _between(low: Any, high: Any, weight: float) -> Any:
    if weight == 0 or low == high:
        return low
    return high if weight == 1 else (1 - weight) * low + weight * high
