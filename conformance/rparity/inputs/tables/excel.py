"""Excel and OpenDocument workbooks."""

import math
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from rparity.inputs.tables.cells import Sheet
from rparity.inputs.tables.header import ROWS_SEARCHED, Request, find_header, no_header, select
from rparity.inputs.tables.kinds import holds_numbers
from rparity_fixtures.errors import CouldNotCheck, suggestion


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _number(cell: object) -> str:
    """Write a numeric cell exactly and with no decimal mark, which only cells of text leave in doubt."""
    if not isinstance(cell, float) or not math.isfinite(cell):
        return str(cell)
    sign, digits, exponent = Decimal(repr(cell)).as_tuple()
    return f"{'-' if sign else ''}{''.join(map(str, digits))}e{exponent}"


def _sheets(path: Path, sheet: str | None) -> dict[str, list[Any]]:
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            names = workbook.sheet_names
            if sheet is not None and sheet not in names:
                raise CouldNotCheck(
                    f"there is no sheet {sheet!r}.{suggestion(sheet, names)} It has: {', '.join(names)}"
                )
            return {
                name: workbook.get_sheet_by_name(name).to_python() for name in ([sheet] if sheet else names)
            }
    except CalamineError as error:
        raise CouldNotCheck(f"it is not a readable workbook ({error}).") from None


def read_workbook(path: Path, request: Request) -> Sheet:
    sheets = _sheets(path, request.sheet)
    tops = {name: [list(map(_text, row)) for row in rows[:ROWS_SEARCHED]] for name, rows in sheets.items()}
    found = {name: find_header(rows, request) for name, rows in tops.items()}
    headers = {name: index for name, index in found.items() if index is not None}
    if not headers:
        raise no_header([row for rows in tops.values() for row in rows], request)
    if len(headers) > 1:
        raise CouldNotCheck(f"the sheets {', '.join(headers)} could all be meant. Choose one with --sheet.")
    [(name, index)] = headers.items()
    header, rows = tops[name][index], sheets[name][index + 1 :]
    selection = select(header, request)
    columns = [pa.array([_text(row[place]) for row in rows], pa.string()) for place in range(len(header))]
    if selection.by is not None:  # Groups are named as their cells read, even if they are numbers too.
        columns.append(columns[selection.by])
        selection = selection._replace(by=len(header))
    for place in selection.titles:
        if place in selection.numeric or holds_numbers(columns[place]):
            columns[place] = pa.array([_number(row[place]) for row in rows], pa.string())
    return Sheet(selection, [pa.record_batch(columns, list(map(str, range(len(columns)))))])
