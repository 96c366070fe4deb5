"""Read columns of text as doubles, exactly, and never guess at a decimal mark."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute

from rparity_fixtures import NA, CouldNotCheck

MISSING_TEXT = ["", "NA", "N/A", "#N/A", "<NA>", "NULL"]
MISSING_LABEL = [*MISSING_TEXT, "n/a", "na", "null", "None"]  # Among text, these may mean themselves.
MISSING = [*MISSING_LABEL, "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]  # As in a workbook.
SPACES = " \t\xa0"
_GROUPING = {".": ", '\xa0\u202f", ",": ". '\xa0\u202f"}  # What may part thousands, by decimal mark.


def _pattern(mark: str) -> str:
    whole = rf"[1-9]\d{{0,2}}([{_GROUPING[mark]}]\d{{3}})+|\d+"
    return rf"(?i)^[-+\x{{2212}}]?((({whole})([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?|inf|infinity|nan)$"


def are_numbers(cells: Any, marks: str = ".,") -> Any:
    return compute.match_substring_regex(cells, "|".join(map(_pattern, marks)))


def first_cell(name: str, cells: Any, chosen: Any, rows_above: int = 0) -> str | None:
    """Say where the first of the chosen cells is, if there is one."""
    place = compute.index(chosen, True).as_py()
    if place < 0:
        return None
    return f"column {name!r} has {cells[place].as_py()!r:.60} in data row {rows_above + place + 1}"


def tidied(cells: Any, missing: list[str] = MISSING) -> Any:
    """Return text without the spaces around it, and with nulls for what is missing."""
    trimmed = compute.utf8_trim(cells, SPACES)
    absent = compute.is_in(trimmed, pa.array(missing))
    return compute.if_else(absent, None, trimmed) if compute.any(absent).as_py() else trimmed


def as_doubles(column: Any) -> Any:
    """Return a numeric Arrow column in NumPy, with R's NA for nulls and one kind of NaN."""
    values = np.array(column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
    values[np.isnan(values)] = np.nan
    if column.null_count:
        values[column.is_null().to_numpy(zero_copy_only=False)] = NA
    return values


def _any_has(cells: Any, mark: str) -> bool:
    return bool(compute.any(compute.match_substring(cells, mark)).as_py())


def _parsed(cells: Any, mark: str) -> Any:
    """Return the cells as doubles, or None if one is no number under this decimal mark."""
    with suppress(pa.ArrowInvalid):  # Plain numbers need no pattern.
        if mark == ".":
            return as_doubles(cells)
        if not _any_has(cells, "."):
            return as_doubles(compute.replace_substring(cells, ",", "."))
    if not compute.all(are_numbers(cells, mark), min_count=0).as_py():
        return None
    cells = compute.replace_substring_regex(cells, rf"^\+|[{_GROUPING[mark]}]", "")
    return as_doubles(compute.replace_substring(compute.replace_substring(cells, mark, "."), "\u2212", "-"))


class Numbers:
    """A file's columns of numbers, read a batch at a time under each decimal mark that still fits them all.

    `commas_are_usual` in files with semicolons, where even 1.234 might be a thousand and more.
    """

    def __init__(self, decimal: str | None, commas_are_usual: bool = False) -> None:
        self._marks = decimal or ".,"
        self._doubtful = "[.,]" if commas_are_usual else ","
        self._readings: dict[str, dict[str, bytearray]] = {
            mark: defaultdict(bytearray) for mark in self._marks
        }
        self._before_any_mark: dict[str, bytearray] = defaultdict(bytearray)  # The same under either.
        self._has_seen_mark = False
        self._misfits: list[str] = []
        self._doubt: str | None = None

    def add(self, name: str, cells: Any, rows_above: int = 0) -> None:
        cells = tidied(cells)
        self._has_seen_mark = self._has_seen_mark or _any_has(cells, ".") or _any_has(cells, ",")
        if not self._has_seen_mark and (values := _parsed(cells, ".")) is not None:
            self._before_any_mark[name] += values.data
            return
        for mark, columns in list(self._readings.items()):
            if (values := _parsed(cells, mark)) is not None:
                columns[name] += values.data
                continue
            del self._readings[mark]
            misfit = first_cell(name, cells, compute.invert(are_numbers(cells, mark)), rows_above)
            self._misfits.append(str(misfit))
        if not self._readings:
            if text := first_cell(name, cells, compute.invert(are_numbers(cells, self._marks)), rows_above):
                raise CouldNotCheck(f"{text}, which is not a number. Write a missing value as NA.")
            raise CouldNotCheck(f"the numbers fit no one decimal mark: {' and '.join(self._misfits)}.")
        if len(self._readings) > 1 and not self._doubt:
            marked = compute.match_substring_regex(cells, self._doubtful)
            self._doubt = first_cell(name, cells, marked, rows_above)

    def finish(self) -> dict[str, Any]:
        if len(self._readings) > 1 and self._doubt:
            raise CouldNotCheck(
                f"{self._doubt}, where the mark may be a decimal or a thousands separator. "
                "Say which with --decimal . or --decimal ,"
            )
        columns, *_ = self._readings.values()
        for name, start in self._before_any_mark.items():
            start += columns[name]
            columns[name] = start
        return {name: np.frombuffer(values) for name, values in columns.items()}
