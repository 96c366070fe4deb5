"""Turn whatever a user passes into one-dimensional numbers."""

import sys
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
# A flat NumPy, masked or pandas array of any numeric dtype. It is converted a slice at a time.
Column: TypeAlias = Any

_FLOAT64 = np.dtype(np.float64)


def as_column(values: object, name: str) -> Column:
    """Return `values` as a flat numeric column, without a copy where it is one already."""
    column = flat(values, name)
    if column.dtype.kind in "fiub":
        return column
    return from_objects(column, name, np.nan)


def flat(values: Any, name: str) -> Column:
    """Return `values` as a flat array of whatever dtype it has."""
    if type(values) is np.ndarray and values.ndim == 1:
        return values
    if hasattr(values, "iloc"):
        if values.ndim == 2 and values.shape[1] == 1:
            values = values.iloc[:, 0]
        values = values.values
    if hasattr(values, "isna") and hasattr(values, "take"):  # A pandas extension array.
        return values if values.dtype.kind in "fiub" else np.asarray(values, dtype=object)
    try:
        array = np.asanyarray(values)
    except ValueError:
        raise ValueError(f"{name} must be a flat sequence of numbers; it holds nested ones") from None
    if array.dtype.kind == "U" and isinstance(values, list | tuple):
        array = np.array(values, dtype=object)  # NumPy would turn the numbers among them into text.
    if array.ndim > 1 and array.shape[1:] != (1,):
        raise ValueError(f"{name} must be a vector or an (n, 1) column; its shape is {array.shape}")
    return (array if hasattr(array, "mask") else np.asarray(array)).reshape(-1)


def floats(column: Column, missing: float = np.nan) -> Floats:
    """Return a numeric column in float64, with `missing` for masked and `pd.NA` entries."""
    if type(column) is np.ndarray:
        return column if column.dtype is _FLOAT64 else column.astype(np.float64)
    if hasattr(column, "isna"):
        return np.asarray(column.to_numpy(dtype=np.float64, na_value=missing))
    return np.asarray(column.astype(np.float64).filled(missing))


def is_missing_marker(item: object) -> bool:
    """Tell whether `item` is None, `pd.NA` or NumPy's masked constant."""
    return (
        item is None
        or item is getattr(sys.modules.get("pandas"), "NA", None)
        or item is getattr(sys.modules.get("numpy.ma"), "masked", None)
    )


def from_objects(column: Column, name: str, missing: float) -> Floats:
    """Convert entry by entry, refusing whatever is neither a number nor missing."""
    if column.dtype.kind in "mM":
        raise ValueError(f"{name} must hold numbers; it holds dates or durations ({column.dtype})")
    numbers = np.empty(len(column))
    for position, item in enumerate(column.tolist()):
        if isinstance(item, float | int | Real | Decimal | np.bool_) and not isinstance(item, np.timedelta64):
            numbers[position] = item
        elif is_missing_marker(item):
            numbers[position] = missing
        else:
            what = "text" if isinstance(item, str | bytes) else f"a {type(item).__name__}"
            raise ValueError(f"{name} must hold numbers; position {position} is {what}: {item!r:.60}")
    return numbers


def require_flag(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False; got {value!r}")


def refuse_reordered(first: Any, second: Any, names: str = "actual and predicted") -> None:
    """Refuse two Series whose labels pair them one way and whose positions pair them another."""
    if not (hasattr(first, "iloc") and hasattr(second, "iloc")):
        return
    one, other = first.index, second.index
    if one is other or len(one) != len(other) or one.equals(other):
        return
    if one.is_monotonic_increasing and other.is_monotonic_increasing:
        return
    if one.nlevels == other.nlevels and one.isin(other).all() and other.isin(one).all():
        raise ValueError(
            f"{names} have the same index labels in another order, so the pairing is ambiguous: "
            "align them with .reindex(), or pass .to_numpy() to pair by position"
        )
