"""Excel and OpenDocument workbooks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from rparity.data.header import ROWS_SEARCHED, is_header, locate, no_header
from rparity_fixtures.errors import CouldNotCheck, suggestion


def _text(cell: object) -> str:
    """Write a number so that it reads back exactly."""
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def read_workbook(path: Path, wanted: Sequence[str], sheet: str | None) -> tuple[Any, list[int]]:
    """Return every column below the header as text, and the places of the wanted ones."""
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            names = workbook.sheet_names
            if sheet is not None and sheet not in names:
                raise CouldNotCheck(
                    f"there is no sheet {sheet!r}.{suggestion(sheet, names)} It has: {', '.join(names)}"
                )
            sheets = {
                name: [list(map(_text, row)) for row in workbook.get_sheet_by_name(name).to_python()]
                for name in ([sheet] if sheet else names)
            }
    except CalamineError as error:
        raise CouldNotCheck(f"it is not a readable workbook ({error}).") from None
    headers = {
        name: index
        for name, rows in sheets.items()
        if (index := next((i for i, row in enumerate(rows[:ROWS_SEARCHED]) if is_header(row, wanted)), None))
        is not None
    }
    if not headers:
        raise no_header([row for rows in sheets.values() for row in rows[:ROWS_SEARCHED]], wanted)
    if len(headers) > 1:
        raise CouldNotCheck(
            f"the sheets {', '.join(headers)} all have these columns. Choose one with --sheet."
        )
    [(name, index)] = headers.items()
    header, *rows = sheets[name][index:]
    columns = {
        str(place): pa.array([row[place] for row in rows], pa.string()) for place in range(len(header))
    }
    return pa.table(columns), locate(header, wanted)
