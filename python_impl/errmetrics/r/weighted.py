"""Weights for the pairs, as yardstick, mlr3measures and scikit-learn take them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from errmetrics import terms
from errmetrics.formulas import Value
from errmetrics.inputs import Floats
from errmetrics.r.model import Call, Unmodelled
from errmetrics.r.pairs import ConventionalPairs
from errmetrics.r.vectors import NA, RVector, as_vector
from errmetrics.terms import Term


class WeightedPairs(ConventionalPairs):
    """Means and totals are weighted. Ranges, and the error of a naive forecast, are not."""

    def __init__(self, call: Call, actual: RVector, predicted: RVector, weights: Floats) -> None:
        super().__init__(call, actual, predicted)
        self.weights = weights

    def _weighted_sum(self, values: Floats) -> Value:
        if len(values) != len(self.weights):
            raise Unmodelled("weights, where terms are left out")
        if not np.isfinite(values[self.weights == 0]).all():
            raise Unmodelled("a weight of 0 on a term that is not finite")
        return self._sum(values * self.weights)

    def average(self, values: Floats) -> Value:
        return self._weighted_sum(self.defined(values)) / self._sum(self.weights)

    def total(self, term: Term) -> Value:
        return self._weighted_sum(self.defined(self.terms(term)))

    def centre(self) -> Value:
        return self.average(self.terms(terms.ACTUAL))

    def against_mean(self) -> ConventionalPairs:
        plain = super().against_mean()
        return WeightedPairs(plain.call, *plain.given, self.weights)


def weighted(formula: Callable[..., Value], name: str, as_shares: bool = False) -> Callable[..., Value]:
    """Like `paired`, for a function whose option `name` holds weights. `as_shares` makes them sum to 1."""

    def run(call: Call, actual: RVector, predicted: RVector, **options: Any) -> Value:
        if name not in options:
            return formula(ConventionalPairs(call, actual, predicted), **options)
        weights = as_vector(options.pop(name), name).numbers()
        if not len(weights) == len(actual.values) == len(predicted.values):
            raise Unmodelled("weights that are not as long as the data")
        if call.rules.missing == "drop":
            complete = ~(actual.gaps() | predicted.gaps() | np.isnan(weights))
            actual = RVector(actual.values[complete], actual.type)
            predicted = RVector(predicted.values[complete], predicted.type)
            weights = weights[complete]
        elif call.rules.missing == "propagate" and np.isnan(weights).any():
            return NA
        if len(weights) and not (np.isfinite(weights).all() and weights.min() >= 0 and weights.max() > 1e-7):
            raise Unmodelled("weights that are missing, infinite, negative or all but 0")
        if as_shares:
            weights = weights / weights.sum()
        return formula(WeightedPairs(call, actual, predicted, weights), **options)

    return run
