"""Read columns from a data file, whole or by group."""

import lzma
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from rparity.core.notation import one_line
from rparity.inputs.tables.arrow import read_feather, read_parquet
from rparity.inputs.tables.cells import read_cells
from rparity.inputs.tables.columns import Columns
from rparity.inputs.tables.delimited import read_delimited
from rparity.inputs.tables.files import open_bytes, open_text
from rparity.inputs.tables.groups import split
from rparity.inputs.tables.header import Request
from rparity.inputs.tables.limits import check_size
from rparity.inputs.tables.rows import Skipped
from rparity_fixtures import CouldNotCheck, RValue
from rparity_fixtures.classes import frame

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ROW_NAMES = -1  # Their place among the columns, so that they are split into groups too.


class Table(NamedTuple):
    groups: dict[str, dict[str, RValue]]  # Each group's columns. Without `by` there is one, named "".
    rows: int
    notes: list[str]  # Sentences for the output, such as how many rows were skipped.
    own_names: list[str]  # With `whole`, the file's columns in order; a group may have other spellings too.
    row_names: dict[str, RValue]  # With `whole`, each group's, if the file has any.

    def as_frame(self, group: str) -> RValue:
        """Return a group of a table that was read `whole`, as R's data frame."""
        table = frame({name: self.groups[group][name] for name in self.own_names})
        return table.having({"row.names": self.row_names[group]}) if self.row_names else table


def _read(path: Path, request: Request, notes: list[str]) -> Columns:
    check_size(path.stat().st_size)
    suffix, skipped = path.suffix.lower(), Skipped()
    if suffix in _WORKBOOKS:
        from rparity.inputs.tables.excel import read_workbook

        return read_cells(read_workbook(path, request, skipped), request.decimal, skipped, notes)
    if suffix in (".rds", ".rdata", ".rda"):
        from rparity.inputs.tables.r_files import read_r_file

        return read_r_file(path, request)
    if request.sheet:
        raise CouldNotCheck("it is not a workbook, so it has no sheets.")
    if suffix in (".parquet", ".pq"):
        return read_parquet(path, request)
    if suffix in (".feather", ".arrow", ".ipc"):
        return read_feather(path, request)
    with open_bytes(path) as file, open_text(file) as text:
        return read_cells(read_delimited(text, request, skipped), request.decimal, skipped, notes)


def _table(path: Path, request: Request) -> Table:
    notes: list[str] = []
    selection, values, labels, rows, row_names = _read(path, request, notes)
    if row_names is not None:
        values[_ROW_NAMES] = row_names
    groups = split(values, labels, rows) if request.by else {"": values}
    named = {
        label: {name: columns[place] for name, place in selection.places.items()}
        for label, columns in groups.items()
    }
    names_by_group = {label: group[_ROW_NAMES] for label, group in groups.items() if _ROW_NAMES in group}
    return Table(named, rows, notes, selection.own_names, names_by_group)


def read_table(
    path: Path,
    wanted: Sequence[str],
    *,
    numeric: Sequence[str] = (),
    optional: Sequence[str] = (),
    whole: bool = False,
    by: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Return the `wanted` columns and those of `optional` that the file has, keyed as they are spelt here.

    Those also in `numeric` must be numbers, and come as doubles; the others get the type that they show.
    With `whole`, every column comes first, under the file's own name.
    """
    try:
        return _table(path, Request(wanted, numeric, optional, whole, by, sheet, decimal))
    except CouldNotCheck as error:
        reason = str(error)
    except UnicodeError:
        reason = "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8, .xlsx or .parquet."
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException) as error:
        reason = f"{one_line(getattr(error, 'strerror', None) or str(error), 200)}."
    finally:
        pa.default_memory_pool().release_unused()
    raise CouldNotCheck(f"Cannot read {path}: {reason}")
