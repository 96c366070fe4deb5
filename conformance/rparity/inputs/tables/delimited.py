"""CSV, TSV and other text, read a block of lines at a time."""

import itertools
import re
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
from pyarrow import compute
from pyarrow import csv as arrow_csv

from rparity.core.notation import one_line
from rparity.inputs.tables.dates import DATE_PATTERN
from rparity.inputs.tables.header import ROWS_SEARCHED, Request, is_value, select, with_every_name
from rparity.inputs.tables.layout import Layout, find_layout
from rparity.inputs.tables.numbers import MISSING
from rparity.inputs.tables.rows import Sheet, Skipped
from rparity_fixtures import CouldNotCheck

_LONGEST_LINE = 1_000_000
_BLOCK = 2**21
_MOST_LINES_IN_A_CELL = 1000


def _lines(file: IO[str], count: int) -> Iterator[str]:
    for line in itertools.islice(iter(lambda: file.readline(_LONGEST_LINE), ""), count):
        if "\0" in line:
            raise UnicodeError
        if len(line) == _LONGEST_LINE:
            raise CouldNotCheck(f"it has a line of {_LONGEST_LINE:,} characters or more.")
        yield line


def _blocks(file: IO[str], start: str) -> Iterator[tuple[str, bool]]:
    """Yield text that ends between two rows, and whether it is the last."""
    text = start + file.read(_BLOCK)
    while text:
        text += "".join(_lines(file, 1))
        if '"' in text and text.count('"') % 2:
            rest = []
            for line in _lines(file, _MOST_LINES_IN_A_CELL):
                rest.append(line)
                if line.count('"') % 2:
                    break
            text += "".join(rest)
        following = file.read(_BLOCK)
        if len(following) < _BLOCK:  # The end joins this block, which then has all the closing notes.
            text, following = text + following, ""
        yield text, not following
        text = following


def _without_notes(text: str, layout: Layout, skipped: Skipped) -> str:
    """Remove the closing lines that are sentences, with too few separators for rows."""
    lines = text.rstrip(" \n\x1a").split("\n")
    notes: list[str] = []
    while lines and len(notes) < ROWS_SEARCHED:
        line = lines[-1]
        cells = line.split(layout.dialect.separator)
        is_prose = re.search(r"\w[:,.]? +[^\W\d]|[^\W\d]: ", line) and not any(map(is_value, cells))
        if line.strip() and not (is_prose and len(cells) < len(layout.header) and line.count('"') % 2 == 0):
            break
        notes.insert(0, lines.pop())
    if not any(map(str.strip, notes)):
        return text.removesuffix("\x1a")
    for note in notes:
        skipped.add_note(note)
    return "\n".join(lines)


def _count_line_breaks(table: Any, separator: str, rows_above: int) -> int:
    """Count those inside cells. A quote that is never closed takes the following rows into one."""
    whole_row = rf"\n([^\n]*[{separator}]){{{min(max(table.num_columns - 1, 1), 100)}}}"
    for column in table.columns:
        if (place := compute.index(compute.match_substring_regex(column, whole_row), True).as_py()) >= 0:
            raise CouldNotCheck(
                f"a cell in data row {rows_above + place + 1} seems to hold further rows, so a quote may be "
                f"unclosed: {one_line(column[place].as_py())}"
            )
    return sum(
        compute.sum(compute.count_substring(column, "\n"), min_count=0).as_py() for column in table.columns
    )


def _parse(data: bytes, layout: Layout) -> Any:
    separator, names = layout.dialect.separator, [str(place) for place in range(len(layout.header))]
    ragged = []

    def on_ragged(row: Any) -> str:
        if row.text.strip(f" \t{separator}"):
            ragged.append(row)
        return "error" if ragged else "skip"

    try:
        return arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, invalid_row_handler=on_ragged
            ),
            arrow_csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        if not ragged:
            raise
        raise CouldNotCheck(
            f"the header has {len(names)} fields and this row has {ragged[0].actual_columns}: "
            f"{one_line(ragged[0].text)}"
        ) from None


def _batches(file: IO[str], start: str, layout: Layout, skipped: Skipped) -> Iterator[Any]:
    rows = 0
    for block, is_last in _blocks(file, start):
        text = layout.dialect.plain(block)
        if is_last:
            text = _without_notes(text, layout, skipped)
        if not text:
            continue
        data = text.encode() if text.endswith("\n") else f"{text}\n".encode()
        table = _parse(data, layout)
        spare_lines = data.count(b"\n") - len(table)
        if spare_lines:
            skipped.empty += spare_lines - _count_line_breaks(table, layout.dialect.separator, rows)
        rows += len(table)
        yield table


def _is_label(cell: str) -> bool:
    return bool(re.match(DATE_PATTERN, cell)) or not (is_value(cell) or cell.strip() in MISSING)


def _has_labels(layout: Layout) -> bool:
    """Tell whether some column names every row, by a word or a date."""
    columns = zip(*(row for row in layout.rows if len(row) == len(layout.header)), strict=True)
    return any(all(map(_is_label, column)) for column in columns)


def read_delimited(file: IO[str], request: Request, skipped: Skipped) -> Sheet:
    lines = list(_lines(file, 2 * ROWS_SEARCHED))
    layout = find_layout(lines, request)
    return Sheet(
        select(with_every_name(layout.header, layout.rows, request), request),
        _batches(file, "".join(lines[layout.lines_above :]), layout, skipped),
        commas_are_usual=layout.dialect.separator == ";",
        keeps_empty_rows=layout.is_from_r or not _has_labels(layout),
        is_padded=not layout.is_from_r,
    )
