"""The choices that make one implementation of a metric differ from another."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

Check: TypeAlias = Literal["allow", "refuse"]


class Behaviour(NamedTuple):
    """A way to act, as a cause: `does` completes "It …", and `fix` tells a port how to do the same."""

    id: str
    does: str
    fix: str


@dataclass(frozen=True, eq=False)
class Quirk:
    """A behaviour of one or two functions. It is declared beside their formula, which asks `has` for it."""

    id: str
    does: str
    fix: str
    witness: str  # The fixture that shows it best.
    otherwise: Behaviour  # What the formula does without it.
    diagnosed: bool = True  # Whether it is tried as the cause of a port's mismatch.


class Convention(NamedTuple):
    """The choices that several functions share, and the quirks of one.

    Each default is the textbook's. `rparity explain` describes every value.
    """

    # Which input is taken
    lengths: Literal[
        "refuse",
        "refuse-late",
        "recycle",
        "recycle-multiples",
        "index",
        "broadcast",
        "truncate",
        "truncate-predicted",
    ] = "refuse"
    empty: Literal["refuse", "allow", "zero", "nan"] = "refuse"
    single: Literal["allow", "refuse", "nan"] = "allow"
    infinite: Check = "allow"
    logical: Literal["allow", "refuse", "refuse-predicted"] = "allow"
    negative: Check = "allow"
    all_zero: Check = "allow"
    swapped: bool = False
    # Missing and undefined values
    missing: Literal[
        "propagate",
        "propagate-first",
        "refuse",
        "refuse-anyway",
        "refuse-actual",
        "drop",
        "drop-separately",
        "counted",
        "zero",
        "int-min",
    ] = "propagate"
    warns_of_missing: bool = False
    unpaired_kept: bool = False
    undefined: Literal["propagate", "skip", "zero"] = "propagate"
    undefined_stops: bool = False
    divisor: Literal["terms", "actual", "predicted", "larger-gap", "n-1"] = "terms"
    # Denominators
    zeros: Literal[
        "divide", "refuse", "skip", "zero", "nan", "nan-if-tiny", "floor", "added", "shifted", "replaced"
    ] = "divide"
    epsilon: float = sys.float_info.epsilon
    signed: bool = False
    normaliser: Literal["mean", "range", "iqr", "sd", "median", "max", "mean-size"] = "mean"
    normalised_by_predicted: bool = False
    quantile_type: int = 7
    population_sd: bool = False
    flat: Literal["divide", "unscaled", "finite", "nan-if-tiny"] = "divide"
    # Scale
    percent: bool = False
    negated: bool = False
    halved: bool = False
    # Arithmetic
    integers_overflow: bool = False
    plain_sums: bool = False
    order: Literal["mean-first", "sum-first", "percent-first", "halves-first", "scale-first"] = "mean-first"
    plain_log: bool = False
    log_domain: Literal["nan", "refuse"] = "nan"
    ties: Literal["exact", "nearest-double", "scaled", "half-up"] = "exact"
    sampler: Literal["Rejection", "Rounding", "numpy-legacy", "numpy-default", "python"] = "Rejection"
    # The naive forecast that scales MASE and RMSSE
    short_series: Literal["refuse", "missing"] = "refuse"
    naive_gaps: Literal["closed", "skipped", "kept"] = "closed"
    quirks: frozenset[Quirk] = frozenset()

    def has(self, quirk: Quirk) -> bool:
        return quirk in self.quirks

    def having(self, *quirks: Quirk) -> "Convention":
        return self._replace(quirks=self.quirks.union(quirks))

    def value_of(self, key: str) -> Any:
        """Return a field by its name, or a quirk by its id; None if the quirk is absent."""
        if key in self._fields:
            return getattr(self, key)
        return next((quirk for quirk in self.quirks if quirk.id == key), None)

    def changed(self, settings: Mapping[str, Any]) -> "Convention":
        """Return the convention with these values, keyed as in `value_of`."""
        kept = [quirk for quirk in self.quirks if quirk.id not in settings]
        added = [value for value in settings.values() if isinstance(value, Quirk)]
        fields = {key: value for key, value in settings.items() if key in self._fields}
        return self._replace(**fields, quirks=frozenset(kept + added))


TEXTBOOK = Convention()
