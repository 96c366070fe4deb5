"""Turn whatever a user passes into one-dimensional numbers."""

import math
import sys
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
# A flat NumPy array, `Masked` or pandas array of any numeric dtype. It is converted a slice at a time.
Column: TypeAlias = Any

_FLOAT64 = np.dtype(np.float64)
_ONLY_IN_POLARS = ("Int128", "UInt128", "Object")  # Types that Arrow lacks.
_SHORT_SERIES = 4096
_R_INTEGER_NA = -(2**31)  # R's NA, as rpy2 hands it over in a vector of integers or logicals.


class Masked:
    """Values, and which of them are missing. NumPy's masked arrays take many times as long to slice."""

    def __init__(self, values: NDArray[Any], mask: NDArray[np.bool_]) -> None:
        self.values, self.mask, self.dtype = values, mask, values.dtype

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, part: slice) -> "Masked":
        return Masked(self.values[part], self.mask[part])


def as_column(values: object, name: str) -> Column:
    """Return `values` as a flat numeric column, without a copy where it is one already."""
    if type(values) is np.ndarray and values.dtype is _FLOAT64 and values.ndim == 1:
        return values
    if _is_short_polars_floats(values):  # Its nulls become NaN, which is quicker than a mask.
        return np.asarray(values)
    column = flat(values, name)
    if column.dtype.kind not in "fiub":
        return from_objects(column, name, np.nan)
    return _with_plain_mask(column)


def _with_plain_mask(column: Any) -> Column:
    if isinstance(column, np.ndarray) and hasattr(column, "mask"):
        return Masked(np.asarray(column), np.ma.getmaskarray(column))
    return column


def flat(values: Any, name: str) -> Column:
    """Return `values` as a flat array of whatever dtype it has."""
    if hasattr(values, "iloc"):
        if values.ndim == 2 and values.shape[1] == 1:
            values = values.iloc[:, 0]
        values = values.values
    if type(values) is np.ndarray and values.ndim == 1:
        return values
    if hasattr(values, "isna") and hasattr(values, "take"):  # A pandas extension array.
        if values.dtype.kind in "fiub":
            return values
        if hasattr(values, "categories") and is_int32(values.categories.dtype):  # One may be R's NA.
            return values.astype("Int32")
        if not hasattr(values.dtype, "pyarrow_dtype"):
            return np.asarray(values, dtype=object)
        values = values.__arrow_array__()
    if _may_hold_arrow_nulls(values):
        from errmetrics.arrow import from_arrow

        return from_arrow(values, name)
    try:
        array = np.asanyarray(values)
    except ValueError:
        raise ValueError(f"{name} must be a flat sequence of numbers; it holds nested ones") from None
    if isinstance(values, list | tuple) and _lost_types(array):
        array = np.array(values, dtype=object)
    if array.ndim > 1 and array.shape[1:] != (1,):
        raise ValueError(f"{name} must be a vector or an (n, 1) column; its shape is {array.shape}")
    return (array if hasattr(array, "mask") else np.asarray(array)).reshape(-1)


def _is_short_polars_floats(values: Any) -> bool:
    return hasattr(type(values), "has_nulls") and len(values) < _SHORT_SERIES and values.dtype.is_float()


def _may_hold_arrow_nulls(values: Any) -> bool:
    if hasattr(values, "has_nulls"):  # A Polars Series, which needs no pyarrow unless it has some.
        return bool(values.has_nulls()) and str(values.dtype) not in _ONLY_IN_POLARS
    return hasattr(values, "__arrow_c_array__") or hasattr(values, "__arrow_c_stream__")


def _lost_types(array: NDArray[Any]) -> bool:
    """Tell whether NumPy, given a list, may have made text of its numbers or a number of R's NA."""
    if array.dtype.kind in "if":
        return bool(np.count_nonzero(array == np.float64(_R_INTEGER_NA)))
    return array.dtype.kind == "U"


def floats(column: Column, missing: float = np.nan) -> Floats:
    """Return a numeric column in float64, with `missing` for masked entries, `pd.NA` and R's integer NA."""
    if type(column) is np.ndarray:
        if column.dtype is _FLOAT64:
            return column
        numbers = column.astype(np.float64)
        if not is_int32(column.dtype) or not len(column) or column.item(column.argmin()) != _R_INTEGER_NA:
            return numbers
    elif hasattr(column, "isna"):
        numbers = np.asarray(column.to_numpy(dtype=np.float64, na_value=missing))
    else:
        masked = _with_plain_mask(column)
        numbers = masked.values.astype(np.float64)
        numbers[np.flatnonzero(masked.mask)] = missing
    if is_int32(column.dtype):  # The numbers are a copy.
        numbers[numbers == _R_INTEGER_NA] = missing
    return numbers


def floats_and_gaps(column: Column) -> tuple[Floats, NDArray[np.bool_]]:
    """Return a column in float64 and mark its missing entries, which may hold any value."""
    if type(column) is Masked:
        numbers = floats(column.values)  # The mask is not written into a copy.
        return numbers, np.isnan(numbers) | column.mask
    numbers = floats(column)
    return numbers, np.isnan(numbers)


def is_int32(dtype: Any) -> bool:
    return bool(dtype.kind == "i" and getattr(dtype, "itemsize", None) == 4)


def is_missing_marker(item: object) -> bool:
    """Tell whether `item` is None, `pd.NA`, NumPy's masked constant or R's integer NA."""
    if isinstance(item, int | np.int32):  # rpy2's NA is a subclass of int. A plain int is only a number.
        return type(item) is not int and int(item) == _R_INTEGER_NA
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
        if type(item) is float or (type(item) is int and item.bit_length() <= 64):
            numbers[position] = item
        elif is_missing_marker(item):
            numbers[position] = missing
        elif isinstance(item, int | Real | Decimal | np.bool_) and not isinstance(item, np.timedelta64):
            numbers[position] = _nearest_double(item, name, position)
        else:
            what = "text" if isinstance(item, str | bytes) else f"a {type(item).__name__}"
            raise ValueError(f"{name} must hold numbers; position {position} is {what}: {item!r:.60}")
    return numbers


def _nearest_double(number: Any, name: str, position: int) -> float:
    try:
        double = float(number)
    except OverflowError:
        double = math.inf
    if (double == 0 or math.isinf(double)) and double != number:
        raise ValueError(f"{name} has a number beyond the range of float64 at position {position}")
    return double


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
