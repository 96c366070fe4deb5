"""A model of a function: a formula, run under a convention."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from errmetrics.inputs import Floats, refuse_reordered, require_flag
from errmetrics.r.convention import TEXTBOOK, Convention
from errmetrics.r.vectors import INTEGER_MAX, NA, RVector, as_vector


class RWarning(RuntimeWarning):
    """R warns about this input."""


class Unmodelled(Exception):
    """The real function takes these arguments, and its model cannot tell what it would answer."""


class Call:
    """One evaluation: the rules in force, and the warnings given so far."""

    __slots__ = ("rules", "scale", "warnings")

    def __init__(self, rules: Convention) -> None:
        self.rules = rules
        self.scale = 100 if rules.percent else 1  # Still to be applied to the result.
        self.warnings: list[str] = []

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def overflowed(self, whole: Any) -> Any:
        """Mark what does not fit an R integer, and warn if there is any."""
        too_large = np.abs(whole) > INTEGER_MAX
        if too_large.any():
            self.warn("integer overflow gives NA")
        return too_large

    def require_defined(self, *values: Any) -> None:
        """Stop where R would branch on a comparison with NaN."""
        if self.rules.undefined_stops and any(value != value for value in values):
            raise ValueError("a summary of the input is undefined, and R stops there")

    def aligned(self, first: Any, second: Any) -> tuple[Any, Any]:
        """Return two arrays at one length, as the convention pairs them."""
        shorter, longer = sorted((len(first), len(second)))
        rule = self.rules.lengths
        if shorter == longer:
            return first, second
        uneven = shorter == 0 or longer % shorter != 0
        if (
            (rule == "broadcast" and 1 not in (shorter, longer))
            or (rule == "recycle-multiples" and uneven)
            or (rule == "truncate-predicted" and len(second) < len(first))
        ):
            raise ValueError(f"the lengths {len(first)} and {len(second)} cannot be paired")
        if rule in ("truncate", "truncate-predicted") or shorter == 0:
            return first[:shorter], second[:shorter]
        if uneven:
            self.warn(f"the shorter vector is recycled, though {longer} is not a multiple of {shorter}")
        return np.resize(first, longer), np.resize(second, longer)

    def present(self, vector: RVector) -> Floats:
        """Return a lone vector's numbers, without the missing ones if the convention drops them."""
        values = vector.numbers()
        if self.rules.missing in ("drop", "drop-separately") and (gaps := np.isnan(values)).any():
            return values[~gaps]
        return values

    def run(self, formula: Callable[..., Any], vectors: Sequence[RVector], options: Mapping[str, Any]) -> Any:
        """Return the formula's value, or raise ValueError if the convention refuses the input."""
        rules = self.rules
        if rules.swapped:
            vectors = vectors[::-1]
        shortest = min((len(vector.values) for vector in vectors), default=2)
        _check_lengths(rules, vectors, shortest)
        if shortest == 0 and rules.empty != "allow":
            return 0.0 if rules.empty == "zero" else np.nan
        with np.errstate(all="ignore"):
            vectors = [self._checked(vector) for vector in vectors]
            if rules.all_zero == "refuse" and vectors and shortest and not vectors[0].values.any():
                raise ValueError("every observed value is 0")
            if rules.logical == "refuse-predicted" and vectors and vectors[-1].type == "logical":
                raise ValueError("logical predictions are refused")
            if rules.missing == "refuse-actual" and vectors and vectors[0].gaps().any():
                raise ValueError("missing actual values are refused")
            if rules.missing == "propagate-first" and any(vector.gaps().any() for vector in vectors):
                return NA
            if shortest == 1 and rules.single == "nan":
                return np.nan
            value = formula(self, *vectors, **options)
            factor = self.scale * (-1 if rules.negated else 1) * (0.5 if rules.halved else 1)
            return value if factor == 1 else value * factor

    def _checked(self, vector: RVector) -> RVector:
        rules = self.rules
        if rules.logical == "refuse" and vector.type == "logical":
            raise ValueError("logical values are refused")
        if vector.is_numeric:
            if rules.infinite == "refuse" and np.isinf(vector.values).any():
                raise ValueError("infinite values are refused")
            if rules.negative == "refuse" and (vector.values < 0).any():
                raise ValueError("negative values are refused")
        if rules.missing == "propagate" or not (gaps := vector.gaps()).any():
            return vector
        if rules.missing == "refuse":
            raise ValueError("R refuses missing values")
        if rules.missing == "refuse-anyway":
            raise ValueError("R refuses missing values, and this version does so even with na.rm")
        if rules.warns_of_missing:
            self.warn(f"{gaps.sum()} missing values are left out")
        if rules.missing in ("zero", "int-min") and vector.is_numeric:
            return RVector(np.where(gaps, 0 if rules.missing == "zero" else -(2**31), vector.values))
        return vector


def _check_lengths(rules: Convention, vectors: Sequence[RVector], shortest: int) -> None:
    lengths = [len(vector.values) for vector in vectors]
    if rules.lengths == "refuse" and len(set(lengths)) > 1:
        raise ValueError(f"the lengths differ: {lengths[0]} actual and {lengths[1]} predicted")
    if rules.empty == "refuse" and shortest == 0:
        raise ValueError("empty input is refused")
    if rules.single == "refuse" and shortest == 1:
        raise ValueError("at least two values are needed")


class Model(NamedTuple):
    """What a function computes. The last two are its conventions when `na.rm` is not at its default."""

    formula: Callable[..., Any]
    convention: Convention = TEXTBOOK
    with_na_rm: Convention | None = None
    without_na_rm: Convention | None = None

    def rules(self, na_rm: bool) -> Convention:
        return (self.with_na_rm if na_rm else self.without_na_rm) or self.convention

    def number(self, *vectors: object, na_rm: bool = False, **options: object) -> float:
        return float(self._answer(vectors, na_rm, options))

    def vector(self, *vectors: object, na_rm: bool = False, **options: object) -> Floats:
        return np.asarray(self._answer(vectors, na_rm, options), dtype=np.float64)

    def _answer(self, vectors: Sequence[object], na_rm: bool, options: Mapping[str, Any]) -> Any:
        require_flag("na_rm", na_rm)
        for name in options.keys() & ("k", "beta", "digits", "step_size", "trim"):
            if not isinstance(options[name], Real):
                raise ValueError(f"{name} must be one number; got {options[name]!r}")
        if len(vectors) == 2:
            refuse_reordered(vectors[0], vectors[1])
        names = ("actual", "predicted") if len(vectors) == 2 else ("the input",)
        call = Call(self.rules(na_rm))
        value = call.run(self.formula, list(map(as_vector, vectors, names)), options)
        for message in dict.fromkeys(call.warnings):
            warnings.warn(message, RWarning, stacklevel=4)
        return value


def with_na(values: Floats, where: Any) -> Floats:
    return np.where(where, NA, values) if where.any() else values
