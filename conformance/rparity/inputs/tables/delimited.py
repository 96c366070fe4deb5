"""CSV and TSV, with any usual separator."""

import csv
import itertools
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import compute
from pyarrow import csv as arrow_csv

from rparity.core.notation import one_line
from rparity.inputs.tables.cells import Sheet
from rparity.inputs.tables.header import ROWS_SEARCHED, Request, find_header, no_header, select
from rparity_fixtures import CouldNotCheck

_SEPARATORS = ",\t;| "
_LONGEST_LINE = 1_000_000


def _records(lines: list[str], separator: str) -> list[tuple[int, list[str]]]:
    """Return each record with the number of the line on which it ends."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    try:
        return [(reader.line_num, row) for row in reader]
    except csv.Error:
        return []


def read_delimited(path: Path, request: Request) -> Sheet:
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = list(itertools.islice(iter(lambda: file.readline(_LONGEST_LINE), ""), 2 * ROWS_SEARCHED))
    parsed = {separator: _records(lines, separator) for separator in _SEPARATORS}
    found = {key: find_header([row for _, row in records], request) for key, records in parsed.items()}
    headers = {separator: index for separator, index in found.items() if index is not None}
    if not headers:
        raise no_header([row for key in _SEPARATORS[:-1] for _, row in parsed[key][:ROWS_SEARCHED]], request)
    separator = max(headers, key=lambda key: key != " " and len(parsed[key][headers[key]][1]) > 1)
    (line, row), *rest = parsed[separator][headers[separator] :]
    below = [row for _, row in rest if any(cell.strip() for cell in row)]
    table, header = _read_below(path, separator, lines[:line], row, below)
    return Sheet(select(header, request), table.to_batches(), separator == ";")


def _has_row_names(header_line: str, rows: list[list[str]], separator: str) -> bool:
    """Tell whether rows one field longer than their header start with the row names of R's write.table."""
    firsts, quoted = [row[0] for row in rows], header_line.startswith('"')
    if len(set(firsts)) < len(firsts):
        return False
    if any(row[-1].strip() for row in rows):
        return quoted or separator != ","  # Else it may be an unquoted decimal comma.
    if quoted or all(first.isdigit() for first in firsts):
        raise CouldNotCheck(
            "each row has one field more than the header, which may be a row name at its start or a "
            "separator at its end. Write it with row.names = FALSE, or remove those separators."
        )
    return False


def _refuse_stray_quotes(table: Any, separator: str) -> None:
    """A quote that is never closed takes the following rows into one cell."""
    whole_row = rf"[\r\n]([^\r\n]*[{separator}]){{{min(max(table.num_columns - 1, 1), 100)}}}"
    for column in table.columns:
        if (place := compute.index(compute.match_substring_regex(column, whole_row), True).as_py()) >= 0:
            raise CouldNotCheck(
                f"a cell in data row {place + 1} seems to hold further rows, so a quote may be unclosed: "
                f"{one_line(column[place].as_py())}"
            )


def _read_below(
    path: Path,
    separator: str,
    above: list[str],
    header: list[str],
    below: list[list[str]],
) -> tuple[Any, list[str]]:
    if not below:
        raise CouldNotCheck("there are no rows below the header.")
    width = len(header)
    if all(len(row) == width + 1 for row in below):
        if _has_row_names(above[-1], below, separator):
            header, width = ["", *header], width + 1
        elif not any(row[-1].strip() for row in below):
            width += 1  # Each row ends in a separator.
    elif not header[-1].strip() and len(below[0]) == width - 1:
        width -= 1
    ragged = []

    def on_ragged(row: Any) -> str:
        if row.text.strip(f" \t\x1a{separator}"):
            ragged.append(row)
        return "error" if ragged else "skip"

    names = [str(place) for place in range(width)]
    try:
        table = arrow_csv.read_csv(
            path,
            arrow_csv.ReadOptions(
                skip_rows=len(above), column_names=names, use_threads=False, block_size=2**24
            ),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, invalid_row_handler=on_ragged
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid as error:
        if "UTF8" in str(error):
            raise UnicodeError from None
        if not ragged:
            raise
        raise CouldNotCheck(
            f"the header has {width} fields and this row has {ragged[0].actual_columns}: "
            f"{one_line(ragged[0].text)}"
        ) from None
    _refuse_stray_quotes(table, separator)
    return table, header
