"""Excel and OpenDocument workbooks."""

import math
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from rparity.inputs.tables.header import ROWS_SEARCHED, is_header, locate, no_header
from rparity_fixtures.errors import CouldNotCheck, suggestion


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _number(cell: object) -> str:
    """Write a numeric cell exactly and with no decimal mark, which only cells of text leave in doubt."""
    if not isinstance(cell, float) or not math.isfinite(cell):
        return str(cell)
    sign, digits, exponent = Decimal(repr(cell)).as_tuple()
    return f"{'-' * sign}{''.join(map(str, digits))}e{exponent}"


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


def read_workbook(
    path: Path, wanted: Sequence[str], numeric: int, sheet: str | None
) -> tuple[Any, list[int]]:
    """Return every column as text, and the places of the wanted ones. The first `numeric` hold numbers."""
    sheets = _sheets(path, sheet)
    tops = {name: [list(map(_text, row)) for row in rows[:ROWS_SEARCHED]] for name, rows in sheets.items()}
    headers = {name: [is_header(row, wanted) for row in rows] for name, rows in tops.items()}
    names = [name for name, marks in headers.items() if any(marks)]
    if not names:
        raise no_header([row for rows in tops.values() for row in rows], wanted)
    if len(names) > 1:
        raise CouldNotCheck(f"the sheets {', '.join(names)} all have these columns. Choose one with --sheet.")
    index = headers[names[0]].index(True)
    header, rows = tops[names[0]][index], sheets[names[0]][index + 1 :]
    places = locate(header, wanted)
    writers = [_number if place in places[:numeric] else _text for place in range(len(header))]
    columns = [
        pa.array([write(row[place]) for row in rows], pa.string()) for place, write in enumerate(writers)
    ]
    return pa.table(columns, names=header), places
