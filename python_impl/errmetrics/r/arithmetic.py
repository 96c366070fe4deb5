"""Sums and means to R's last bit: accumulated in order, in long double."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from errmetrics.inputs import Floats

Extended = np.longdouble
# Up to this length every sum is R's exactly. Beyond it, only those that R tests for equality.
_EXACT_UP_TO = 10_000


def _sum_in_order(values: NDArray[Any]) -> Any:
    """NumPy adds pairwise but subtracts in order, so this subtracts."""
    return 0 - np.subtract.reduce(values, dtype=Extended, initial=0)


def total(values: Floats) -> np.float64:
    """R's `sum`."""
    exact = _sum_in_order(values)
    # R gives infinity even to sums that would round down to the largest double.
    return np.float64(exact * np.inf if abs(exact) > sys.float_info.max else exact)


def mean(values: NDArray[Any], whole: bool = False) -> np.float64:
    """R's `mean`, which refines the mean of doubles in a second pass."""
    wide = values.astype(Extended, copy=False)
    estimate = _sum_in_order(wide) / Extended(len(wide))
    if not whole and np.isfinite(estimate):
        estimate += _sum_in_order(wide - estimate) / len(wide)
    return np.float64(estimate)


def sd(values: Floats, lost: int = 1) -> np.float64:
    """R's `sd`; `lost` is what is taken from n in the divisor."""
    if len(values) <= lost:
        return np.float64(np.nan)
    deviations = values.astype(Extended)
    deviations -= mean(deviations)
    return np.float64(np.sqrt(np.float64(deviations.dot(deviations) / (len(values) - lost))))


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
