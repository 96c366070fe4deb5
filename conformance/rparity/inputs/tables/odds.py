"""The odds against a row's summing up other rows by chance.

A row can equal the sums above it by chance, as 3 does below 1 and 2. So each match is weighed by about how
many other values its cells might have held. No match has the odds 0.
"""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

MEAN = 1 / 50  # An ordinary row is far more often near the mean than near the sum.
_UNMATCHED = 1 / 100  # Some column is no total, though it may be a year or a ratio.
_SAMPLE = 100
_STATISTICS: list[Callable[[Any], Any]] = [np.median, np.min, np.max, lambda values: values.std(ddof=1)]


class Covered(NamedTuple):
    """The values of one column that a total would cover."""

    total: float
    size: int
    sample: list[float]  # The last ones.

    @classmethod
    def of(cls, values: Any) -> "Covered":
        total, size = float(values.sum()), len(values)
        if not math.isfinite(total):
            finite = np.isfinite(values)
            total, size = float(values.sum(where=finite)), int(finite.sum())
        return cls(total, size, [value for value in values[-_SAMPLE:].tolist() if math.isfinite(value)])

    def including(self, value: float) -> "Covered":
        if not math.isfinite(value):
            return self
        return Covered(self.total + value, self.size + 1, [*self.sample, value])


def _step(values: Sequence[float]) -> float:
    """Return the unit of the last digit that any of them uses."""
    exponents = [int(Decimal(repr(value)).normalize().as_tuple().exponent) for value in values if value]
    return 10.0 ** min(exponents, default=0)


def _rounding(value: float) -> float:
    """Return how far the number may have moved when it was rounded for display."""
    return max(min(_step([value]), 1) / 2, 1e-12 * abs(value))


def of_sums_or_means(columns: Sequence[Covered], row: Sequence[float]) -> float:
    matches: dict[float, float] = {}  # By value, as two equal columns are no more evidence than one.
    has_sum, weight = False, 1.0
    for (total, size, sample), value in zip(columns, row, strict=True):
        if len(sample) < 2 or not math.isfinite(value):
            continue
        step = _step([*sample, value])
        noise = 1e-12 * max(map(abs, [*sample, value]))
        if (error := abs(value - total)) <= max(_rounding(value), step * size**0.5 / 2, noise):
            has_sum, spread = True, max(*sample, value) - min(*sample, value)
            if value in sample:
                spread = 0  # A value repeated among zeros.
            elif size >= 5 and not min(sample) < value < max(sample):
                spread *= size  # An observation is seldom so far out at all.
            elif size == 2 and math.isclose(sample[1], 2 * sample[0]):
                spread = min(spread, 2 * step)  # Even steps, as in 5, 10, 15, are as usual as 1, 2, 3.
        elif (error := abs(value - total / size)) <= max(_rounding(value), noise):
            spread = (max(sample) - min(sample)) / 2
        else:
            weight = _UNMATCHED
            continue
        if spread:
            matches[value] = 1 + spread / max(step, 2 * error, noise)
    return math.prod(matches.values()) * weight * (1 if has_sum else MEAN) if matches else 0


def of_other_statistics(columns: Sequence[Any], row: Sequence[float]) -> float:
    """Return the odds for a row of medians, of minima, of maxima or of standard deviations."""
    fitting = _STATISTICS
    matches: dict[float, float] = {}
    for column, value in zip(columns, row, strict=True):
        values = column[np.isfinite(column)]
        if math.isfinite(value) and len(values) > 2:
            fitting = [
                statistic for statistic in fitting if abs(value - statistic(values)) <= _rounding(value)
            ]
            # An observation falls on any of the values above about as easily as on this one.
            matches[value] = len(values) / max(int(np.count_nonzero(values == value)), 1)
    return math.prod(matches.values()) * MEAN if fitting and matches else 0


def shares_of_sums(columns: Sequence[Any], row: Sequence[float]) -> list[float]:
    """Return each number over its column's sum, if most of the row lies as far out as only a sum would."""
    shares = []
    for column, value in zip(columns, row, strict=True):
        largest = max(np.fmax.reduce(column), -np.fmin.reduce(column))
        if math.inf > abs(value) > 2 * largest > 0:
            shares.append(float(value / np.nansum(column)))
    return shares if 2 * len(shares) > np.isfinite(row).sum() else []
