"""Put the texts of the code into a call: as labels, or as dates if that is what they spell."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import cycle, islice

from rparity.inputs.candidate import Candidate
from rparity.inputs.columns import Column, replaced, with_entries
from rparity_fixtures import Arguments, RValue
from rparity_fixtures.classes import text

_TAGS = ("limits",)
_SECONDS_A_DAY = 86_400


def _day_of(written: str) -> int | None:
    """Return the days from the start of 1970, as R counts them, if the text starts with a date."""
    if re.match(r"\d{4}-\d\d-\d\d", written):
        with suppress(ValueError):
            return (date.fromisoformat(written[:10]) - date(1970, 1, 1)).days
    return None


def _labelled(column: RValue, rows: Sequence[int], labels: Sequence[str]) -> RValue:
    if not column.is_factor:
        return with_entries(column, rows, labels)
    levels = list(dict.fromkeys([*column.attributes["levels"].values, *labels]))
    codes = [levels.index(label) + 1 for label in labels]
    return with_entries(column, rows, codes).having({"levels": text(levels)})


def at_texts(arguments: Arguments, columns: Sequence[Column], texts: Sequence[str]) -> Iterator[Candidate]:
    """Yield calls with the labels in turn in every other row, and with the days at and next to each date."""
    days = [day for day in map(_day_of, texts) if day is not None]
    labels = [label for label in texts if _day_of(label) is None]
    for column in columns:
        value, changes = column.value, {}
        rows = range(1, len(value), 2)  # The others keep their own labels.
        if value.is_factor or value.type == "character":
            for start in range(0, len(labels), len(rows)):
                some = list(islice(cycle(labels[start : start + len(rows)]), len(rows)))
                changes[f"labels-{start + 1}"] = _labelled(value, rows, some)
        elif value.is_time and len(value) >= 3:
            unit = 1 if "Date" in value.classes else _SECONDS_A_DAY
            for day in days:
                around = [(day + step) * unit for step in (-1, 0, 1)]
                changes[f"day-{day}"] = with_entries(value, slice(3), around)
        for name, changed in changes.items():
            yield Candidate(f"{name}-in-{column.name}", replaced(arguments, {column.path: changed}), _TAGS)
