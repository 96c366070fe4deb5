"""The rows of a text file or a workbook, without those that are empty or are notes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import compute

from rparity.core.notation import counted
from rparity.inputs.tables.header import Row, Selection, filled, is_value
from rparity.inputs.tables.limits import check_rows

_LAST_ROWS = 100


class Sheet(NamedTuple):
    selection: Selection
    batches: Iterable[Any]  # Arrow tables of the rows below the header, with every column as text.
    commas_are_usual: bool = False
    keeps_empty_rows: bool = False  # A row of empty cells is an observation, with every value missing.
    is_padded: bool = True  # Such rows at the end are not, since spreadsheets leave them there.


@dataclass
class Skipped:
    """What was left out, for the output to say."""

    empty: int = 0
    empty_may_be_errors: bool = False
    notes: list[str] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)

    def add_note(self, line: str) -> None:
        if line.strip():
            self.notes.append(line)
        else:
            self.empty += 1

    def sentences(self) -> list[str]:
        """They quote no cell, as a report may be more public than its data."""
        said = []
        if self.empty:
            errors = ", counting any of nothing but error cells" if self.empty_may_be_errors else ""
            said.append(f"Skipped {counted(self.empty, 'empty row')}{errors}.")
        if self.totals:
            places = ", ".join(f"{row:,}" for row in self.totals)
            said.append(f"Skipped {counted(len(self.totals), 'row')} of totals or means (data row {places}).")
        if self.notes:
            said.append(f"Skipped {counted(len(self.notes), 'line')} of notes below the table.")
        return said


def _are_filled(table: Any) -> Any:
    found = np.zeros(len(table), bool)
    for column in table.columns:
        found |= compute.binary_length(compute.utf8_trim_whitespace(column)).to_numpy() > 0
        if found.all():
            break
    return found


def _is_note(row: Row, above: list[Row]) -> bool:
    """Tell whether a row is one sentence, in a column of shorter labels or of values."""
    if filled(row) > 1 or len(row) == 1:
        return False
    [(place, cell)] = [(place, cell) for place, cell in enumerate(row) if cell.strip()]
    others = [other[place] for other in above if filled(other) > 1]
    if not others or is_value(cell):
        return False
    if ": " in cell and not any(": " in other for other in others):
        return True
    extra_words = len(cell.split()) - max(len(other.split()) for other in others)
    return extra_words >= (1 if all(map(is_value, others)) else 3)


class Rows:
    """Iterating gives the rows in batches. After that, `last` has the last ones that hold anything."""

    def __init__(self, sheet: Sheet, skipped: Skipped) -> None:
        self._sheet, self._skipped = sheet, skipped
        self.count = 0
        self.empty = 0  # How many of them have no value at all.
        self.last: dict[int, Row] = {}  # By their places.

    def _kept(self, table: Any, are_filled: Any) -> Any:
        empty = len(table) - int(are_filled.sum())
        if self._sheet.keeps_empty_rows:
            self.empty += empty
        elif empty:
            self._skipped.empty += empty
            table = table.filter(are_filled)
        check_rows(self.count + len(table))
        self.count += len(table)
        return table

    def _ending(self, table: Any, are_filled: Any) -> Any:
        places = np.flatnonzero(are_filled).tolist()
        rows: list[Row] = [list(row.values()) for row in table.filter(are_filled).to_pylist()]
        notes = 0
        while rows and _is_note(rows[-1], rows):
            self._skipped.add_note("".join(rows.pop()))
            notes += 1
        places = places[: len(rows)]
        if notes or self._sheet.is_padded:
            end = places[-1] + 1 if places else 0
            self._skipped.empty += len(table) - end - notes
            table, are_filled = table[:end], are_filled[:end]
        if not self._sheet.keeps_empty_rows:
            places = list(range(len(rows)))
        self.last = {self.count + place: row for place, row in zip(places, rows, strict=True)}
        return self._kept(table, are_filled)

    def __iter__(self) -> Iterator[Any]:
        held: list[Any] = []
        are_filled = np.zeros(0, bool)
        for batch in self._sheet.batches:
            table = pa.concat_tables([*held, batch])
            are_filled = np.concatenate([are_filled, _are_filled(batch)])
            check_rows(len(table))
            places = np.flatnonzero(are_filled)
            cut = int(places[-_LAST_ROWS]) if len(places) > _LAST_ROWS else 0
            if cut:
                yield self._kept(table[:cut], are_filled[:cut])
            held, are_filled = [table[cut:]], are_filled[cut:]
        if held:
            yield self._ending(held[0], are_filled)
