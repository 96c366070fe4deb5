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
    ACTUAL_SQUARED,
    ERROR,
    EXCESS,
    PREDICTED,
    PREDICTED_SQUARED,
    PRODUCT,
    RELATIVE,
    SHORTFALL,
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
    def shifted(self, actual_by: Value, predicted_by: Value) -> "Pairs":
        """Return the same pairs, with these amounts taken from the actuals and from the predictions."""

    @abstractmethod
    def divide(self, numerator: Value, denominator: Value, name: str) -> Value:
        """Divide; `name` says what the denominator is, should it be zero."""

    def centred(self) -> "Pairs":
        """Return each vector less its own mean. The second pass leaves a constant no spread at all."""
        actual, predicted = self.mean(ACTUAL), self.mean(PREDICTED)
        rest = self.shifted(actual, predicted)
        return self.shifted(actual + rest.mean(ACTUAL), predicted + rest.mean(PREDICTED))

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


def pbias(pairs: Pairs, sign: str = "actual_minus_predicted") -> Value:
    """A ratio of sums, where `percent_bias` is a mean of ratios."""
    share = pairs.divide(pairs.total(ERROR), pairs.total(ACTUAL), "the sum of actual")
    return share if sign == "actual_minus_predicted" else 0 - share


def pinball(pairs: Pairs, quantile: float = 0.5) -> Value:
    return quantile * pairs.mean(SHORTFALL) + (1 - quantile) * pairs.mean(EXCESS)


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


def _correlation_and_sd_ratio(pairs: Pairs) -> tuple[Value, Value]:
    """Return Pearson's correlation, and the sd of the predictions over that of the actuals."""
    centred = pairs.centred()
    actual = np.sqrt(centred.total(ACTUAL_SQUARED))
    predicted = np.sqrt(centred.total(PREDICTED_SQUARED))
    pearson = pairs.divide(centred.total(PRODUCT), actual * predicted, "the variance of actual or predicted")
    return np.maximum(np.minimum(pearson, 1), -1), predicted / actual  # Rounding can carry it past 1.


def correlation(pairs: Pairs) -> Value:
    return _correlation_and_sd_ratio(pairs)[0]


def r2_correlation(pairs: Pairs) -> Value:
    return np.square(correlation(pairs))


def kge(pairs: Pairs, method: str = "2009") -> Value:
    pearson, variability = _correlation_and_sd_ratio(pairs)
    mean_ratio = pairs.divide(pairs.mean(PREDICTED), pairs.mean(ACTUAL), "the mean of actual")
    if method == "2012":
        variability = pairs.divide(variability, mean_ratio, "the mean of predicted")
    return 1 - np.hypot(pearson - 1, np.hypot(variability - 1, mean_ratio - 1))


def nmae(pairs: Pairs, by: str = "mean") -> Value:
    return pairs.scaled_error(pairs.spread(by), f"the {by} of actual")


def nrmse(pairs: Pairs, by: str = "mean") -> Value:
    return pairs.divide(rmse(pairs), pairs.spread(by), f"the {by} of actual")


def mase(pairs: Pairs, season: int, train: Pairs | None = None) -> Value:
    naive = (train or pairs).against_lag(season)
    return pairs.scaled_error(mae(naive), "the error of the naive forecast")


def rmsse(pairs: Pairs, season: int, train: Pairs | None = None) -> Value:
    naive = (train or pairs).against_lag(season)
    return np.sqrt(pairs.divide(mse(pairs), mse(naive), "the error of the naive forecast"))
