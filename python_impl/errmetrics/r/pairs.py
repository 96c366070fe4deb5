"""`Pairs` under a convention: R's arithmetic, and every declared departure from the textbook."""

from collections.abc import Callable
from typing import Any

import numpy as np

from errmetrics import order, terms
from errmetrics.formulas import Pairs, Value, mae
from errmetrics.inputs import Floats
from errmetrics.r import arithmetic
from errmetrics.r.model import Call, with_na
from errmetrics.r.vectors import RVector
from errmetrics.terms import ABSOLUTE, ACTUAL_SIZE, SQUARED_LOG, Term

_TINY = float(np.sqrt(np.finfo(float).eps))


class ConventionalPairs(Pairs):
    """`actual` and `predicted` are paired off. `own` is each vector as its summaries see it."""

    def __init__(self, call: Call, actual: RVector, predicted: RVector) -> None:
        self.call, self.rules = call, call.rules
        self.given = actual, predicted
        self.whole = actual.is_whole and predicted.is_whole
        self.own = actual.numbers(), predicted.numbers()
        missing = self.rules.missing
        if missing == "drop-separately":
            self.own = call.present(actual), call.present(predicted)
        self.actual, self.predicted = call.aligned(*self.own)
        if self.rules.lengths == "truncate-predicted":
            self.own = self.actual, self.predicted
        self.paired = len(self.actual)
        if (
            missing in ("drop", "counted")
            and (gaps := np.isnan(self.actual) | np.isnan(self.predicted)).any()
        ):
            self.actual, self.predicted = self.actual[~gaps], self.predicted[~gaps]
            if self.rules.unpaired_kept:
                self.own = self.own[0][~actual.gaps()], self.own[1][~predicted.gaps()]
            else:
                self.own = self.actual, self.predicted
        self.propagates = missing == "propagate"
        self._basis = int(self.rules.normalised_by_predicted)

    # Terms

    def terms(self, term: Term) -> Floats:
        """Return the term of each pair, undefined ones included."""
        actual, predicted = self.actual, self.predicted
        if term is SQUARED_LOG:
            return self._squared_logs()
        values = term.numerator(actual, predicted)
        overflows = self.whole and self.rules.integers_overflow
        if overflows:
            values = with_na(values, self.call.overflowed(terms.error(actual, predicted)))
        if term.denominator is None:
            return values
        sizes = term.denominator(actual, predicted)
        if overflows:
            sizes = with_na(sizes, self.call.overflowed(sizes))
        if self.rules.order == "halves-first":
            return values / (sizes / 2) / 2
        signed = actual + predicted if term.denominator is terms.pair_size else actual
        return np.asarray(self._quotients(values, signed if self.rules.signed else sizes, signed))

    def _squared_logs(self) -> Floats:
        lowest = np.fmin.reduce(np.concatenate(self.own), initial=0)
        if lowest <= -1 and self.rules.log_domain == "refuse":
            raise ValueError("values of -1 or less are refused")
        if lowest < -1:
            self.call.warn("the logarithm of a negative number is NaN")
        if self.rules.plain_log:
            return terms.squared_error(np.log(1 + self.actual), np.log(1 + self.predicted))
        return SQUARED_LOG.of(self.actual, self.predicted)

    def _quotients(self, values: Any, sizes: Any, signed: Any) -> Any:
        """Divide, doing at zero what the convention does. `signed` is `sizes` before its sign was taken."""
        epsilon = self.rules.epsilon
        match self.rules.zeros:
            case "refuse" if np.any(sizes == 0):
                raise ValueError("a zero denominator is refused")
            case "skip" if np.ndim(sizes):
                return values[sizes != 0] / sizes[sizes != 0]
            case "zero":
                return np.where(sizes == 0, 0, values / sizes)
            case "nan":
                return np.where(sizes == 0, np.nan, values / sizes)
            case "nan-if-tiny":
                if not (tiny := np.abs(sizes) < _TINY).any():
                    self.call.require_defined(np.max(sizes, initial=0))
                return np.where(tiny, np.nan, values / sizes)
            case "floor":
                sizes = np.maximum(sizes, epsilon)
            case "added":
                sizes = sizes + epsilon
            case "shifted":
                sizes = np.abs(signed + epsilon)
            case "replaced":
                sizes = np.where(sizes == 0, epsilon, sizes)
        return values / sizes

    def defined(self, values: Floats) -> Floats:
        """Return terms with the undefined ones kept, skipped or counted as 0."""
        if self.rules.undefined == "propagate" or not (undefined := np.isnan(values)).any():
            return values
        if self.propagates and any(vector.gaps().any() for vector in self.given):
            return values
        return values[~undefined] if self.rules.undefined == "skip" else np.where(undefined, 0, values)

    # Reductions

    def _sum(self, values: Floats) -> Value:
        return values.sum() if self.rules.plain_sums else arithmetic.close_total(values)

    def _mean(self, values: Floats, whole: bool = False) -> Value:
        if self.rules.plain_sums:
            return values.sum() / np.float64(len(values))
        return arithmetic.close_mean(values, whole)

    def _divisor(self, term_count: int) -> np.float64:
        actual, predicted = self.given
        if self.rules.missing == "counted":
            return np.float64(self.paired)
        match self.rules.divisor:
            case "actual":
                return np.float64(len(actual.values) - (self.paired - term_count))
            case "predicted":
                return np.float64(len(self.own[1]))
            case "larger-gap":
                return np.float64(len(actual.values) - max(actual.gaps().sum(), predicted.gaps().sum()))
            case "n-1":
                return np.float64(term_count - 1)
        return np.float64(term_count)

    def average(self, values: Floats) -> Value:
        values = self.defined(values)
        divisor = self._divisor(len(values))
        if self.rules.order == "sum-first":
            return (1 / divisor) * self._sum(values)
        if self.rules.divisor == "terms" and divisor == len(values):
            return self._mean(values)
        return self._sum(values) / divisor

    def count(self) -> Value:
        return len(self.own[self._basis]) + self.rules.population_sd

    def total(self, term: Term) -> Value:
        if term is ACTUAL_SIZE or term is terms.ACTUAL:
            return self._sum(term.of(self.own[self._basis], self.predicted))
        return self._sum(self.defined(self.terms(term)))

    def mean(self, term: Term) -> Value:
        if term is terms.ACTUAL:
            return self.centre()
        values = self.terms(term)
        if self.rules.order in ("sum-first", "percent-first") and term.denominator:
            values, self.call.scale = values * self.call.scale, 1
        return self.average(values)

    def median(self, term: Term) -> Value:
        return order.median(self.defined(self.terms(term)))

    # Summaries of one vector

    def centre(self) -> Value:
        return self._mean(self.own[self._basis], self.given[self._basis].is_whole)

    def extent(self, which: int) -> Value:
        """Return the range of the actuals (0) or of the predictions (1)."""
        values = self.own[which]
        if not len(values):
            self.call.warn("there are no values to take the range of")
        extent = values.max(initial=-np.inf) - values.min(initial=np.inf)
        overflows = self.rules.integers_overflow and self.given[which].is_whole and len(values)
        return np.float64(np.nan) if overflows and self.call.overflowed(extent) else extent

    def extremes(self) -> tuple[Value, Value]:
        return 0, self.extent(self._basis)

    def quartiles(self) -> tuple[Value, Value]:
        low, high = order.quantiles(self.own[self._basis].copy(), (0.25, 0.75), self.rules.quantile_type)
        return np.float64(low), high

    def spread(self, by: str) -> Value:
        values = self.own[self._basis]
        match by:
            case "mean" if self.rules.signed:
                return self.centre()
            case "median":
                return np.float64(order.median(values.copy()))
            case "max":
                return values.max(initial=-np.inf)
            case "mean-size":
                return self._mean(np.abs(values))
        return super().spread(by)

    def _baseline(self, actual: RVector, predicted: RVector, **changes: Any) -> "ConventionalPairs":
        call = Call(self.rules._replace(lengths="recycle", divisor="terms", **changes))
        call.warnings = self.call.warnings
        baseline = ConventionalPairs(call, actual, predicted)
        baseline.propagates = False  # A NaN here is an undefined summary, not missing input.
        return baseline

    def against_mean(self) -> "ConventionalPairs":
        values = self.own[self._basis]
        centres = np.broadcast_to(self.centre(), values.shape)
        return self._baseline(RVector(values), RVector(centres), missing="propagate")

    def against_lag(self, season: int) -> Pairs:
        values, type_ = self.own[self._basis], self.given[self._basis].type
        changes: dict[str, Any] = {} if self.rules.naive_gaps == "closed" else {"undefined": "skip"}
        if self.rules.naive_gaps == "kept":
            values = self.given[self._basis].values
        if len(values) < season + (self.rules.short_series == "refuse"):
            raise ValueError(f"{len(values)} values are too few for a step of {season}")
        later, earlier = values[season:], values[: len(values) - season]
        return self._baseline(RVector(later, type_), RVector(earlier, type_), **changes)

    def shifted(self, actual_by: Value, predicted_by: Value) -> Pairs:
        actual, predicted = RVector(self.actual - actual_by), RVector(self.predicted - predicted_by)
        return self._baseline(actual, predicted, missing="propagate", normalised_by_predicted=False)

    # Normalising

    def divide(self, numerator: Value, denominator: Value, name: str) -> Value:
        match self.rules.flat:
            case "finite" if denominator == 0 or numerator == 0:
                return np.float64(numerator != 0)
            case "nan-if-tiny" if denominator / (self.count() - 1) < _TINY:
                return np.float64(np.nan)
        return self._quotients(np.float64(numerator), np.float64(denominator), denominator)

    def scaled_error(self, scale: Value, name: str) -> Value:
        self.call.require_defined(scale)
        if scale == 0 and self.rules.flat == "unscaled":
            self.call.warn("the true values are constant, so this is the plain MAE")
            return mae(self)
        if self.rules.order == "scale-first":
            return self.average(self._quotients(self.terms(ABSOLUTE), scale, scale))
        return super().scaled_error(scale, name)


def paired(formula: Callable[..., Value]) -> Callable[..., Value]:
    """Make a formula over `Pairs` the formula of a `Model`."""

    def run(call: Call, actual: RVector, predicted: RVector, **options: Any) -> Value:
        return formula(ConventionalPairs(call, actual, predicted), **options)

    return run
