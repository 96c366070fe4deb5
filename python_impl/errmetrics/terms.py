"""What one pair of actual and predicted value contributes to a metric.

Each function returns a new array and then works in place on it, to keep temporaries few.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from errmetrics.inputs import Floats

Pointwise: TypeAlias = Callable[[Floats, Floats], Floats]


def error(actual: Floats, predicted: Floats) -> Floats:
    return actual - predicted


def absolute_error(actual: Floats, predicted: Floats) -> Floats:
    errors = error(actual, predicted)
    return np.absolute(errors, errors)


def squared_error(actual: Floats, predicted: Floats) -> Floats:
    errors = error(actual, predicted)
    return np.square(errors, errors)


def squared_log_error(actual: Floats, predicted: Floats) -> Floats:
    return squared_error(np.log1p(actual), np.log1p(predicted))


def actual_value(actual: Floats, _predicted: Floats) -> Floats:
    return actual


def predicted_value(_actual: Floats, predicted: Floats) -> Floats:
    return predicted


def actual_squared(actual: Floats, _predicted: Floats) -> Floats:
    return np.square(actual)


def predicted_squared(_actual: Floats, predicted: Floats) -> Floats:
    return np.square(predicted)


def product(actual: Floats, predicted: Floats) -> Floats:
    return actual * predicted


def shortfall(actual: Floats, predicted: Floats) -> Floats:
    """How far the prediction is too low, or 0."""
    errors = error(actual, predicted)
    return np.maximum(errors, 0, out=errors)


def excess(actual: Floats, predicted: Floats) -> Floats:
    """How far the prediction is too high, or 0."""
    return shortfall(predicted, actual)


def actual_size(actual: Floats, _predicted: Floats) -> Floats:
    return np.absolute(actual)


def pair_size(actual: Floats, predicted: Floats) -> Floats:
    sizes = np.absolute(actual)
    return np.add(sizes, np.absolute(predicted), sizes)


class Term(NamedTuple):
    """A numerator over an optional denominator, and the words for where that has no value."""

    numerator: Pointwise
    denominator: Pointwise | None = None
    trouble: str = ""

    def of(self, actual: Floats, predicted: Floats) -> Floats:
        values = self.numerator(actual, predicted)
        if self.denominator is None:
            return values
        return np.divide(values, self.denominator(actual, predicted), values)

    def is_troubled(self, actual: Floats, predicted: Floats) -> NDArray[np.bool_]:
        """Mark the pairs that `trouble` describes."""
        if self.denominator is None:
            return np.less_equal(np.fmin(actual, predicted), -1)
        return np.equal(self.denominator(actual, predicted), 0)


_ZERO_ACTUAL = "zero denominator: an actual value is 0"

ACTUAL = Term(actual_value)
ACTUAL_SIZE = Term(actual_size)
ACTUAL_SQUARED = Term(actual_squared)
PREDICTED = Term(predicted_value)
PREDICTED_SQUARED = Term(predicted_squared)
PRODUCT = Term(product)
ERROR = Term(error)
SHORTFALL = Term(shortfall)
EXCESS = Term(excess)
ABSOLUTE = Term(absolute_error)
SQUARED = Term(squared_error)
SQUARED_LOG = Term(squared_log_error, trouble="log(1 + x) has no finite value: a value is -1 or less")
RELATIVE = Term(error, actual_size, _ZERO_ACTUAL)
ABSOLUTE_RELATIVE = Term(absolute_error, actual_size, _ZERO_ACTUAL)
SYMMETRIC = Term(absolute_error, pair_size, "zero denominator: an actual and its prediction are both 0")
