"""What is special about an input, read from the data itself, and the tags that name such things."""

from collections.abc import Sequence
from functools import lru_cache, reduce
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
    "generated": "inputs made to fit the function",
    "derived": "variations of your own cases",
    "options": "options away from their defaults",
    "limits": "values at the constants in the code",
    "long": "long vectors",
    "factor": "factors",
    "series": "time series",
    "matrix": "matrices",
    "optional": "kinds of input that the port may refuse",
}


def gaps(vector: RValue) -> Any:
    if vector.is_numeric:
        return np.isnan(vector.values)
    return np.array([value is None for value in vector.values], dtype=bool)


def incomplete(vectors: Sequence[RValue]) -> Any:
    """Mark the places at which any of these vectors, all of one length, has a gap."""
    return reduce(np.logical_or, map(gaps, vectors))


def _is_constant(vector: RValue) -> bool:
    return vector.is_numeric and len(vector) > 1 and bool((vector.values == vector.values[0]).all())


def _of_lengths(case: Case) -> dict[str, bool]:
    paired = {len(vector) for vector in case.vectors}
    lengths = {len(column) for column in case.columns if len(column) != 1 or not case.data}
    lengths |= {len(vector) for vector in case.vectors if not vector.scalar}
    return {
        "unequal-lengths": len(paired) > 1,
        "unbroadcastable": len(paired - {1}) > 1,
        "empty": 0 in lengths,
        "single": 1 in paired or lengths == {1},
        "no-complete-pair": len(paired) == 1 and bool(incomplete(case.vectors).all()),
    }


@lru_cache(maxsize=4096)
def traits(case: Case) -> frozenset[str]:
    if not (columns := case.columns):
        return frozenset(["empty"] if any(not len(vector) for vector in case.vectors) else [])
    numbers = np.concatenate([np.zeros(0), *(column.values for column in columns if column.is_quantity)])
    first = columns[0]
    found = _of_lengths(case) | {
        "missing": any(gaps(column).any() for column in columns),
        "infinite": np.isinf(numbers).any(),
        "negative": (numbers < 0).any(),
        "zeros": (numbers == 0).any(),
    }
    if case.data:
        found |= {
            "missing-actuals": gaps(first).any(),
            "zero-actuals": first.is_quantity and (first.values == 0).any(),
            "constant": _is_constant(first),
            "all-zero": _is_constant(first) and first.values[0] == 0,
        }
    return frozenset(name for name, holds in found.items() if holds)


def _hangs_on_last_bit(vector: RValue) -> bool:
    """Tell whether a spread or a sum is zero but for rounding, so that how it is summed matters."""
    values = vector.values[np.isfinite(vector.values)] if vector.is_quantity else np.zeros(0)
    if len(values) < 2 or not (values * 1024 % 1).any():
        return False
    return bool(min(np.ptp(values), abs(values.sum())) <= 1e-3 * np.abs(values).max())


def kinds_of(case: Case) -> set[str]:
    """Return the tags for the kinds of value in a case, other than plain numbers."""
    found = set()
    for column in case.columns:
        if column.type == "character":
            found.add("text")
        if column.attributes:
            is_series = "tsp" in column.attributes or "zoo" in column.classes
            marks = {"factor": column.is_factor, "series": is_series, "matrix": len(column.dim) > 1}
            found.update(kind for kind, holds in marks.items() if holds)
    return found


def _is_labels(vector: RValue) -> bool:
    return set(vector.values[:1000].tolist()) == {0, 1}


def oddities(case: Case) -> set[str]:
    """Return the tags for what makes a case an edge. Zeros do not, where they are one of two labels."""
    found = set(traits(case) & TAGS.keys())
    if "zeros" in found and all(_is_labels(c) for c in case.columns if c.is_quantity and not c.values.all()):
        found.remove("zeros")
    found |= {"constant" for vector in case.vectors if _is_constant(vector)}
    found |= {"last-bit" for vector in case.vectors if _hangs_on_last_bit(vector)}
    return found
