"""Tell what a column of text holds: numbers, truth values, dates or just text."""

from typing import Any

import pyarrow as pa
from pyarrow import compute

from rparity.inputs.tables.dates import DATE_PATTERN, read_dates
from rparity.inputs.tables.numbers import MISSING_TEXT, are_numbers, as_doubles, first_cell, tidied
from rparity_fixtures import CouldNotCheck, RValue
from rparity_fixtures.classes import text

_TRUE, _FALSE = ["TRUE", "True", "true"], ["FALSE", "False", "false"]
_CODE = r"^(0\d+|\d{17,}|\d{1,3}(\.\d{1,3}){3})$"  # Leading zeros, too many digits for a double, an address.
_AMOUNT = r"^[-+(]?([$€£¥] ?-?[\d., ]+|[\d., ]+[%$€£¥])\)?$"


def _count(chosen: Any) -> int:
    return int(compute.sum(chosen, min_count=0).as_py())


def _nearly_all(cells: Any, fitting: Any) -> bool:
    """Tell whether the cells that do not fit are strays: rare, or one or two words in a minority."""
    count, present = _count(fitting), len(cells) - cells.null_count
    if 2 * count <= present:
        return False
    return count >= 0.9 * present or len(compute.unique(cells.filter(compute.invert(fitting)))) <= 2


def holds_numbers(cells: Any) -> bool:
    """Tell whether a column is meant as numbers, though it may have strays."""
    cells = tidied(cells)
    if _count(compute.match_substring_regex(cells, _CODE)):
        return False
    return _nearly_all(cells, are_numbers(cells))


def refuse_strays(name: str, cells: Any, fitting: Any, kind: str) -> None:
    if found := first_cell(name, cells, compute.invert(fitting)):
        raise CouldNotCheck(
            f"{found}, among {kind}. Write a missing value as NA. If the column is meant as text, use a "
            "format that says so, such as .rds or Parquet."
        )


def as_text(cells: Any) -> RValue:
    """Equal texts share one string, which saves most of the memory."""
    distinct = compute.unique(cells)
    texts = distinct.to_pylist()
    return text(map(texts.__getitem__, compute.index_in(cells, distinct).to_numpy()))


def read_other(name: str, column: Any, notes: list[str]) -> RValue:
    """Return a column that does not hold numbers. One that is all missing is logical, as in R."""
    cells = tidied(column)
    words = tidied(column, MISSING_TEXT)
    spelt_out = compute.is_in(cells, pa.array([*_TRUE, *_FALSE]))
    truths = compute.if_else(cells.is_null(), None, spelt_out)
    if words.null_count == len(words) or _count(truths) == len(cells) - cells.null_count > 0:
        flags = compute.if_else(truths, compute.is_in(cells, pa.array(_TRUE)), None)
        return RValue.of(as_doubles(flags), "logical")
    if _nearly_all(cells, truths):
        refuse_strays(name, cells, truths, "TRUE and FALSE")
    if _nearly_all(cells, dated := compute.match_substring_regex(cells, DATE_PATTERN)):
        refuse_strays(name, cells, dated, "dates")
        return read_dates(name, cells)
    if _nearly_all(cells, compute.match_substring_regex(cells, _AMOUNT)):
        notes.append(f"The column {name!r} was read as text, since it has percent or currency signs.")
    return as_text(words)
