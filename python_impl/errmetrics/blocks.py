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
_sum, _least, _greatest = np.add.reduce, np.minimum.reduce, np.maximum.reduce


class BlockPairs(Pairs):
    """Pairs that are converted, filtered and reduced a block at a time. Trouble goes to `notes`."""

    __slots__ = ("_known", "actual", "adjust", "drop", "notes", "predicted", "weights")

    def __init__(
        self,
        actual: Column,
        predicted: Column,
        weights: Column | None,
        drop: bool,
        notes: list[str],
        adjust: Callable[[Floats, Floats], tuple[Floats, Any]] | None = None,
    ) -> None:
        self.actual, self.predicted, self.weights = actual, predicted, weights
        self.drop, self.notes = drop, notes
        self.adjust = adjust  # Applied to the pairs that are kept.
        self._known: dict[Term | None, tuple[Value, Value]] = {}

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
        if self.adjust is not None:
            actual, predicted = self.adjust(actual, predicted)
        return actual, predicted, weights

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

    def _reduce(
        self, term: Term | None, actual: Floats, predicted: Floats, weights: Any
    ) -> tuple[Value, Value]:
        """Return one block's total of `term` and its weight or, for no term, the extremes of its actuals."""
        if term is None:
            return _least(actual, initial=np.inf), _greatest(actual, initial=-np.inf)
        values = term.of(actual, predicted)
        total = _sum(values if weights is None else values * weights)
        if term.trouble and not math.isfinite(total) and term.is_troubled(actual, predicted).any():
            self.notes.append(term.trouble)
        return total, len(values) if weights is None else _sum(weights)

    def _reduced(self, term: Term | None) -> tuple[Value, Value]:
        if len(self.actual) <= BLOCK:
            self._known[term] = self._reduce(term, *self._block(self.actual, self.predicted, self.weights))
        elif term not in self._known:
            self._reduce_together([term])
        return self._known[term]

    def _reduce_together(self, terms: list[Term | None]) -> None:
        parts = np.array(self._map(lambda *block: [self._reduce(term, *block) for term in terms]))
        for term, (firsts, seconds) in zip(terms, parts.transpose(1, 2, 0), strict=True):
            self._known[term] = (firsts.sum(), seconds.sum()) if term else (firsts.min(), seconds.max())

    def prepare(self, formula: Callable[[Pairs], Value]) -> None:
        """Rehearse `formula` on a few pairs, then make all the reductions it asked for in one pass."""
        few = BlockPairs(self.actual[:2], self.predicted[:2], None, False, [])
        formula(few)
        if few._known:
            self._reduce_together(list(few._known))

    def _gather(self, term: Term) -> Floats:
        """Return every term in one new array, in no particular order."""
        parts = self._map(lambda actual, predicted, _: term.of(actual, predicted))
        values = np.concatenate(parts)
        if not len(values):
            self.notes.append(NO_PAIRS)
        return values

    def count(self) -> Value:
        count = self._reduced(ACTUAL)[1]
        if count == 1:
            self.notes.append("zero denominator: one value has no standard deviation")
        return count

    def total(self, term: Term) -> Value:
        total, weight = self._reduced(term)
        if not weight:
            self.notes.append(NO_PAIRS)
        return total

    def mean(self, term: Term) -> Value:
        total, weight = self._reduced(term)
        if not weight:
            self.notes.append(NO_PAIRS)
        return total / weight

    def median(self, term: Term) -> Value:
        return order.median(self._gather(term))

    def extremes(self) -> tuple[Value, Value]:
        return self._reduced(None)

    def quartiles(self) -> tuple[Value, Value]:
        low, high = order.quantiles(self._gather(ACTUAL), (0.25, 0.75))
        return low, high

    def _adjusted(self, adjust: Callable[[Floats, Floats], tuple[Floats, Any]]) -> Pairs:
        return BlockPairs(self.actual, self.predicted, self.weights, self.drop, self.notes, adjust)

    def against_mean(self) -> Pairs:
        def around(centre: Value) -> Pairs:
            return self._adjusted(lambda actual, _: (actual, centre))

        rough = self.mean(ACTUAL)
        return around(rough + around(rough).mean(ERROR))  # Two passes: a constant has no spread at all.

    def shifted(self, actual_by: Value, predicted_by: Value) -> Pairs:
        return self._adjusted(lambda actual, predicted: (actual - actual_by, predicted - predicted_by))

    def against_lag(self, season: int) -> Pairs:
        return BlockPairs(self.actual[season:], self.actual[:-season], None, self.drop, self.notes)

    def divide(self, numerator: Value, denominator: Value, name: str) -> Value:
        if denominator == 0:
            self.notes.append(f"zero denominator: {name} is 0")
        return numerator / denominator
