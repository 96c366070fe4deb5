"""Read a port's result as a data frame."""

from collections.abc import Sequence

import numpy as np

from rparity.core.containers.arrays import stacked
from rparity.core.containers.vectors import as_keys, bare, flattened, joined, members_of
from rparity.core.labels import key_levels, label_texts, long_axes, matched, order_of, port_labels
from rparity.core.notation import plain_name
from rparity_fixtures import NA, RValue
from rparity_fixtures.classes import axis_labels, frame, row_count, take_rows, text


def _frame(names: Sequence[str], columns: Sequence[RValue]) -> RValue:
    """Unlike a dict's keys, the names may repeat."""
    return frame({str(place): column for place, column in enumerate(columns)}).having({"names": text(names)})


def flat_columns(table: RValue) -> list[tuple[str, RValue]]:
    """Return the columns bare. Those of a matrix or a frame among them stand alone, as R prints them."""
    columns = []
    for name, column in zip(table.names, table.values, strict=True):
        if column.is_frame:
            columns += [(f"{name}.{inner}", part) for inner, part in flat_columns(column)]
            continue
        entries = bare(column).having({"tsp": None})
        if len(column.dim) != 2 or column.dim[1] == 1:
            columns.append((name, entries))
            continue
        count, width = column.dim
        for place, inner in enumerate(axis_labels(column, 1) or range(1, width + 1)):
            columns.append((f"{name}.{inner}", take_rows(entries, np.arange(count) + place * count)))
    return columns


def with_flat_frames(value: RValue) -> RValue:
    """Python's frames hold no matrix in a column, as the result of aggregate() may."""
    if not value.is_frame:
        return value.holding(map(with_flat_frames, value.values)) if value.type == "list" else value
    if not any(column.is_frame or column.dim[1:] for column in value.values):
        return value
    names, columns = zip(*flat_columns(value), strict=True)
    return value.holding(columns).having({"names": text(names)})


def _of_records(got: RValue) -> RValue | None:
    """Read a list of dicts, or a dict of them by key."""
    names = got.values[0].names
    rows = []
    for record in got.values:
        if (order := order_of(names, record.names)) is None or record.type != "list":
            return None
        rows.append([record.values[place] for place in order])
    columns = []
    for cells in zip(*rows, strict=True):
        if (column := joined(cells)) is None:
            return None
        columns.append(column)
    return _frame(names, columns).having({"keys": got.attributes.get("keys") or as_keys(got.names)})


def _row_labels(column: RValue) -> tuple[str, ...]:
    levels = [label_texts(level) for _, level in key_levels(column)]
    return column.names or tuple(map(".".join, zip(*levels, strict=True)))


def _of_columns(got: RValue) -> RValue | None:
    """Read a dict of columns. Those with labels are matched by them, as pandas would do."""
    columns = [RValue.of([NA]) if member.type == "null" else flattened(member) for member in got.values]
    if len(set(map(len, columns))) > 1 or any(c.type == "list" or len(long_axes(c)) > 1 for c in columns):
        return None
    first = next(filter(_row_labels, columns), columns[0])
    rows, ordered = _row_labels(first), []
    for column in columns:
        if (order := order_of(rows, _row_labels(column) or rows)) is None:
            return None
        ordered.append(take_rows(bare(column), order) if rows else bare(column))
    table = _frame(got.names, ordered)
    return table.having({"keys": first.attributes.get("keys") or as_keys(first.names)})


def _of_cells(got: RValue, like: RValue) -> RValue | None:
    """Read a Series or a dict as the last column, and an array with no labels by position."""
    if got.type == "list" and not got.names:
        got = stacked(got.values) or got
    got = flattened(got)
    if got.type in ("list", "null", "other"):
        return None
    if got.names and len(got) == len(like) == 1 and got.names != like.texts("row.names"):
        return _frame(got.names, [bare(got)])  # One cell, under another name than R's.
    if keys := got.attributes.get("keys") or as_keys(got.names):
        return _frame(like.names[-1:], [bare(got)]).having({"keys": keys})
    count = row_count(like)
    if long_axes(got) != tuple(size for size in (count, len(like)) if size != 1):
        return None
    cells = np.arange(len(got)).reshape(len(like), count)
    return _frame(like.names, [take_rows(bare(got), places) for places in cells])


def _table(got: RValue, like: RValue) -> RValue | None:
    """Return what holds the cells of a frame as a frame, with any row labels as its `keys`."""
    if got.is_frame:
        return got
    names = port_labels(got, like.names)
    if names and None not in matched(names, like.names):  # Also a Series that is the only row.
        return _of_columns(members_of(got, like))
    if got.type == "list" and got.values and got.values[0].names:
        return _of_records(got)
    return _of_cells(got, like)


def _index_as_columns(table: RValue, absent: Sequence[str]) -> list[tuple[str, RValue]]:
    """Return the levels of the index that stand for these columns: by name, or else in order."""
    levels = key_levels(table)
    named = {plain_name(name) for name, _ in levels}
    spare = [name for name in absent if plain_name(name) not in named]
    columns = []
    for name, level in levels:
        if plain_name(name) in map(plain_name, absent):
            columns.append((name, level))
        elif spare:
            columns.append((spare.pop(0), level))
    return columns


def as_frame(got: RValue, like: RValue) -> RValue:
    """Columns come in R's order if they are R's. Rows stay in the port's order."""
    if not len(like) or (table := _table(got, like)) is None:
        return got
    columns = list(zip(table.names, table.values, strict=True))
    wanted_rows = like.texts("row.names")
    rows = port_labels(table, wanted_rows) or table.texts("row.names")
    places = matched(like.names, table.names)
    if absent := [name for name, place in zip(like.names, places, strict=True) if place is None]:
        columns += _index_as_columns(table, absent)
        rows = ()
    elif wanted_rows and not rows and len(columns) == len(like) + 1:  # R's row names may be a column.
        extra = matched(table.names, like.names).index(None)
        if set(own := label_texts(columns[extra][1])) & set(wanted_rows):
            rows = own
            del columns[extra]
    names, cells = [name for name, _ in columns], [column for _, column in columns]
    if (order := order_of(like.names, names)) is None:
        return _frame(names, cells)
    table = _frame(like.names, [cells[place] for place in order])
    if not (rows and wanted_rows):
        return table
    spelt = zip(rows, matched(rows, wanted_rows), strict=True)
    return table.having({"row.names": text(row if at is None else wanted_rows[at] for row, at in spelt)})
