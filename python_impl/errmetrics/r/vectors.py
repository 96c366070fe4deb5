"""Python values as R sees them: typed vectors in which NA and NaN differ."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from errmetrics.inputs import Floats, flat, floats, from_objects, is_missing_marker

INTEGER_MAX = 2**31 - 1
# R's NA_real_ is the NaN whose low word is 1954.
_NA_WORD = 1954
NA = float(np.uint64(0x7FF8 << 48 | _NA_WORD).view(np.float64))


class RVector(NamedTuple):
    """Numbers of any type are float64. Text is objects, with None for NA, and so is a list of vectors."""

    values: NDArray[Any]
    type: Literal["double", "integer", "logical", "character", "list"] = "double"

    @property
    def is_whole(self) -> bool:
        return self.type in ("integer", "logical")

    @property
    def is_numeric(self) -> bool:
        return self.type not in ("character", "list")

    def gaps(self) -> NDArray[np.bool_]:
        """Mark NA and NaN."""
        if self.is_numeric:
            return np.isnan(self.values)
        return np.array([item is None for item in self.values], dtype=bool)

    def numbers(self) -> Floats:
        if not self.is_numeric:
            raise ValueError("numbers are needed, not text")
        return self.values

    def text(self) -> NDArray[Any]:
        """Return the entries as R's `as.character` writes them."""
        if not self.is_numeric:
            return self.values
        pairs = zip(self.values.tolist(), is_na(self.values), strict=True)
        return np.array([None if na else _written(value, self.type) for value, na in pairs], dtype=object)


def is_na(values: Floats) -> NDArray[np.bool_]:
    """Mark R's NA, but not its NaN."""
    return np.asarray(np.isnan(values) & (values.view(np.uint64) & 0xFFFFFFFF == _NA_WORD))


def _written(number: float, type_: str) -> str:
    if type_ == "logical":
        return "TRUE" if number else "FALSE"
    if type_ == "integer":
        return str(int(number))
    return as_character(number)


def as_character(number: float, scipen: int = 0) -> str:
    """Write a double as R does: to 15 digits, with an exponent only if that is shorter by over `scipen`."""
    if not np.isfinite(number):
        return {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}[str(number)]
    number = float(f"{number:.15g}") + 0.0
    fixed = np.format_float_positional(number, trim="-")
    scientific = np.format_float_scientific(number, trim="-")
    return fixed if len(fixed) <= len(scientific) + scipen else scientific


def as_vector(values: Any, name: str) -> RVector:
    """Read a Python value: integers that fit are R integers, booleans logicals, and None is NA."""
    if isinstance(values, RVector):
        return values
    column = flat(values, name)
    kind = column.dtype.kind
    if kind in "fiub":
        numbers = floats(column, NA)
    else:
        items = column.tolist()
        if any(isinstance(item, str) for item in items):
            return RVector(np.array([_label(item, name) for item in items], dtype=object), "character")
        numbers = from_objects(column, name, NA)
        kind = np.array([item for item in items if not is_missing_marker(item)]).dtype.kind
    if kind == "b":
        return RVector(numbers, "logical")
    fits = kind in "iu" and not (np.abs(numbers) > INTEGER_MAX).any()
    return RVector(numbers, "integer" if fits else "double")


def _label(item: object, name: str) -> str | None:
    if isinstance(item, str):
        return item
    # Among text, NaN is how pandas marks a missing label.
    return None if is_missing_marker(item) or item != item else as_vector([item], name).text()[0]


def as_list(values: Any, name: str) -> RVector:
    """Read a sequence of sequences as an R list, and anything flat as a vector."""
    if isinstance(values, RVector):
        return values
    if np.isscalar(values) or values is None or not any(np.ndim(item) for item in values):
        return as_vector(values, name)
    return list_of([as_vector(item, name) for item in values])


def list_of(vectors: list[RVector]) -> RVector:
    return RVector(np.fromiter(vectors, dtype=object, count=len(vectors)), "list")
