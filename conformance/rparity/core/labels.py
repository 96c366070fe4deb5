"""The names, keys and labels on a value, and which of R's are which of a port's."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

import numpy as np

from rparity.core.notation import entry_texts, plain_name
from rparity_fixtures import RValue
from rparity_fixtures.classes import axis_labels

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?|NA")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|NA")


def label_texts(vector: RValue) -> tuple[str, ...]:
    """Return each entry as R would write it in a name."""
    return tuple(entry_texts(vector, digits=15, quoted=False))


def long_axes(value: RValue) -> tuple[int, ...]:
    """Return its shape without the axes of length 1, which a column and a flat vector differ by."""
    return tuple(size for size in value.dim or (len(value),) if size != 1)


def vector_labels(value: RValue) -> tuple[str, ...]:
    """Return the names of a vector, or of a table or matrix that runs along one axis."""
    along = (axis_labels(value, axis) for axis, size in enumerate(value.dim) if size == len(value))
    return value.names or next(filter(None, along), ())


def key_levels(value: RValue) -> list[tuple[str, RValue]]:
    """Return the levels of a Series' or a DataFrame's index, each with its name."""
    keys = value.attributes.get("keys")
    return list(zip(keys.names, keys.values, strict=True)) if keys else []


def port_labels(got: RValue, wanted: Sequence[str]) -> tuple[str, ...]:
    """Return the labels of a port's entries or rows. Numbers and dates count only if R's are such."""
    if not (levels := [level for _, level in key_levels(got)]):
        return () if got.is_frame else got.names
    texts = tuple(map(".".join, zip(*map(label_texts, levels), strict=True)))
    first = levels[0]
    if len(levels) > 1 or first.is_factor or first.type == "character" or sorted(texts) == sorted(wanted):
        return texts
    if not wanted or not all(map((_DATE if first.is_time else _NUMBER).fullmatch, wanted)):
        return ()
    counted_from_one = first.is_quantity and label_texts(RValue.of(np.add(first.values, 1))) == tuple(wanted)
    return () if counted_from_one else texts


def matched(wanted: Sequence[str], given: Sequence[str]) -> list[int | None]:
    """Return the place in `given` of each of `wanted`. Case, and dots against underscores, may differ
    where that leaves no doubt."""
    places: dict[str, deque[int]] = defaultdict(deque)
    for place, name in enumerate(given):
        places[name].append(place)
    found = [places[name].popleft() if places.get(name) else None for name in wanted]
    if None not in found:
        return found
    spellings = Counter(map(plain_name, wanted)), Counter(map(plain_name, given))
    spare = {plain_name(name): left[0] for name, left in places.items() if left}
    for position, name in enumerate(map(plain_name, wanted)):
        if found[position] is None and spellings[0][name] == spellings[1][name] == 1:
            found[position] = spare.get(name)
    return found
