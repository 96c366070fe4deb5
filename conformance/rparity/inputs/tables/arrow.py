"""Parquet and Feather, whose columns keep their types."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute

from rparity.inputs.tables.columns import Columns
from rparity.inputs.tables.dates import timestamp_seconds
from rparity.inputs.tables.groups import labels
from rparity.inputs.tables.header import Request, Selection, select
from rparity.inputs.tables.kinds import as_text
from rparity.inputs.tables.limits import check_rows
from rparity.inputs.tables.numbers import Numbers, as_doubles
from rparity_fixtures import CouldNotCheck, RValue
from rparity_fixtures.classes import dates, factor, times

_LARGEST_INTEGER = 2**31 - 1


def _integers(name: str, column: Any) -> RValue:
    """Those too large for R's integers become doubles, as they do in R's arrow package."""
    values = as_doubles(column)
    largest = np.fmax.reduce(np.abs(values), initial=0)
    if largest >= 2**53:
        raise CouldNotCheck(f"column {name!r} has integers too large for R to hold. Store them as text.")
    return RValue.of(values, "integer" if largest <= _LARGEST_INTEGER else "double")


def _factor(column: Any) -> RValue:
    merged = column.combine_chunks()
    levels = compute.unique(merged.dictionary).drop_null()
    codes = compute.index_in(merged.dictionary, levels).take(merged.indices)
    names = levels.cast(pa.string()).to_pylist()
    return factor(as_doubles(compute.add(codes, 1)), names, column.type.ordered)


def _value(name: str, column: Any) -> RValue:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _factor(column)
    if pa.types.is_boolean(kind) or pa.types.is_null(kind):
        return RValue.of(as_doubles(column), "logical")
    if pa.types.is_integer(kind):
        return _integers(name, column)
    if pa.types.is_floating(kind):
        return RValue.of(as_doubles(column))
    if pa.types.is_decimal(kind):
        return RValue.of(as_doubles(column.cast(pa.string())))  # Text is rounded correctly.
    if pa.types.is_date(kind):
        return dates(as_doubles(column.cast(pa.date32()).cast(pa.int32())))
    if pa.types.is_timestamp(kind):
        return times(timestamp_seconds(column), _zone(name, kind.tz or "UTC"))
    if str(kind) in ("string", "large_string", "string_view"):
        return as_text(column.cast(pa.large_string()))
    raise CouldNotCheck(f"column {name!r} holds {kind}, which cannot be handed to R. Convert or remove it.")


def _zone(name: str, zone: str) -> str:
    """R knows no zone called +02:00. Its name for that is Etc/GMT-2."""
    if not zone.startswith(("+", "-")):
        return zone
    if not zone.endswith(":00"):
        raise CouldNotCheck(f"column {name!r} is in the zone {zone}, which R lacks. Use a zone's name.")
    return f"Etc/GMT{-int(zone[:-3]):+}"


def _read_batches(batches: Iterable[dict[int, Any]], selection: Selection, decimal: str | None) -> Columns:
    """Each batch has Arrow arrays by their places in the file."""
    titles, rows, groups = selection.titles, 0, []
    doubles = {place: bytearray() for place in selection.numeric}
    others: dict[int, list[Any]] = {place: [] for place in titles if place not in doubles}
    written = Numbers(decimal)
    for batch in batches:
        for place, values in doubles.items():
            kind = batch[place].type
            if pa.types.is_floating(kind) or pa.types.is_integer(kind):
                values += as_doubles(batch[place]).data
            elif pa.types.is_temporal(kind):
                raise CouldNotCheck(f"column {titles[place]!r} holds dates or durations, not numbers.")
            else:
                written.add(titles[place], batch[place].cast(pa.string()), rows)
        for place, chunks in others.items():
            chunks.append(batch[place])
        if selection.by is not None:
            groups.append(labels(batch[selection.by]))
        check_rows(rows := rows + max(map(len, batch.values())))
    if not rows:
        raise CouldNotCheck("it has no rows.")
    parsed = written.finish()
    read = {place: RValue.of(parsed.get(titles[place], np.frombuffer(doubles[place]))) for place in doubles}
    for place in list(others):
        read[place] = _value(titles[place], pa.chunked_array(others.pop(place)))
    return Columns(selection, read, groups, rows)


def _is_row_numbers(field: Any) -> bool:
    """An index without a name is how pandas stores them."""
    return bool(field.name == "__index_level_0__" and pa.types.is_integer(field.type))


def _select(schema: Any, request: Request) -> tuple[Selection, dict[int, str]]:
    """Return what was asked for, and the file's names of the columns to read: one at least, to count rows."""
    if not schema.names:
        raise CouldNotCheck("it is empty.")
    selection = select(["" if _is_row_numbers(field) else field.name for field in schema], request)
    return selection, {place: schema.names[place] for place in selection.needed or [0]}


def read_parquet(path: Path, request: Request) -> Columns:
    from pyarrow import parquet

    with parquet.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
        selection, names = _select(file.schema_arrow, request)
        check_rows(file.metadata.num_rows)
        batches = file.iter_batches(2**18, columns=list(names.values()), use_threads=False)
        chosen = ({place: batch[name] for place, name in names.items()} for batch in batches)
        return _read_batches(chosen, selection, request.decimal)


def read_feather(path: Path, request: Request) -> Columns:
    with pa.OSFile(str(path)) as file:
        selection, names = _select(pa.ipc.open_file(file).schema, request)
        reader = pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(included_fields=list(names)))
        batches = map(reader.get_batch, range(reader.num_record_batches))
        chosen = ({place: batch[name] for place, name in names.items()} for batch in batches)
        return _read_batches(chosen, selection, request.decimal)
