"""Read a column of text as doubles, exactly, and never guess at a decimal mark."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute

from rparity_fixtures import NA, CouldNotCheck

_MISSING = ["", "NA", "N/A", "n/a", "na", "#N/A", "<NA>", "NULL", "null", "None"]
_GROUPING = {".": ", '\xa0\u202f", ",": ". '\xa0\u202f"}  # What may part thousands, by decimal mark.


def _pattern(decimal: str) -> str:
    whole = rf"[1-9]\d{{0,2}}([{_GROUPING[decimal]}]\d{{3}})+|\d+"
    return rf"(?i)^[-+\x{{2212}}]?((({whole})([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?|inf|infinity|nan)$"


def _first(column: Any, marks: Any) -> tuple[int, str] | None:
    place = compute.index(marks, True).as_py()
    return None if place < 0 else (place + 1, column[place].as_py())


def _first_misfit(columns: dict[str, Any], marks: Sequence[str]) -> str | None:
    """Describe the first value that is a number under none of these decimal marks."""
    pattern = "|".join(map(_pattern, marks))
    for name, column in columns.items():
        if found := _first(column, compute.invert(compute.match_substring_regex(column, pattern))):
            return f"column {name!r} has {found[1]!r:.60} in data row {found[0]}"
    return None


def _decimal_mark(columns: dict[str, Any], candidates: Sequence[str], commas_are_usual: bool) -> str:
    misfits = {mark: _first_misfit(columns, mark) for mark in candidates}
    possible = [mark for mark, misfit in misfits.items() if misfit is None]
    if not possible:
        if text := _first_misfit(columns, candidates):
            raise CouldNotCheck(f"{text}, which is not a number. Write a missing value as NA.")
        raise CouldNotCheck(
            f"the numbers fit no one decimal mark: {' and '.join(filter(None, misfits.values()))}."
        )
    if len(possible) == 2:
        for name, column in columns.items():
            if found := _first(
                column, compute.match_substring_regex(column, "[.,]" if commas_are_usual else ",")
            ):
                raise CouldNotCheck(
                    f"column {name!r} has {found[1]!r} in data row {found[0]}, where the mark may be a "
                    "decimal or a thousands separator. Say which with --decimal . or --decimal ,"
                )
    return possible[0]


def as_doubles(column: Any) -> Any:
    """Return a numeric Arrow column in NumPy, with R's NA for nulls and one kind of NaN."""
    values = np.array(column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
    values[np.isnan(values)] = np.nan
    if column.null_count:
        values[column.is_null().to_numpy(zero_copy_only=False)] = NA
    return values


def _unquoted(column: Any) -> Any:
    trimmed = compute.utf8_trim(column, ' \t"\xa0')
    return compute.if_else(compute.is_in(trimmed, pa.array(_MISSING)), None, trimmed)


def parse_numbers(texts: dict[str, Any], decimal: str | None, commas_are_usual: bool) -> dict[str, Any]:
    """`commas_are_usual` in files with semicolons, where even 1.234 might be a thousand and more."""
    columns = {name: _unquoted(column) for name, column in texts.items()}
    if decimal == "." or not (decimal or commas_are_usual):
        try:
            return {name: as_doubles(column) for name, column in columns.items()}
        except pa.ArrowInvalid:
            pass
    mark = _decimal_mark(columns, [decimal] if decimal else ".,", commas_are_usual)

    def plain(column: Any) -> Any:
        column = compute.replace_substring_regex(column, rf"^\+|[{_GROUPING[mark]}]", "")
        return compute.replace_substring(compute.replace_substring(column, mark, "."), "\u2212", "-")

    return {name: as_doubles(plain(column)) for name, column in columns.items()}


def labels(column: Any) -> Any:
    """Return a column as the names of groups."""
    return _unquoted(column.cast(pa.string())).fill_null("NA")
