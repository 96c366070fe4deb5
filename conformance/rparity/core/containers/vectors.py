"""Read a port's result as a vector, or as the members of a list."""

from collections.abc import Sequence
from typing import Any

from rparity.core.labels import label_texts, long_axes, matched, order_of, port_labels, vector_labels
from rparity_fixtures import NA, RValue
from rparity_fixtures.classes import axis_labels, labels, named_list, row_count, take_rows, text

_UNIT = ("class", "tzone", "units")


def bare(value: RValue) -> RValue:
    return value.having(dict.fromkeys(("dim", "dimnames", "names", "keys")))


def keyed_like(value: RValue, table: RValue) -> RValue:
    return value.having({"keys": table.attributes.get("keys")})


def _only_entry(member: RValue) -> Any:
    if member.type == "null":
        return None
    [entry] = labels(member) if member.is_factor else member.values
    return entry if entry == entry else None


def joined(members: Sequence[RValue]) -> RValue | None:
    """Return single values of one kind as a vector. A NULL, or an NA of any kind, is a gap in it."""
    given = [member for member in members if member.type != "null"]
    if any(member.type in ("list", "other") or len(member) != 1 for member in given):
        return None
    entries = [_only_entry(member) for member in members]
    present = [member for member, entry in zip(members, entries, strict=True) if entry is not None]
    if not present:
        return RValue.of(entries)
    are_text = {member.is_factor or member.type == "character" for member in present}
    if are_text == {True}:
        return text(entries)
    if True in are_text or len({member.classes for member in present}) > 1:
        return None
    is_logical = all(member.type == "logical" for member in present)
    unit = {name: present[0].attributes.get(name) for name in _UNIT}
    return RValue.of(entries, "logical" if is_logical else "double").having(unit)


def flattened(got: RValue) -> RValue:
    """Return a list of single values as a vector, and a list of one vector as that vector."""
    if got.type != "list" or got.is_frame:
        return got
    if (vector := joined(got.values)) is not None:
        return keyed_like(vector, got).having({"names": got.attributes.get("names")})
    return flattened(got.values[0]) if len(got) == 1 else got


def _vector_in_frame(table: RValue, wanted: Sequence[str]) -> RValue:
    """Read a frame as one vector: its only column, a column beside its keys, or its only row."""
    columns: Sequence[RValue] = table.values
    is_one_row = row_count(table) == 1
    if len(columns) == 1 and not (is_one_row and tuple(wanted) == table.names):
        return keyed_like(columns[0], table)
    if len(columns) == 2 and wanted and sorted(keys := label_texts(columns[0])) == sorted(wanted):
        return columns[1].having({"names": text(keys)})
    return RValue.of(columns, "list").having({"names": table.attributes["names"]}) if is_one_row else table


def as_vector(got: RValue, like: RValue) -> RValue:
    wanted = vector_labels(like)
    if got.type == "null" and len(like) == 1:
        return RValue.of([NA])
    got = flattened(got)
    if got.is_frame:
        got = flattened(_vector_in_frame(got, wanted))
    is_transposed = len(got.dim) == len(like.dim) > 1 and got.dim != like.dim
    if got.type == "list" or len(long_axes(got)) > 1 or is_transposed:
        return got
    theirs = port_labels(got, wanted) or vector_labels(got)
    if not (wanted and theirs):
        return got
    if len(got) == len(like) == 1 and any(theirs == axis_labels(like, axis) for axis in range(len(like.dim))):
        return bare(got)  # A 1 × 1 matrix goes by either of its labels.
    if (order := order_of(wanted, theirs)) is None:
        return bare(got).having({"names": text(theirs)})
    return take_rows(bare(got), order).having({"names": text(wanted)})


def members_of(got: RValue, like: RValue) -> RValue:
    """Read anything as a list: a vector by its entries, a matrix by its rows, a frame by columns or rows."""
    names = port_labels(got, like.names)
    if got.is_frame:
        goes_by_rows = None in matched(like.names, got.names) and None not in matched(like.names, names)
        if not goes_by_rows:
            columns = RValue.of([keyed_like(column, got) for column in got.values], "list")
            return columns.having({"names": got.attributes["names"]})
        got = got.having({"keys": None})
    elif got.type == "list":
        return got.having({"names": text(names)}) if names else got
    elif len(like) == 1 and len(got) != 1 and not names:
        return RValue.of([got], "list")
    else:
        got = got.having({"names": None, "keys": None})
    rows = RValue.of([take_rows(got, [row]) for row in range(row_count(got))], "list")
    return rows.having({"names": text(names)}) if names else rows


def as_keys(row_labels: Sequence[str]) -> RValue | None:
    """Return labels as an index of one level."""
    return named_list({"": text(row_labels)}) if row_labels else None
