"""`Pairs` for the textbook functions: arithmetic over cache-sized blocks, or in wide numbers."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from errmetrics import order
from errmetrics.formulas import Pairs, Value
from errmetrics.inputs import Column, Floats, floats, floats_and_gaps
from errmetrics.parallel import BLOCK, map_slices
from errmetrics.terms import ACTUAL, ERROR, Term
from errmetrics.wide import Wide

T = TypeVar("T")
Adjustment: TypeAlias = Callable[[Floats, Floats], tuple[Floats, Any]]

NO_PAIRS = "zero denominator: no complete pair is left"
_SHORT_BLOCK = 4096
_UNTHREADED_DOT = 10_000  # BLAS shares longer products among threads, whose number would change the result.
_sum, _least, _greatest = np.add.reduce, np.minimum.reduce, np.maximum.reduce


def outweighs_underflow(total: Value, weight: Value) -> bool:
    """Tell whether terms that were too small for a double are lost in the rounding of their total anyway."""
    return not np.any(np.abs(total) < 1e-280 * np.maximum(weight, 1))


def _weighted_sum(values: Floats, weights: Floats) -> Value:
    if len(values) <= _UNTHREADED_DOT:
        return values @ weights
    half = len(values) // 2
    return _weighted_sum(values[:half], weights[:half]) + _weighted_sum(values[half:], weights[half:])


def _without(gaps: NDArray[np.bool_], columns: list[Floats]) -> list[Floats]:
    """Return the columns without the rows marked, in no particular order."""
    if len(gaps) < _SHORT_BLOCK:
        places = (~gaps).nonzero()[0]
        return [column.take(places) for column in columns]
    # Filling the holes from the end moves far fewer values than closing them.
    kept = len(gaps) - np.count_nonzero(gaps)
    holes, fillers = gaps[:kept].nonzero()[0], kept + (~gaps[kept:]).nonzero()[0]
    shorter = [column[:kept].copy() for column in columns]
    for short, column in zip(shorter, columns, strict=True):
        short[holes] = column.take(fillers)
    return shorter


class BlockPairs(Pairs):
    """Pairs that are converted, filtered and reduced a block at a time. Trouble goes to `notes`."""

    def __init__(
        self,
        actual: Column,
        predicted: Column,
        drop: bool,
        notes: list[str],
        weights: Column | None = None,
        zero_weights: bool = False,
        weight_sum: float | None = None,
    ) -> None:
        self.actual, self.predicted, self.drop, self.notes = actual, predicted, drop, notes
        self.weights, self.zero_weights = weights, zero_weights
        self._weight_sum = weight_sum  # Of all the weights, if checking them found it.
        self.adjust: Adjustment | None = None  # Applied to the pairs that are kept.
        self._known: dict[Term | None, tuple[Value, Value]] = {}

    def _block(self, actual: Column, predicted: Column, weights: Any) -> tuple[Floats, Any, Any]:
        if self.drop:
            actual, actual_gaps = floats_and_gaps(actual)
            predicted, predicted_gaps = floats_and_gaps(predicted)
            gaps = actual_gaps | predicted_gaps
        else:
            actual, predicted, gaps = floats(actual), floats(predicted), None
        if weights is not None:
            weights = floats(weights)
            if self.zero_weights:
                gaps = weights == 0 if gaps is None else gaps | (weights == 0)
        if gaps is not None and np.count_nonzero(gaps):
            if weights is None:
                actual, predicted = _without(gaps, [actual, predicted])
            else:
                actual, predicted, weights = _without(gaps, [actual, predicted, weights])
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
        if weights is None:
            weight: Value = len(actual)
        elif weights is self.weights and self._weight_sum is not None:
            weight = self._weight_sum
        else:
            weight = _sum(weights)
        try:
            values = term.of(actual, predicted)
            total = _sum(values) if weights is None else _weighted_sum(values, weights)
        except FloatingPointError:
            with np.errstate(under="ignore"):
                values = term.of(actual, predicted)
                total = _sum(values if weights is None else values * weights)
            if not outweighs_underflow(total, weight):
                raise
        if term.trouble and not math.isfinite(total) and term.is_troubled(actual, predicted).any():
            self.notes.append(term.trouble)
        return total, weight

    def _reduced(self, term: Term | None) -> tuple[Value, Value]:
        if known := self._known.get(term):
            return known
        if len(self.actual) > BLOCK:
            self._reduce_together([term])
            return self._known[term]
        actual, predicted, weights = self._block(self.actual, self.predicted, self.weights)
        self._known[term] = reduced = self._reduce(term, actual, predicted, weights)
        return reduced

    def _reduce_together(self, terms: list[Term | None]) -> None:
        parts = np.array(self._map(lambda *block: [self._reduce(term, *block) for term in terms]))
        for term, (firsts, seconds) in zip(terms, parts.transpose(1, 2, 0), strict=True):
            self._known[term] = (firsts.sum(), seconds.sum()) if term else (firsts.min(), seconds.max())

    def prepare(self, formula: Callable[[Pairs], Value]) -> None:
        """Rehearse `formula` on a few pairs, then make all the reductions it asked for in one pass."""
        few = BlockPairs(self.actual[:2], self.predicted[:2], False, [])
        with np.errstate(all="ignore"):
            formula(few)
        if few._known:
            # A plain sum is slow to read from memory, so it waits until another term has filled the cache.
            self._reduce_together(sorted(few._known, key=lambda term: term is ACTUAL))

    def _gather(self, term: Term) -> Floats:
        """Return every term in one new array, in no particular order."""
        values = np.concatenate(self._map(lambda actual, predicted, _: term.of(actual, predicted)))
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

    def _adjusted(self, adjust: Adjustment) -> Pairs:
        twin = type(self)(self.actual, self.predicted, self.drop, self.notes, self.weights, self.zero_weights)
        twin.adjust = adjust
        return twin

    def against_mean(self) -> Pairs:
        def around(centre: Value) -> Pairs:
            return self._adjusted(lambda actual, _: (actual, centre))

        rough = self.mean(ACTUAL)
        return around(rough + around(rough).mean(ERROR))  # Two passes: a constant has no spread at all.

    def shifted(self, actual_by: Value, predicted_by: Value) -> Pairs:
        return self._adjusted(lambda actual, predicted: (actual - actual_by, predicted - predicted_by))

    def against_lag(self, season: int) -> Pairs:
        return type(self)(self.actual[season:], self.actual[:-season], self.drop, self.notes)

    def divide(self, numerator: Value, denominator: Value, name: str) -> Value:
        if denominator == 0:
            self.notes.append(f"zero denominator: {name} is 0")
        return numerator / denominator


class WidePairs(BlockPairs):
    """The same in wide numbers and in one block. It is slow, and for what overflows or underflows doubles."""

    @classmethod
    def of(cls, pairs: BlockPairs) -> "WidePairs":
        return cls(pairs.actual, pairs.predicted, pairs.drop, pairs.notes, pairs.weights, pairs.zero_weights)

    def _widened(self) -> tuple[Any, Any, Any]:
        kept = BlockPairs(self.actual, self.predicted, self.drop, [], self.weights, self.zero_weights)
        actual, predicted, weights = kept._block(self.actual, self.predicted, self.weights)
        columns: tuple[Any, Any] = Wide(actual), Wide(predicted)
        if self.adjust is not None:
            columns = self.adjust(*columns)
        return *columns, None if weights is None else Wide(weights)

    def _reduced(self, term: Term | None) -> tuple[Value, Value]:
        return self._reduce(term, *self._widened())

    def _quantiles(self, term: Term, probabilities: list[float]) -> list[Value]:
        actual, predicted, _ = self._widened()
        values: Any = term.of(actual, predicted)
        if np.isnan(self.mean(term).mantissa):  # A value is missing, or there is none.
            return [Wide(np.nan) for _ in probabilities]
        ordered = values.sorted()
        return [order.quantile_of_sorted(ordered, probability) for probability in probabilities]

    def median(self, term: Term) -> Value:
        return self._quantiles(term, [0.5])[0]

    def quartiles(self) -> tuple[Value, Value]:
        low, high = self._quantiles(ACTUAL, [0.25, 0.75])
        return low, high
