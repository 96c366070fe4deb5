"""`Pairs` for the textbook functions: float64 arithmetic over cache-sized blocks."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from errmetrics import order
from errmetrics.formulas import Pairs, Value
from errmetrics.inputs import Column, Floats, floats
from errmetrics.parallel import BLOCK, map_slices
from errmetrics.terms import ACTUAL, ERROR, Term

T = TypeVar("T")

NO_PAIRS = "zero denominator: no complete pair is left"
_sum = np.add.reduce


class BlockPairs(Pairs):
    """Pairs that are converted, filtered and reduced a block at a time. Trouble goes to `notes`."""

    __slots__ = ("actual", "centre", "drop", "notes", "predicted", "weights")

    def __init__(
        self,
        actual: Column,
        predicted: Column,
        weights: Column | None,
        drop: bool,
        notes: list[str],
        centre: float | None = None,
    ) -> None:
        self.actual, self.predicted, self.weights = actual, predicted, weights
        self.drop, self.notes = drop, notes
        self.centre = centre  # If set, it stands in for every prediction.

    def _block(self, actual: Column, predicted: Column, weights: Any) -> tuple[Floats, Any, Any]:
        actual, predicted = floats(actual), floats(predicted)
        kept = None
        if self.drop:
            kept = (actual == actual) & (predicted == predicted)
        if weights is not None:
            weights = floats(weights)
            kept = weights > 0 if kept is None else kept & (weights > 0)
        if kept is not None and not kept.all():
            places = kept.nonzero()[0]
            actual, predicted = actual.take(places), predicted.take(places)
            weights = None if weights is None else weights.take(places)
        return actual, predicted if self.centre is None else self.centre, weights

    def _map(self, function: Callable[[Floats, Floats, Any], T]) -> list[T]:
        actual, predicted, weights = self.actual, self.predicted, self.weights
        if len(actual) <= BLOCK:
            return [function(*self._block(actual, predicted, weights))]
        return map_slices(
            lambda part: function(
                *self._block(actual[part], predicted[part], None if weights is None else weights[part])
            ),
            len(actual),
        )

    def _total_and_weight(self, term: Term) -> tuple[Value, Value]:
        def reduce(actual: Floats, predicted: Floats, weights: Floats | None) -> tuple[Value, Value]:
            values = term.of(actual, predicted)
            total = _sum(values if weights is None else values * weights)
            if term.trouble and not math.isfinite(total) and term.is_troubled(actual, predicted).any():
                self.notes.append(term.trouble)
            return total, len(values) if weights is None else _sum(weights)

        parts = self._map(reduce)
        if len(parts) == 1:
            return parts[0]
        totals, weights = zip(*parts, strict=True)
        return _sum(totals), _sum(weights)

    def _gather(self, term: Term) -> Floats:
        """Return every term in one new array, in no particular order."""
        parts = self._map(lambda actual, predicted, _: term.of(actual, predicted))
        values = np.concatenate(parts)
        if not len(values):
            self.notes.append(NO_PAIRS)
        return values

    def count(self) -> Value:
        count = sum(self._map(lambda actual, _predicted, _weights: len(actual)))
        if count == 1:
            self.notes.append("zero denominator: one value has no standard deviation")
        return count

    def total(self, term: Term) -> Value:
        total, weight = self._total_and_weight(term)
        if not weight:
            self.notes.append(NO_PAIRS)
        return total

    def mean(self, term: Term) -> Value:
        total, weight = self._total_and_weight(term)
        if not weight:
            self.notes.append(NO_PAIRS)
        return total / weight

    def median(self, term: Term) -> Value:
        return order.median(self._gather(term))

    def extremes(self) -> tuple[Value, Value]:
        parts = self._map(
            lambda actual, _predicted, _weights: (
                np.minimum.reduce(actual, initial=np.inf),
                np.maximum.reduce(actual, initial=-np.inf),
            )
        )
        if len(parts) == 1:
            return parts[0]
        lows, highs = zip(*parts, strict=True)
        return np.min(lows), np.max(highs)

    def quartiles(self) -> tuple[Value, Value]:
        low, high = order.quantiles(self._gather(ACTUAL), (0.25, 0.75))
        return low, high

    def against_mean(self) -> Pairs:
        centred = BlockPairs(
            self.actual, self.predicted, self.weights, self.drop, self.notes, self.mean(ACTUAL)
        )
        centred.centre += centred.mean(ERROR)  # A second pass, so that a constant has no spread at all.
        return centred

    def against_lag(self, season: int) -> Pairs:
        return BlockPairs(self.actual[season:], self.actual[:-season], None, self.drop, self.notes)

    def divide(self, numerator: Value, denominator: Value, name: str) -> Value:
        if denominator == 0:
            self.notes.append(f"zero denominator: {name} is 0")
        return numerator / denominator
