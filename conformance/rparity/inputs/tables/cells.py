"""Turn the cells of a text file or a workbook into typed columns."""

import re
from collections.abc import Iterable
from functools import reduce
from typing import Any, NamedTuple

import pyarrow as pa
from pyarrow import compute

from rparity.core.notation import counted
from rparity.inputs.tables.columns import Columns
from rparity.inputs.tables.groups import labels
from rparity.inputs.tables.header import Selection
from rparity.inputs.tables.kinds import holds_numbers, read_other
from rparity.inputs.tables.limits import check_rows
from rparity.inputs.tables.numbers import Numbers
from rparity_fixtures import CouldNotCheck, RValue

_FOOTER_ROWS = 3
_SUMMARY = re.compile(r"(?is)(grand |sub)?totals?\b.*|all|sum|mean|average|(source|note)s?:.*")


class Sheet(NamedTuple):
    selection: Selection
    batches: Iterable[Any]  # The rows below the header, with every column as text.
    commas_are_usual: bool = False


def _refuse_summaries(table: Any, grouping: int | None) -> None:
    """Refuse totals or notes among the last rows, unless the label is that of a real group or series."""
    for place, column in enumerate(table.columns):
        for label in column[-_FOOTER_ROWS:].to_pylist():
            if _SUMMARY.fullmatch(label.strip()):
                rows = compute.equal(column, label).to_numpy().nonzero()[0]
                if len(rows) == 1 or not (place == grouping or rows[-1] - rows[-2] == 1):
                    raise CouldNotCheck(
                        f"data row {rows[-1] + 1} is labelled {label!r}, and so may be no observation. "
                        "Delete or rename it."
                    )


def read_cells(sheet: Sheet, decimal: str | None, notes: list[str]) -> Columns:
    selection, table = sheet.selection, pa.Table.from_batches(sheet.batches)
    count = len(table)
    filled = (compute.not_equal(compute.utf8_trim_whitespace(column), "") for column in table.columns)
    table = table.filter(reduce(compute.or_, filled))
    if not len(table):
        raise CouldNotCheck("there are no rows below the header.")
    if len(table) < count:
        notes.append(f"Skipped {counted(count - len(table), 'empty row')}.")
    check_rows(len(table))
    _refuse_summaries(table, selection.by)
    numbers, values = Numbers(decimal, sheet.commas_are_usual), {}
    for place, name in selection.titles.items():
        if place in selection.numeric or holds_numbers(table[place]):
            numbers.add(name, table[place])
        else:
            values[place] = read_other(name, table[place], notes)
    values |= {selection.places[name]: RValue.of(column) for name, column in numbers.finish().items()}
    groups = [] if selection.by is None else labels(table[selection.by]).chunks
    return Columns(selection, values, groups, len(table))
