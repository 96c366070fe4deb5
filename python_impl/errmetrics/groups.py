"""`Pairs` for `score`: every reduction gives one value for each group."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from errmetrics.blocks import NO_PAIRS, BlockPairs, outweighs_underflow
from errmetrics.evaluation import compute
from errmetrics.formulas import Pairs, Value
from errmetrics.grouping import Codes, Grouping
from errmetrics.inputs import Floats
from errmetrics.terms import ACTUAL, ERROR, Term


class GroupPairs(Pairs):
    """Pairs in groups. Rows that are left out stay in place and add nothing. Trouble goes to `notes`."""

    def __init__(
        self,
        actual: Floats,
        predicted: Floats,
        weights: Floats | None,
        drop: bool,
        grouping: Grouping,
        notes: list[str],
        left_out: Any = None,
    ) -> None:
        self.actual, self.predicted, self.weights = actual, predicted, weights
        self.drop, self.grouping, self.notes = drop, grouping, notes
        if left_out is None and drop:
            left_out = np.isnan(actual) | np.isnan(predicted)
        if weights is not None:
            left_out = weights == 0 if left_out is None else left_out | (weights == 0)
        self.left_out = left_out
        self._totals: dict[Term, Floats] = {}

    def apply(self, formula: Callable[[Pairs], Value]) -> Value:
        """Return the formula's value for each group. If any leaves the range of doubles, each goes alone."""
        try:
            with np.errstate(all="ignore", over="raise", under="raise"):
                return formula(self)
        except FloatingPointError:
            self.notes.clear()
            return [self._apply_to(rows, formula) for rows in self.grouping.members()]

    def _apply_to(self, rows: Codes, formula: Callable[[Pairs], Value]) -> float:
        weights = None if self.weights is None else self.weights[rows]
        alone = BlockPairs(
            self.actual[rows], self.predicted[rows], self.drop, [], weights, weights is not None
        )
        value = compute(formula, alone, (), 1)
        self.notes.extend(alone.notes)
        return value

    def _reduce(self, operation: np.ufunc, neutral: float, values_of: Callable[[slice], Any]) -> Floats:
        if self.left_out is None:
            return self.grouping.reduce(operation, neutral, values_of)
        return self.grouping.reduce(
            operation, neutral, lambda part: np.where(self.left_out[part], neutral, values_of(part))
        )

    def _by_group(self, values: Floats) -> Any:
        """Return a pandas grouping that skips the rows left out."""
        if self.left_out is not None:
            values = np.where(self.left_out, np.nan, values)
        codes: Any = pd.Categorical.from_codes(self.grouping.codes, pd.RangeIndex(self.grouping.size))
        return pd.Series(values, copy=False).groupby(codes, observed=False)

    @cached_property
    def _weight(self) -> Value:
        if self.left_out is None:
            return self.grouping.counts
        weights = self.weights
        return self._reduce(np.add, 0.0, lambda part: 1.0 if weights is None else weights[part])

    def count(self) -> Value:
        if (self._weight == 1).any():
            self.notes.append("zero denominator: one value has no standard deviation")
        return self._weight

    def total(self, term: Term) -> Value:
        def values_of(part: slice) -> Floats:
            values = term.of(self.actual[part], self.predicted[part])
            return values if self.weights is None else values * self.weights[part]

        if term not in self._totals:
            try:
                self._totals[term] = self._reduce(np.add, 0.0, values_of)
            except FloatingPointError:
                with np.errstate(under="ignore"):
                    totals = self._reduce(np.add, 0.0, values_of)
                if not outweighs_underflow(totals, self._weight):
                    raise
                self._totals[term] = totals
        totals = self._totals[term]
        if term.trouble and not np.isfinite(totals).all():
            troubled = term.is_troubled(self.actual, self.predicted)
            if (troubled if self.left_out is None else troubled & ~self.left_out).any():
                self.notes.append(term.trouble)
        if not self._weight.all():
            self.notes.append(NO_PAIRS)
        return totals

    def mean(self, term: Term) -> Value:
        return self.total(term) / self._weight

    def median(self, term: Term) -> Value:
        medians = self._by_group(term.of(self.actual, self.predicted)).median().to_numpy()
        return np.where(np.isnan(self.total(term)), np.nan, medians)  # pandas skips NaN.

    def extremes(self) -> tuple[Value, Value]:
        actual = self.actual.__getitem__
        return self._reduce(np.minimum, np.inf, actual), self._reduce(np.maximum, -np.inf, actual)

    def quartiles(self) -> tuple[Value, Value]:
        np.subtract(*self.extremes())  # pandas subtracts neighbours, and would not report an overflow.
        low, high = self._by_group(self.actual).quantile([0.25, 0.75]).to_numpy().reshape(-1, 2).T
        return low, high

    def against_mean(self) -> Pairs:
        def around(centres: Floats) -> GroupPairs:
            predicted = centres.take(self.grouping.codes)
            return GroupPairs(
                self.actual, predicted, self.weights, False, self.grouping, self.notes, self.left_out
            )

        rough = self.mean(ACTUAL)
        return around(rough + around(rough).mean(ERROR))  # Two passes: a constant has no spread at all.

    def shifted(self, actual_by: Value, predicted_by: Value) -> Pairs:
        codes = self.grouping.codes
        actual, predicted = self.actual - actual_by.take(codes), self.predicted - predicted_by.take(codes)
        return GroupPairs(actual, predicted, self.weights, False, self.grouping, self.notes, self.left_out)

    def against_lag(self, season: int) -> Pairs:
        rows = self.grouping.codes.argsort(kind="stable")
        codes, actual = self.grouping.codes[rows], self.actual[rows]
        later = (codes[season:] == codes[:-season]).nonzero()[0] + season
        grouping = Grouping(self.grouping.size, len(later), codes[later])
        return GroupPairs(actual[later], actual[later - season], None, self.drop, grouping, self.notes)

    def divide(self, numerator: Value, denominator: Value, name: str) -> Value:
        if not denominator.all():
            self.notes.append(f"zero denominator: {name} is 0")
        return numerator / denominator
