"""Read and replace the vectors in a call's arguments, at any depth, and the rows that they make up."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from rparity_fixtures import NA, Arguments, RValue
from rparity_fixtures.classes import row_count, take_rows


class Column(NamedTuple):
    """A vector at `path`: an argument's name, then its place in each list on the way."""

    path: tuple[Any, ...]
    name: str
    value: RValue


def columns_of(arguments: Arguments, shortest: int = 2) -> list[Column]:
    def walk(value: RValue, path: tuple[Any, ...], name: str) -> Iterator[Column]:
        if value.type == "list":
            for place, member in enumerate(value.values):
                yield from walk(
                    member, (*path, place), value.names[place] if value.names else f"{name}{place + 1}"
                )
        elif len(value) >= shortest and not value.scalar:
            yield Column(path, name, value)

    return [column for name, value in arguments.items() for column in walk(value, (name,), name)]


def replaced(arguments: Arguments, changes: Mapping[tuple[Any, ...], RValue]) -> dict[str, RValue]:
    """Return the arguments with another value at each path."""

    def put(value: RValue, places: tuple[int, ...], new: RValue) -> RValue:
        if not places:
            return new
        members = list(value.values)
        members[places[0]] = put(members[places[0]], places[1:], new)
        return value.holding(members)

    changed = dict(arguments)
    for (name, *places), new in changes.items():
        changed[name] = put(changed[name], tuple(places), new)
    return changed


def with_entries(vector: RValue, places: Any, entries: Any) -> RValue:
    """Return a vector with other entries at these places; None is NA. Integers may become doubles."""
    if not vector.is_numeric:
        texts = np.array(vector.values, dtype=object)
        texts[places] = entries
        return vector.holding(texts)
    numbers = vector.values.copy()
    numbers[places] = NA if entries is None else entries
    numbers += 0.0  # No negative zero.
    numbers[np.isnan(numbers)] = NA
    changed = vector.holding(numbers)
    known = numbers[~np.isnan(numbers)]
    if vector.type != "double" and not ((np.abs(known) < 2**31).all() and (known % 1 == 0).all()):
        changed.type = "double"
    return changed


def with_rows(arguments: Arguments, choose: Callable[[int], Any], shortest: int = 6) -> dict[str, RValue]:
    """Keep the rows that `choose` gives for their count. Vectors and tables of one length go together.

    Beside longer data, a vector of under `shortest` values, such as the breaks of a scale, is left as it is.
    """

    def select(value: RValue) -> RValue:
        if value.type == "list" and not value.is_frame:
            return value.holding([select(member) for member in value.values])
        count = row_count(value)
        if value.scalar or count < min(shortest, max(longest, 2)):
            return value
        return take_rows(value, np.asarray(choose(count), dtype=int))

    longest = max((row_count(column.value) for column in columns_of(arguments)), default=0)
    return {name: select(value) for name, value in arguments.items()}


def resized(arguments: Arguments, count: int) -> dict[str, RValue]:
    """Repeat or cut the rows."""
    return with_rows(arguments, lambda have: np.resize(np.arange(have), count))
