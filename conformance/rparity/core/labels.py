"""The names, keys and labels on a value, and which of R's are which of a port's."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from rparity.core.notation import entry_texts, plain_name
from rparity_fixtures import RValue
from rparity_fixtures.classes import axis_labels

_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d*[1-9])?(e[-+]\d+)?")
_VALUE = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?|TRUE|FALSE|NA")
_EXACT_DIGITS = 15
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d.*)?)?|NA")
_MONTH_LENGTH = len("2001-01")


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
    name, first = key_levels(got)[0]
    if len(levels) > 1 or first.is_factor or first.type == "character" or sorted(texts) == sorted(wanted):
        return texts
    if not wanted or not all(map((_DATE if first.is_time else _VALUE).fullmatch, wanted)):
        return ()
    if first.is_time:
        length = max(map(len, wanted))
        is_by_period = length <= _MONTH_LENGTH  # R names years or months, which hold the port's dates.
        return tuple(label[:length] for label in texts) if is_by_period else texts
    return () if not name and _are_row_numbers(first, wanted) else texts


def _are_row_numbers(index: RValue, wanted: Sequence[str]) -> bool:
    """Tell whether both sides give the numbers of the same rows, R from 1 and the port from 0."""
    if index.type != "integer" or index.values.min(initial=len(index)) >= len(index):
        return False
    return label_texts(RValue.of(index.values + 1)) == tuple(wanted)


def order_of(wanted: Sequence[str], given: Sequence[str]) -> list[int] | None:
    """Return the place in `given` of each of `wanted`, if the two have the same labels."""
    places = [place for place in matched(wanted, given) if place is not None]
    return places if len(places) == len(wanted) == len(given) else None


def _spelling(label: str) -> str:
    """Return what R's and Python's spellings of a label share. R writes 100000 as 1e+05."""
    return (
        repr(float(label)) if _NUMBER.fullmatch(label) and len(label) <= _EXACT_DIGITS else plain_name(label)
    )


def matched(wanted: Sequence[str], given: Sequence[str]) -> list[int | None]:
    """Return the place in `given` of each of `wanted`. Case, and dots against underscores, may differ
    where that leaves no doubt."""
    places: dict[str, deque[int]] = defaultdict(deque)
    for place, name in enumerate(given):
        places[name].append(place)
    found = [places[name].popleft() if places.get(name) else None for name in wanted]
    if None not in found:
        return found
    spellings = Counter(map(_spelling, wanted)), Counter(map(_spelling, given))
    spare = {_spelling(name): left[0] for name, left in places.items() if left}
    for position, name in enumerate(map(_spelling, wanted)):
        if found[position] is None and spellings[0][name] == spellings[1][name] == 1:
            found[position] = spare.get(name)
    return found
