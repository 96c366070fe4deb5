"""Compare labels as R does: as numbers, or as text if either side is text."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from errmetrics.r.model import Call
from errmetrics.r.vectors import RVector, is_na


def equal(call: Call, first: RVector, second: RVector) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark the pairs that are equal, and those where that is unknown."""
    if first.is_numeric and second.is_numeric:
        left, right = call.aligned(first.values, second.values)
        return left == right, np.isnan(left) | np.isnan(right)
    left, right = call.aligned(first.text(), second.text())
    return left == right, RVector(left, "character").gaps() | RVector(right, "character").gaps()


def is_one(vector: RVector) -> NDArray[np.bool_]:
    return np.asarray(vector.values == (1 if vector.is_numeric else "1"), dtype=bool)


def keys(first: RVector, second: RVector) -> tuple[list[Hashable], list[Hashable]]:
    """Return labels that are equal where R's `match` finds them so: NA matches NA, and NaN matches NaN."""
    if first.is_numeric and second.is_numeric:
        return _number_keys(first), _number_keys(second)
    return first.text().tolist(), second.text().tolist()


def _number_keys(vector: RVector) -> list[Hashable]:
    return [x if x == x else "NA" if is_na(np.array(x)) else "NaN" for x in vector.values.tolist()]


def distinct(vector: RVector, among: RVector | None = None) -> RVector:
    """Return a long `vector` with few repeats, and few labels not `among` others, so that a set is cheap."""
    values = vector.values
    if len(values) < 100 or not vector.is_numeric:
        return vector
    if among and among.is_numeric:
        values = values[np.isin(values, among.values) | np.isnan(values)]
    bits = np.sort(values.view(np.uint64))
    return RVector(np.concatenate([bits[:1], bits[1:][bits[1:] != bits[:-1]]]).view(np.float64), vector.type)
