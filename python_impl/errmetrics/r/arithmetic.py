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


def _deviations(values: Floats) -> NDArray[Any]:
    deviations = values.astype(Extended)
    deviations -= mean(deviations)
    return deviations


def variance(values: Floats, lost: int = 1) -> np.float64:
    """R's `var`; `lost` is what is taken from n in the divisor."""
    if len(values) <= lost:
        return np.float64(np.nan)
    deviations = _deviations(values)
    return np.float64(deviations.dot(deviations) / (len(values) - lost))


def sd(values: Floats, lost: int = 1) -> np.float64:
    return np.float64(np.sqrt(variance(values, lost)))


def _pearson(first: NDArray[Any], second: NDArray[Any], kept_as: type) -> np.float64:
    """From deviations. The covariance and the two spreads are `kept_as` this type before they meet."""
    freedom = len(first) - 1
    spreads = [kept_as(np.sqrt(side.dot(side) / freedom)) for side in (first, second)]
    if freedom < 1 or 0 in spreads:
        return np.float64(np.nan)
    return np.float64(np.clip(kept_as(first.dot(second) / freedom) / (spreads[0] * spreads[1]), -1, 1))


def correlation(first: Floats, second: Floats) -> np.float64:
    """R's `cor`."""
    return _pearson(_deviations(first), _deviations(second), np.float64)


def pairwise_correlation(first: Floats, second: Floats) -> np.float64:
    """R's `cor` with use = "pairwise.complete.obs", which stays in long double and does not refine a mean."""
    one, other = (side - _sum_in_order(side) / Extended(len(side)) for side in (first, second))
    return _pearson(one, other, Extended)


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
