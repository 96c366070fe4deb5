"""What is special about an input, read from the data itself, and the tags that name such things."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rparity.core.case import Case
from rparity_fixtures import RValue

TAGS = {
    "clean": "ordinary values",
    "missing": "missing values",
    "infinite": "infinite values",
    "zeros": "zeros",
    "tiny": "values near zero",
    "negative": "negative values",
    "constant": "constant vectors",
    "ties": "ties",
    "empty": "empty input",
    "single": "a single value",
    "unequal-lengths": "unequal lengths",
    "out-of-range": "values outside the usual range",
    "text": "labels as text",
    "real": "real series",
    "seeded": "the seeded examples",
    "last-bit": "branches decided by the last bit",
    "r-types": "R's integer overflow, logicals and NaN as against NA",
    "overflow": "the largest and smallest doubles",
    "forms": "Python-only forms",
}


def gaps(vector: RValue) -> Any:
    if vector.is_numeric:
        return np.isnan(vector.values)
    return np.array([value is None for value in vector.values], dtype=bool)


def incomplete(vectors: Sequence[RValue]) -> Any:
    """Mark the places at which any of these vectors, all of one length, has a gap."""
    return np.any([gaps(vector) for vector in vectors], axis=0)


def _any_number(test: Callable[[Any], Any]) -> Callable[[Sequence[RValue]], bool]:
    return lambda vectors: any(vector.is_numeric and test(vector.values).any() for vector in vectors)


def _is_constant(vectors: Sequence[RValue]) -> bool:
    first = vectors[0]
    return first.is_numeric and len(first) > 1 and bool((first.values == first.values[0]).all())


def _has_no_complete_pair(vectors: Sequence[RValue]) -> bool:
    if len({len(vector) for vector in vectors}) > 1:
        return False
    return bool(incomplete(vectors).all())


_TRAITS: dict[str, Callable[[Sequence[RValue]], bool]] = {
    "unequal-lengths": lambda vectors: len({len(vector) for vector in vectors}) > 1,
    "unbroadcastable": lambda vectors: len({len(vector) for vector in vectors} - {1}) > 1,
    "empty": lambda vectors: any(len(vector) == 0 for vector in vectors),
    "single": lambda vectors: any(len(vector) == 1 and not vector.scalar for vector in vectors),
    "missing": lambda vectors: any(gaps(vector).any() for vector in vectors),
    "missing-actuals": lambda vectors: bool(gaps(vectors[0]).any()),
    "no-complete-pair": _has_no_complete_pair,
    "infinite": _any_number(np.isinf),
    "negative": _any_number(lambda values: values < 0),
    "zeros": _any_number(lambda values: values == 0),
    "zero-actuals": lambda vectors: _any_number(lambda values: values == 0)(vectors[:1]),
    "constant": _is_constant,
    "all-zero": lambda vectors: _is_constant(vectors) and vectors[0].values[0] == 0,
}


def traits(case: Case) -> set[str]:
    return {name for name, holds in _TRAITS.items() if case.vectors and holds(case.vectors)}


def _hangs_on_last_bit(vector: RValue) -> bool:
    """Tell whether a spread or a sum is zero but for rounding, so that how it is summed matters."""
    values = vector.values[np.isfinite(vector.values)] if vector.is_numeric else np.zeros(0)
    if len(values) < 2 or not (values * 1024 % 1).any():
        return False
    return bool(min(np.ptp(values), abs(values.sum())) <= 1e-3 * np.abs(values).max())


def tags_of(case: Case) -> tuple[str, ...]:
    """Return the tags that a generated case has earned."""
    found = traits(case) & TAGS.keys()
    found |= {"constant" for vector in case.vectors if _is_constant([vector])}
    found |= {"last-bit" for vector in case.vectors if _hangs_on_last_bit(vector)}
    return tuple(sorted(found)) or ("clean",)
