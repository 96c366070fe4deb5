"""How large the terms are that cancel in a metric's result, from its input vectors.

Rounding errors are of the size of those terms, so they set the only absolute allowance that a comparison has.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from errmetrics import terms


def nothing(*_: Any) -> float:
    return 0.0


def unit(*_: Any) -> float:
    """The result is 1 less something, or a share of 1."""
    return 1.0


def mean_size(values: Any) -> float:
    sizes = np.abs(values[np.isfinite(values)])
    return float((sizes / max(len(sizes), 1)).sum())


def total_size(values: Any) -> float:
    return mean_size(values) * len(values)


def mean_of_term(term: terms.Term) -> Callable[[Any, Any], float]:
    def size(actual: Any, predicted: Any) -> float:
        length = max(len(actual), len(predicted)) if len(actual) and len(predicted) else 0
        return mean_size(term.of(np.resize(actual, length), np.resize(predicted, length)))

    return size


def inputs(*vectors: Any) -> float:
    """A mean of differences is also a difference of means, and a spread is taken about a rounded mean."""
    return sum(map(mean_size, vectors))


def inputs_in_percent(actual: Any, predicted: Any) -> float:
    return float(100 * inputs(actual, predicted) / np.abs(actual[np.isfinite(actual)].sum()) * len(actual))


def logs(*vectors: Any) -> float:
    sizes = np.abs(np.log1p(np.concatenate(vectors)))
    return float(sizes[np.isfinite(sizes)].max(initial=0))


def squared_logs(actual: Any, predicted: Any) -> float:
    length = max(len(actual), len(predicted))
    gaps = np.sqrt(terms.SQUARED_LOG.of(np.resize(actual, length), np.resize(predicted, length)))
    return logs(actual, predicted) * float(gaps[np.isfinite(gaps)].max(initial=0))
