"""The one comparison: where two outcomes differ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from rparity.core import notation
from rparity.core.containers import LEFT_OUT, arranged
from rparity.core.containers.frames import with_flat_frames
from rparity.core.entries import Difference as Difference
from rparity.core.entries import between_entries
from rparity.core.labels import label_texts, long_axes, vector_labels
from rparity.core.times import port_times, times_of
from rparity.core.tolerance import RELATIVE, apart
from rparity_fixtures import Outcome, RValue, flat
from rparity_fixtures.classes import axis_labels, frame, row_count, take_rows

_TIMES_RELATIVE = 1e-9


def agree(expected: Outcome, got: Outcome, relative: float = RELATIVE) -> bool:
    """Tell whether two outcomes are the same. `expected` sets the containers and the allowance."""
    if expected.error is not None or got.error is not None:
        return expected.error is not None and got.error is not None and not (expected.fault or got.fault)
    one, other = expected.value, got.value
    if one.type == other.type == "double" and not (one.attributes or other.attributes):
        if len(one.values) != len(other.values):
            return False
        if one.values.tobytes() == other.values.tobytes():
            return True
        return not apart(one.values, other.values, one.allowance, relative).any()
    return next(differences(expected, got, relative), None) is None


def differences(expected: Outcome, got: Outcome, relative: float = RELATIVE) -> Iterator[Difference]:
    """Yield each place at which two outcomes differ."""
    if expected.error is not None or got.error is not None:
        if not agree(expected, got):
            yield Difference("error", "", notation.outcome(expected), notation.outcome(got))
        return
    yield from _between(*aligned(expected.value, got.value), "", relative)


def aligned(expected: RValue, got: RValue) -> tuple[RValue, RValue]:
    """Return both in the same containers, as far as they go."""
    if flat.is_flattened(expected) or flat.is_flattened(got):
        expected, got = _flattened(expected, got), _flattened(got, expected)
    expected, got = with_flat_frames(expected), with_flat_frames(got)
    return expected, arranged(got, expected)


def arranged_like(expected: Outcome, got: Outcome) -> Outcome:
    """Return `got` with its values in the order of `expected`'s, as far as their names and shapes allow."""
    if expected.error is not None or got.error is not None:
        return got
    return got.holding(aligned(expected.value, got.value)[1])


def not_compared(expected: Outcome, got: Outcome) -> list[str]:
    """Return the paths of the parts of R's result that the comparison passes over."""

    def walk(one: RValue, other: RValue, path: str) -> Iterator[str]:
        if one.type == "other" or (other is LEFT_OUT and one.type != "null"):
            yield path
        elif one.type == other.type == "list" and len(one) == len(other):
            for place, pair in enumerate(zip(one.values, other.values, strict=True)):
                yield from walk(*pair, _member_path(one, place, path))

    if expected.value.type != "list" or got.error is not None:
        return []
    return list(walk(*aligned(expected.value, got.value), ""))


def compared_part(expected: Outcome, got: Outcome) -> RValue:
    """Return R's value with LEFT_OUT for each part that the port did not return."""

    def part(one: RValue, other: RValue) -> RValue:
        if other is LEFT_OUT:
            return LEFT_OUT
        is_same_list = one.type == other.type == "list" and len(one) == len(other) and not one.is_frame
        return one.holding(map(part, one.values, other.values)) if is_same_list else one

    if expected.value.type != "list" or expected.value.is_frame or got.error is not None:
        return expected.value
    return part(*aligned(expected.value, got.value))


def compared_values(expected: Outcome, got: Outcome) -> bool:
    """Tell whether anything but NA was set beside R's answer."""
    return Outcome(compared_part(expected, got)).has_value


def identical(first: Outcome, second: Outcome) -> bool:
    """Tell whether two outcomes that agree have the same numbers to the last bit."""
    return all(x == y or (x != x and y != y) for x, y in zip(first.values, second.values, strict=True))


def _flattened(value: RValue, other: RValue) -> RValue:
    """Return a value as format version 1 kept it. A name is cut short where `other` labels no deeper."""
    theirs = set(map(notation.plain_name, flat.entry_names(other)))

    def shared(name: str) -> str:
        labels = name.split("$")
        paths = ("$".join(labels[:depth]) for depth in range(len(labels), 0, -1))
        return next((path for path in paths if notation.plain_name(path) in theirs), name)

    names = [shared(name) for name in flat.entry_names(value)]
    row = flat.flattened(flat.entries(value), names if any(names) else None).having({"class": None})
    allowance = max((float(np.max(leaf.allowance, initial=0)) for leaf in value.leaves()), default=0.0)
    return row.map_leaves(lambda leaf: replace(leaf, allowance=allowance))


def _member_path(value: RValue, place: int, path: str) -> str:
    name = value.names[place] if value.names else ""
    return f"{path}${name}".lstrip("$") if name else f"{path}[[{place + 1}]]"


def _is_empty(value: RValue) -> bool:
    return row_count(value) == 0 or len(value) == 0


def _other_names(path: str, expected: Sequence[str], got: Sequence[str]) -> Iterator[Difference]:
    if expected and got and tuple(expected) != tuple(got):
        yield Difference("names", path, *notation.contrast_labels(expected, got))


def _between(expected: RValue, got: RValue, path: str, relative: float) -> Iterator[Difference]:
    if got is LEFT_OUT or (expected.type == "other" and path) or (_is_empty(expected) and _is_empty(got)):
        return
    if expected.is_frame and got.is_frame:
        yield from _between_frames(expected, got, path, relative)
    elif expected.type == got.type == "list" and not (expected.is_frame or got.is_frame):
        if names := list(_other_names(path, expected.names, got.names)):
            yield from names
        elif len(expected) != len(got):
            yield Difference("shape", path, notation.shape(expected), notation.shape(got))
        else:
            for place, pair in enumerate(zip(expected.values, got.values, strict=True)):
                yield from _between(*pair, _member_path(expected, place, path), relative)
    elif not _has_shape_of(got, expected):
        yield Difference("shape", path, notation.shape(expected), notation.shape(got))
    elif labels := list(_between_labels(expected, got, path)):
        yield from labels
    else:
        yield from between_entries(
            expected, got, path, lambda place: _entry_path(expected, place, path), relative
        )


def _has_shape_of(got: RValue, expected: RValue) -> bool:
    if {expected.type, got.type} & {"list", "null", "other"}:
        return False
    if len(expected.dim) == len(got.dim) > 1:
        return expected.dim == got.dim
    return long_axes(expected) == long_axes(got)


def _between_labels(expected: RValue, got: RValue, path: str) -> Iterator[Difference]:
    if len(long_axes(expected)) > 1:
        for axis in range(min(len(expected.dim), len(got.dim))):
            yield from _other_names(path, axis_labels(expected, axis), axis_labels(got, axis))
    else:
        yield from _other_names(path, vector_labels(expected), got.names)
    yield from islice(_between_times(expected, got, path), 1)


def _between_times(expected: RValue, got: RValue, path: str) -> Iterator[Difference]:
    if (own := times_of(expected)) is None:
        return
    if (theirs := port_times(got, expected)) is not None and len(own) == len(theirs):
        for item in between_entries(own, theirs, path, lambda _: path, _TIMES_RELATIVE):
            yield Difference("times", path, f"time {item.expected}", f"time {item.got}")


def _entry_path(vector: RValue, place: int, path: str) -> str:
    if len(long_axes(vector)) > 1:
        indices = np.unravel_index(place, vector.dim, order="F")
        labels = [
            (axis_labels(vector, axis)[index : index + 1] or (f"{index + 1}",))[0]
            for axis, index in enumerate(indices)
        ]
        return f"{path}[{', '.join(labels)}]"
    if names := vector_labels(vector):
        return f"{path}[{names[place]}]" if path else names[place]
    return f"{path}[{place + 1}]" if len(vector) > 1 else path


def _row_keys(table: RValue, columns: Sequence[int]) -> list[str]:
    cells = [
        [f"{table.names[column]} = {text}" for text in label_texts(table.values[column])]
        for column in columns
    ]
    return list(map(", ".join, zip(*cells, strict=True)))


def _key_columns(table: RValue) -> list[int]:
    """Return the fewest columns that tell the rows apart: labels and dates first, then whole numbers."""
    usable = [
        place
        for place, column in enumerate(table.values)
        if column.type != "list" and not column.dim and not column.has_fractions
    ]
    candidates = sorted(usable, key=lambda place: table.values[place].is_quantity)
    for count in range(1, len(candidates) + 1):
        if len(set(_row_keys(table, candidates[:count]))) == row_count(table):
            return sorted(candidates[:count])
    return []


def _between_cells(
    expected: RValue, got: RValue, rows: Callable[[int], str], relative: float
) -> Iterator[Difference]:
    for name, own, theirs in zip(expected.names, expected.values, got.values, strict=True):
        if own.type == "list" or theirs.type == "list" or own.dim or len(own) != len(theirs):
            yield from _between(own, theirs, name, relative)
            continue
        if own.type == "character" and theirs.is_quantity:  # Keys that split() or names() made text of.
            theirs = RValue.of([None if text == "NA" else text for text in label_texts(theirs)], "character")
        yield from between_entries(own, theirs, name, partial(_cell_path, rows, name), relative)


def _cell_path(rows: Callable[[int], str], column: str, row: int) -> str:
    return f"{rows(row)}: {column}"


def _by_all_cells(table: RValue) -> RValue:
    rows = list(zip(*(notation.entry_texts(column, digits=9) for column in table.values), strict=False))
    return take_rows(table, sorted(range(len(rows)), key=rows.__getitem__))


def _with_row_names(table: RValue) -> RValue:
    """Make the row names the first column, so that they are the key."""
    columns = {
        str(place): column for place, column in enumerate((table.attributes["row.names"], *table.values))
    }
    return frame(columns).having({"names": RValue.of(["row", *table.names], "character")})


def _between_frames(expected: RValue, got: RValue, path: str, relative: float) -> Iterator[Difference]:
    prefix = f"{path}, " if path else ""
    if expected.names != got.names:
        words = notation.contrast_labels(expected.names, got.names)
        yield Difference("names", path, *(f"columns {side}" for side in words))
        return
    if expected.texts("row.names") and got.texts("row.names"):
        expected, got = _with_row_names(expected), _with_row_names(got)
    same_count = row_count(expected) == row_count(got)
    if same_count and next(_between_cells(expected, got, str, relative), None) is None:
        return
    columns = _key_columns(expected)
    own, theirs = _row_keys(expected, columns), _row_keys(got, columns)
    if columns and len(set(theirs)) == len(theirs) and (shared := set(own) & set(theirs)):
        for keys, sides in ((own, ("a row", "no row")), (theirs, ("no row", "a row"))):
            yield from (Difference("shape", prefix + key, *sides) for key in keys if key not in shared)
        rows, places = [key for key in own if key in shared], {key: place for place, key in enumerate(theirs)}
        if rows != [key for key in theirs if key in shared]:
            yield Difference(
                "order", path, *(f"rows {side}" for side in notation.contrast_labels(own, theirs))
            )
        expected = take_rows(expected, [place for place, key in enumerate(own) if key in shared])
        got = take_rows(got, [places[key] for key in rows])
        yield from _between_cells(expected, got, lambda row: prefix + rows[row], relative)
    elif not same_count:
        yield Difference("shape", path, notation.shape(expected), notation.shape(got))
    elif next(_between_cells(_by_all_cells(expected), _by_all_cells(got), str, relative), None) is None:
        yield Difference("order", path, "these rows", "the same rows in another order")
    else:
        names = expected.texts("row.names")
        yield from _between_cells(
            expected, got, lambda row: f"{prefix}row {names[row] if names else row + 1}", relative
        )
