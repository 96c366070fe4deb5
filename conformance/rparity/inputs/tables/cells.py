"""Turn the cells of a text file or a workbook into typed columns."""

from typing import Any

import pyarrow as pa
from pyarrow import compute

from rparity.core.notation import counted
from rparity.inputs.tables.columns import Columns
from rparity.inputs.tables.groups import labels
from rparity.inputs.tables.kinds import holds_numbers, read_other, refuse_strays
from rparity.inputs.tables.numbers import Numbers, are_numbers, tidied
from rparity.inputs.tables.rows import Rows, Sheet, Skipped
from rparity.inputs.tables.totals import find_totals
from rparity_fixtures import CouldNotCheck, RValue


def _count_observations(rows: Rows, numbers: list[Any], skipped: Skipped) -> int:
    """Leave out closing totals, and the empty rows that set them apart."""
    if not (totals := find_totals(numbers, rows.last)):
        return rows.count
    count = max(place for place in rows.last if place < totals[0]) + 1
    spacers = rows.count - count - len(totals)
    skipped.totals = [place + 1 for place in totals]
    skipped.empty += spacers
    rows.empty -= spacers
    return count


def read_cells(sheet: Sheet, decimal: str | None, skipped: Skipped, notes: list[str]) -> Columns:
    """Columns that must be numbers are converted batch by batch. The others wait as text for their types."""
    selection, titles = sheet.selection, sheet.selection.titles
    numbers, rows = Numbers(decimal, sheet.commas_are_usual), Rows(sheet, skipped)
    chunks: dict[int, list[Any]] = {place: [] for place in titles if place not in selection.numeric}
    groups = []
    for batch in rows:
        for place in sorted(selection.numeric):
            numbers.add(titles[place], batch[place], rows.count - len(batch))
        for place, column in chunks.items():
            column += batch[place].chunks
        if selection.by is not None:
            groups += labels(batch[selection.by]).chunks
    if not rows.last:
        raise CouldNotCheck("there are no rows below the header.")

    texts = {place: pa.chunked_array(chunks.pop(place), pa.string()) for place in list(chunks)}
    fitting = {}
    for place, column in texts.items():
        if holds_numbers(column):  # A stray word may yet prove to be the label of a total.
            fitting[place] = are_numbers(tidied(column))
            numbers.add(titles[place], compute.if_else(fitting[place], column, ""))
    parsed = numbers.finish()
    count = _count_observations(rows, list(parsed.values()), skipped)

    values = {selection.places[name]: RValue.of(column[:count]) for name, column in parsed.items()}
    for place, column in texts.items():
        if place in fitting:
            refuse_strays(titles[place], column, fitting[place][:count], "numbers")
        else:
            values[place] = read_other(titles[place], column[:count], notes)
    notes += skipped.sentences()
    if rows.empty:
        notes.append(f"Read {counted(rows.empty, 'row')} of empty cells as missing values, as R does.")
    return Columns(selection, values, groups, count)
