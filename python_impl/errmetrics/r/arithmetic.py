"""Sums and means to R's last bit: accumulated in order, in long double."""

import numpy as np

from errmetrics.inputs import Floats
from errmetrics.parallel import BLOCK

Extended = np.longdouble
# Up to this length every sum is R's exactly. Beyond it, only those that R tests for equality.
_EXACT_UP_TO = 10_000


def _sum_in_order(values: Floats, centre: np.longdouble | None = None, square: bool = False) -> np.longdouble:
    """Sum `values`, less `centre` if given. NumPy adds pairwise but subtracts in order, so this subtracts."""
    negated = Extended(0)
    for start in range(0, len(values), BLOCK):
        block = values[start : start + BLOCK].astype(Extended)
        if centre is not None:
            block -= centre
        if square:
            block *= block
        negated = np.subtract.reduce(block, initial=negated)
    return 0 - negated


def total(values: Floats) -> np.float64:
    """R's `sum`."""
    exact = _sum_in_order(values)
    # R gives infinity even to sums that would round down to the largest double.
    return np.float64(exact if not abs(exact) > np.finfo(float).max else exact * np.inf)


def mean(values: Floats, whole: bool = False) -> np.float64:
    """R's `mean`, which refines the mean of doubles in a second pass."""
    estimate = _sum_in_order(values) / Extended(len(values))
    if not whole and np.isfinite(estimate):
        estimate += _sum_in_order(values, estimate) / len(values)
    return np.float64(estimate)


def sd(values: Floats, lost: int = 1) -> np.float64:
    """R's `sd`; `lost` is what is taken from n in the divisor."""
    if len(values) <= lost:
        return np.float64(np.nan)
    squares = _sum_in_order(values, Extended(mean(values)), square=True)
    return np.float64(np.sqrt(np.float64(squares / (len(values) - lost))))


def close_total(values: Floats) -> np.float64:
    """R's `sum`: exact when short, and otherwise within rounding of it and many times faster."""
    if len(values) > _EXACT_UP_TO and np.isfinite(quick := values.sum()):
        return np.float64(quick)
    return total(values)


def close_mean(values: Floats, whole: bool = False) -> np.float64:
    """R's `mean`: exact when short or constant, and otherwise within rounding of it."""
    if len(values) > _EXACT_UP_TO:
        rough = values.mean()
        if np.isfinite(rest := (values - rough).mean()):
            return np.float64(Extended(rough) + rest)
    return mean(values, whole)
