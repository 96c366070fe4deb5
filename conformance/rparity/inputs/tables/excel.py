"""Excel and OpenDocument workbooks."""

import math
import warnings
import zipfile
from collections.abc import Callable
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from rparity.inputs.tables.header import (
    ROWS_SEARCHED,
    Request,
    Row,
    find_header,
    is_value,
    no_header,
    select,
    with_every_name,
)
from rparity.inputs.tables.kinds import holds_numbers
from rparity.inputs.tables.limits import check_size
from rparity.inputs.tables.rows import Sheet, Skipped
from rparity_fixtures.errors import CouldNotCheck, suggestion


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _number(cell: object) -> str:
    """Write a numeric cell exactly and with no decimal mark, which only cells of text leave in doubt."""
    if not isinstance(cell, float) or not math.isfinite(cell):
        return str(cell)
    sign, digits, exponent = Decimal(repr(cell)).as_tuple()
    return f"{'-' if sign else ''}{''.join(map(str, digits))}e{exponent}"


class _Grid(NamedTuple):
    rows: list[Any]
    corner: tuple[int, int]  # The row and the column of its first cell, from 0.


def _grids(path: Path, sheet: str | None) -> dict[str, _Grid]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            names = workbook.sheet_names
            if sheet is not None and sheet not in names:
                raise CouldNotCheck(
                    f"there is no sheet {sheet!r}.{suggestion(sheet, names)} It has: {', '.join(names)}"
                )
            sheets = map(workbook.get_sheet_by_name, [sheet] if sheet else names)
            return {each.name: _Grid(each.to_python(), each.start or (0, 0)) for each in sheets}
    except CalamineError as error:
        raise CouldNotCheck(f"it is not a readable workbook ({error}).") from None


def _mark_errors(path: Path, name: str, grid: _Grid, header: int) -> bool:
    """Write NA in the error cells of rows that look empty, and tell whether that could be done.

    The fast reader gives an error cell as an empty one. The slow reader knows only .xlsx.
    """
    rows, (top, left) = grid
    empty = {place for place in range(header, len(rows)) if all(cell == "" for cell in rows[place])}
    if not empty:
        return True
    import openpyxl

    first, last = min(empty), max(empty)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as workbook,
        ):
            span = workbook[name].iter_rows(top + first + 1, top + last + 1, left + 1, left + len(rows[0]))
            for place, cells in enumerate(span, first):
                if place in empty:
                    rows[place] = ["NA" if cell.data_type == "e" else "" for cell in cells]
    except Exception:  # It has no one error for a workbook that it cannot read.
        return False
    return True


def _find_table(tops: dict[str, list[Row]], request: Request) -> tuple[str, int]:
    """Return the name of the one sheet that is meant, and the place of its header."""
    found = {name: find_header(rows, request) for name, rows in tops.items()}
    headers = {name: index for name, index in found.items() if index is not None}
    if not headers:
        raise no_header([row for rows in tops.values() for row in rows], request)
    if not request.required:  # A sheet of nothing but text is a read-me, if there is another.
        with_values = (name for name in headers if sum(any(map(is_value, row)) for row in tops[name]) > 1)
        headers = {name: headers[name] for name in with_values} or headers
    if len(headers) > 1:
        raise CouldNotCheck(f"the sheets {', '.join(headers)} could all be meant. Choose one with --sheet.")
    return headers.popitem()


def read_workbook(path: Path, request: Request, skipped: Skipped) -> Sheet:
    grids = _grids(path, request.sheet)
    tops: dict[str, list[Row]] = {
        name: [list(map(_text, row)) for row in grid.rows[:ROWS_SEARCHED]] for name, grid in grids.items()
    }
    name, index = _find_table(tops, request)
    skipped.empty_may_be_errors = not _mark_errors(path, name, grids[name], index)
    header = with_every_name(tops[name][index], tops[name][index + 1 :], request)
    selection, rows = select(header, request), grids[name].rows[index + 1 :]

    def column(place: int, write: Callable[[object], str]) -> Any:
        return pa.array([write(row[place]) for row in rows], pa.string())

    columns = [
        column(place, _number if place in selection.numeric else _text) for place in range(len(header))
    ]
    for place in selection.titles.keys() - selection.numeric:
        if holds_numbers(columns[place]):
            columns[place] = column(place, _number)
    if selection.by is not None and selection.by in selection.titles:
        columns.append(column(selection.by, _text))  # Groups are named as their cells read.
        selection = selection._replace(by=len(header))
    return Sheet(selection, [pa.table(columns, list(map(str, range(len(columns)))))])
