"""Put a port's result into the containers of R's, where the two differ harmlessly.

Nothing here decides that values agree. What cannot be rearranged is left for the comparison to report.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rparity.core.labels import key_levels, label_texts, long_axes, matched, port_labels, vector_labels
from rparity.core.notation import plain_name
from rparity_fixtures import NA, RValue
from rparity_fixtures.classes import axis_labels, frame, labels, named_list, row_count, take_rows, text

# Stands in for a part of R's result that the port need not return.
LEFT_OUT = RValue("other", ("left out",))


def arranged(got: RValue, like: RValue) -> RValue:
    if like.is_frame:
        return _as_frame(got, like)
    if like.type == "list":
        return _as_list(got, like)
    if len(long_axes(like)) > 1:
        return _as_array(got, like)
    return _as_vector(got, like)


def joined(members: Sequence[RValue]) -> RValue | None:
    """Return single values of one kind as a vector. A NULL, or an NA of any kind, is a gap in it."""
    if any(
        member.type in ("list", "other") or len(member) != 1 for member in members if member.type != "null"
    ):
        return None
    firsts = [_first(member) for member in members]
    present = [member for member, first in zip(members, firsts, strict=True) if first is not None]
    if all(member.is_factor or member.type == "character" for member in present) and present:
        return text(firsts)
    if not all(member.is_numeric and not member.is_factor for member in present):
        return None
    if len({member.classes if member.is_time else () for member in present}) > 1:
        return None
    kept = {name: value for name, value in present[0].attributes.items() if name in _UNIT} if present else {}
    type_ = "logical" if present and all(member.type == "logical" for member in present) else "double"
    return RValue.of(firsts, type_).having(kept)  # type: ignore[arg-type]


_UNIT = ("class", "tzone", "units")


def _first(member: RValue) -> Any:
    if member.type == "null":
        return None
    first = labels(member)[0] if member.is_factor else member.values[0]
    return first if first == first else None


def _bare(value: RValue) -> RValue:
    return value.having(dict.fromkeys(("dim", "dimnames", "names", "keys")))


def _in_order_of(got: RValue, theirs: Sequence[str], wanted: Sequence[str]) -> RValue:
    """Name the entries of `got`, in R's order and spelling if the names are the same."""
    order = matched(wanted, theirs)
    if len(wanted) != len(theirs) or None in order:
        return _bare(got).having({"names": text(theirs)})
    return take_rows(_bare(got), order).having({"names": text(wanted)})


def _column_of(got: RValue, wanted: Sequence[str]) -> RValue:
    """Read a frame as one vector: its only column, a column beside its keys, or its only row."""
    if len(got) == 1 and not (row_count(got) == 1 and list(wanted) == list(got.names)):
        return got.values[0].having({"keys": got.attributes.get("keys")})  # type: ignore[no-any-return]
    if len(got) == 2 and wanted and sorted(label_texts(got.values[0])) == sorted(wanted):
        return got.values[1].having({"names": text(label_texts(got.values[0]))})  # type: ignore[no-any-return]
    return named_list(dict(zip(got.names, got.values, strict=True))) if row_count(got) == 1 else got


def _as_vector(got: RValue, like: RValue) -> RValue:
    wanted = vector_labels(like)
    if got.type == "null" and len(like) == 1:
        return RValue.of([NA])
    if got.is_frame:
        got = _column_of(got, wanted)
    if got.type == "list" and not got.is_frame:
        if (vector := joined(got.values)) is not None:
            got = vector.having({"names": got.attributes.get("names"), "keys": got.attributes.get("keys")})
        elif len(got) == 1:
            return _as_vector(got.values[0], like)
    if (
        got.type == "list"
        or len(long_axes(got)) > 1
        or (len(got.dim) == len(like.dim) > 1 and got.dim != like.dim)
    ):
        return got
    theirs = port_labels(got, wanted) or vector_labels(got)
    if (
        len(like) == 1
        and theirs
        and theirs[0] in (label for axis in range(len(like.dim)) for label in axis_labels(like, axis))
    ):
        return _bare(got)  # A 1 × 1 matrix goes by either of its labels.
    return _in_order_of(got, theirs, wanted) if wanted and theirs else got


def _members(got: RValue, like: RValue) -> RValue:
    """Read anything as a list: a vector by its entries, a matrix by its rows, a frame by columns or rows."""
    if got.is_frame:
        rows = port_labels(got, like.names)
        if like.names and None in matched(like.names, got.names) and None not in matched(like.names, rows):
            records = [take_rows(got.having({"keys": None}), [row]) for row in range(len(rows))]
            return RValue.of(records, "list").having({"names": text(rows)})
        columns = [column.having({"keys": got.attributes.get("keys")}) for column in got.values]
        return RValue.of(columns, "list").having({"names": got.attributes["names"]})
    if got.type == "list":
        names = port_labels(got, like.names)
        return got.having({"names": text(names)}) if names else got
    names = port_labels(got, like.names)
    if len(like) == 1 and len(got) != 1 and not names:
        return RValue.of([got], "list")
    bare = got.having(dict.fromkeys(("names", "keys")))
    members = [take_rows(bare, [row]) for row in range(row_count(got))]
    return RValue.of(members, "list").having({"names": text(names) if names else None})


def _as_list(got: RValue, like: RValue) -> RValue:
    if got.type in ("null", "other"):
        return got
    got = _members(got, like)
    if like.names and got.names:
        order = matched(like.names, got.names)
        unknown = len(got) > len(order) - order.count(None)
        required = [not like.classes and member.type not in ("null", "other") for member in like.values]
        if unknown or any(place is None and needed for place, needed in zip(order, required, strict=True)):
            return got
        members = [LEFT_OUT if place is None else got.values[place] for place in order]
        got = RValue.of(members, "list").having({"names": like.attributes["names"]})
    if len(got) != len(like):
        return got
    return got.holding(
        [
            own if own is LEFT_OUT else arranged(own, model)
            for own, model in zip(got.values, like.values, strict=True)
        ]
    )


def _stacked(members: Sequence[RValue], outer: Sequence[str], like: RValue, by_column: bool) -> RValue | None:
    """Return equal vectors as the rows or columns of a matrix, or equal arrays as rows of a deeper one."""
    if len(like.dim) > 2:
        model = take_rows(like, [0]).having({"dim": RValue.of(like.dim[1:], "integer"), "dimnames": None})
    else:
        inner = axis_labels(like, 0 if by_column else 1)
        model = RValue.of(np.zeros(len(inner))).having({"names": text(inner) if inner else None})
    parts = [arranged(member, model) for member in members]
    if not parts or len({(part.is_numeric, len(part), part.dim, part.names) for part in parts}) > 1:
        return None
    if not all(part.is_quantity or part.type == "character" for part in parts):
        return None
    first = parts[0]
    shape = first.dim if len(like.dim) > 2 and first.dim else (len(first),)
    layers = [
        np.array(part.values, float if part.is_numeric else object).reshape(shape, order="F")
        for part in parts
    ]
    array = np.stack(layers, axis=1 if by_column else 0)
    axes = [text(outer), text(first.names if model.names else ())]
    return RValue.of(array.ravel(order="F"), "double" if first.is_numeric else "character").having(
        {
            "dim": RValue.of(array.shape, "integer"),
            "dimnames": RValue.of(axes[::-1] if by_column else axes, "list") if array.ndim == 2 else None,
        }
    )


def _as_array(got: RValue, like: RValue) -> RValue:
    rows, columns = axis_labels(like, 0), axis_labels(like, 1)
    if got.is_frame and len(got) == like.dim[1] + 1 and rows:  # The rows' labels are its first column.
        keys = named_list({got.names[0]: got.values[0]})
        got = frame(dict(zip(got.names[1:], got.values[1:], strict=True))).having({"keys": keys})
    if got.is_frame:
        members = [column.having({"keys": got.attributes.get("keys")}) for column in got.values]
        numbered = got.names == tuple(map(str, range(len(got)))) and None in matched(columns, got.names)
        got = _stacked(members, () if numbered else got.names, like, by_column=True) or got
    elif got.type == "list":
        by_column = (
            bool(got.names) and None in matched(got.names, rows) and None not in matched(got.names, columns)
        )
        got = _stacked(got.values, got.names, like, by_column) or got
    if got.type == "list" or got.dim != like.dim or len(got.dim) != 2:
        return got
    order = [matched(axis_labels(like, axis), axis_labels(got, axis)) for axis in (0, 1)]
    is_labelled = [bool(axis_labels(like, axis) and axis_labels(got, axis)) for axis in (0, 1)]
    if any(labelled and None in places for labelled, places in zip(is_labelled, order, strict=True)):
        return got
    places = np.arange(len(got)).reshape(got.dim, order="F")
    for axis in np.flatnonzero(is_labelled):
        places = places.take(np.array(order[axis]), axis)
    return got.holding(take_rows(_bare(got), places.ravel(order="F")).values).having({"dimnames": None})


def _records(got: RValue, like: RValue) -> RValue | None:
    """Read a list of dicts, or a dict of them by key, as a frame."""
    names = got.values[0].names if got.values else ()
    if not names or any(sorted(record.names) != sorted(names) for record in got.values):
        return None
    if got.names and None not in matched(got.names, like.names):
        return None  # Its keys are the columns.
    cells = [[take_rows(record, [record.names.index(name)]) for record in got.values] for name in names]
    columns = [joined([next(cell.leaves(), cell) for cell in column]) for column in cells]
    if any(column is None for column in columns):
        return None
    keys = named_list({"": got.attributes["names"]}) if got.names else None
    return frame(dict(zip(names, columns, strict=True))).having({"keys": keys})  # type: ignore[arg-type]


def _table(got: RValue, like: RValue) -> RValue | None:
    """Return what holds the cells of a frame as a frame, with any row labels as its `keys`."""
    if got.is_frame:
        return got
    if got.type == "list" and (records := _records(got, like)) is not None:
        return records
    own = port_labels(got, like.names)
    if own and None not in matched(own, like.names):  # A dict of columns, or a Series that is the only row.
        members = _members(got, like).values
        columns = [
            _as_vector(
                member,
                RValue.of([0])
                if member.type == "null"
                else member.having({"names": None})
                if member.type != "list"
                else RValue.of([]),
            )
            for member in members
        ]
        if len(set(map(len, columns))) > 1 or any(column.type == "list" for column in columns):
            return None
        inner = {(column.names, column.attributes.get("keys")) for column in columns}
        names, keys = inner.pop() if len(inner) == 1 else ((), None)
        keys = named_list({"": text(names)}) if names else keys
        return frame(dict(zip(own, map(_bare, columns), strict=True))).having({"keys": keys})
    if got.type == "list" and not got.names:
        got = _stacked(got.values, (), RValue.of([]), by_column=False) or got
    if got.type == "list":
        got = _as_vector(got, RValue.of([]))
    if got.type in ("list", "null", "other"):
        return None
    if keys := (named_list({"": got.attributes["names"]}) if got.names else got.attributes.get("keys")):
        return frame({like.names[-1]: _bare(got)}).having({"keys": keys})
    count = row_count(like)
    if long_axes(got) != tuple(size for size in (count, len(like)) if size != 1):
        return None
    cells = np.arange(len(got)).reshape(len(like), count)
    return frame(
        {name: take_rows(_bare(got), places) for name, places in zip(like.names, cells, strict=True)}
    )


def _as_frame(got: RValue, like: RValue) -> RValue:
    if not len(like) or (table := _table(got, like)) is None:
        return got
    columns = list(zip(table.names, table.values, strict=True))
    wanted_rows = like.texts("row.names")
    rows = port_labels(table, wanted_rows) or table.texts("row.names")
    absent = [
        name
        for name, place in zip(like.names, matched(like.names, table.names), strict=True)
        if place is None
    ]
    if absent:  # R has as columns what the port has as its index.
        levels = key_levels(table)
        named = {plain_name(name) for name, _ in levels}
        spare = [name for name in absent if plain_name(name) not in named]
        for name, level in levels:
            is_known = plain_name(name) in map(plain_name, absent)
            if is_known or spare:
                columns.append((name if is_known else spare.pop(0), level))
        rows = ()
    elif wanted_rows and not rows and len(columns) == len(like) + 1:  # And the other way round.
        extra = matched(table.names, like.names).index(None)
        rows = label_texts(columns.pop(extra)[1])
    order = matched(like.names, [name for name, _ in columns])
    if len(columns) != len(like) or None in order:
        return frame(dict(columns))
    cells = [columns[place][1] for place in order]  # type: ignore[index]
    table = like.holding(
        [arranged(own, model.having({"names": None})) for own, model in zip(cells, like.values, strict=True)]
    )
    table = table.having({"row.names": text(rows) if rows and wanted_rows else RValue.of([], "integer")})
    if wanted_rows and len(rows) == len(wanted_rows) and None not in (places := matched(wanted_rows, rows)):
        return take_rows(table, places).having({"row.names": like.attributes["row.names"]})
    return table
