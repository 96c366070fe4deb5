"""Each metric's formula, written once over `Pairs`.

`Pairs` supplies the arithmetic: in blocks for the textbook functions, by group for `score`,
and under a convention for R's functions and for diagnosis.
"""

from abc import ABC, abstractmethod
from typing import Any, TypeAlias

import numpy as np

from errmetrics.terms import (
    ABSOLUTE,
    ABSOLUTE_RELATIVE,
    ACTUAL,
    ACTUAL_SIZE,
    ERROR,
    RELATIVE,
    SQUARED,
    SQUARED_LOG,
    SYMMETRIC,
    Term,
)

# One NumPy float, or an array with one for each group.
Value: TypeAlias = Any


class Pairs(ABC):
    """Actual and predicted values, and the ways to reduce them."""

    __slots__ = ()

    @abstractmethod
    def count(self) -> Value: ...

    @abstractmethod
    def total(self, term: Term) -> Value: ...

    @abstractmethod
    def mean(self, term: Term) -> Value: ...

    @abstractmethod
    def median(self, term: Term) -> Value: ...

    @abstractmethod
    def extremes(self) -> tuple[Value, Value]:
        """Return the smallest and the largest actual."""

    @abstractmethod
    def quartiles(self) -> tuple[Value, Value]:
        """Return the first and third quartile of the actuals."""

    @abstractmethod
    def against_mean(self) -> "Pairs":
        """Return the actuals, predicted by their own mean."""

    @abstractmethod
    def against_lag(self, season: int) -> "Pairs":
        """Return the actuals, each predicted by the one `season` steps before it."""

    @abstractmethod
    def divide(self, numerator: Value, denominator: Value, name: str) -> Value:
        """Divide; `name` says what the denominator is, should it be zero."""

    def spread(self, by: str) -> Value:
        """Return a normaliser of the actuals: their mean, sd, range or iqr."""
        if by == "mean":
            return abs(self.mean(ACTUAL))
        if by == "sd":
            return np.sqrt(self.against_mean().total(SQUARED) / (self.count() - 1))
        low, high = self.extremes() if by == "range" else self.quartiles()
        return high - low

    def scaled_error(self, scale: Value, name: str) -> Value:
        """Return the mean absolute error in units of `scale`."""
        return self.divide(mae(self), scale, name)


def mae(pairs: Pairs) -> Value:
    return pairs.mean(ABSOLUTE)


def mdae(pairs: Pairs) -> Value:
    return pairs.median(ABSOLUTE)


def sse(pairs: Pairs) -> Value:
    return pairs.total(SQUARED)


def mse(pairs: Pairs) -> Value:
    return pairs.mean(SQUARED)


def rmse(pairs: Pairs) -> Value:
    return np.sqrt(mse(pairs))


def msle(pairs: Pairs) -> Value:
    return pairs.mean(SQUARED_LOG)


def rmsle(pairs: Pairs) -> Value:
    return np.sqrt(msle(pairs))


def bias(pairs: Pairs) -> Value:
    return pairs.mean(ERROR)


def percent_bias(pairs: Pairs) -> Value:
    return pairs.mean(RELATIVE)


def mape(pairs: Pairs) -> Value:
    return pairs.mean(ABSOLUTE_RELATIVE)


def smape(pairs: Pairs) -> Value:
    return 2 * pairs.mean(SYMMETRIC)


def wape(pairs: Pairs) -> Value:
    return pairs.divide(pairs.total(ABSOLUTE), pairs.total(ACTUAL_SIZE), "the sum of |actual|")


def rae(pairs: Pairs) -> Value:
    baseline = pairs.against_mean().total(ABSOLUTE)
    return pairs.divide(pairs.total(ABSOLUTE), baseline, "the spread of actual")


def rse(pairs: Pairs) -> Value:
    return pairs.divide(sse(pairs), sse(pairs.against_mean()), "the variance of actual")


def rrse(pairs: Pairs) -> Value:
    return np.sqrt(rse(pairs))


def nse(pairs: Pairs) -> Value:
    return 1 - rse(pairs)


def nmae(pairs: Pairs, by: str = "mean") -> Value:
    return pairs.scaled_error(pairs.spread(by), f"the {by} of actual")


def nrmse(pairs: Pairs, by: str = "mean") -> Value:
    return pairs.divide(rmse(pairs), pairs.spread(by), f"the {by} of actual")


def mase(pairs: Pairs, season: int, train: Pairs | None = None) -> Value:
    naive = (train or pairs).against_lag(season)
    return pairs.scaled_error(mae(naive), "the error of the naive forecast")
