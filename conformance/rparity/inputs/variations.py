"""Variations of any call: gaps, zeros, ties, fewer rows, another order and other values."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from rparity.core.traits import gaps
from rparity.inputs.candidate import Candidate
from rparity.inputs.columns import Column, columns_of, replaced, with_entries, with_rows
from rparity_fixtures import Arguments, RValue
from rparity_fixtures.classes import row_count, take_rows, text

_MOST_COLUMNS = 8
_EVERY = slice(None)
_START_OF_2020 = 18262  # In days from the start of 1970, as R counts them.


def varied_columns(arguments: Arguments, words: frozenset[str]) -> list[Column]:
    """Return the columns worth varying. Of a table, those are the ones that the code or the call names."""
    texts = {value.values[0] for value in arguments.values() if value.type == "character" and len(value) == 1}
    columns = columns_of(arguments)
    rows = max((row_count(column.value) for column in columns), default=0)
    columns = [column for column in columns if row_count(column.value) > 5 or row_count(column.value) == rows]
    named = [column for column in columns if len(column.path) == 1 or column.name in words | texts]
    return (named if any(len(column.path) > 1 for column in named) else columns)[:_MOST_COLUMNS]


def _changed(arguments: Arguments, column: Column, places: object, entries: object) -> Arguments:
    return replaced(arguments, {column.path: with_entries(column.value, places, entries)})


def with_gaps(arguments: Arguments, columns: Sequence[Column]) -> Iterator[Candidate]:
    scattered = {}
    for number, column in enumerate(columns):
        place = (2 * number + 1) % len(column.value)
        scattered[column.path] = with_entries(column.value, place, None)
        yield Candidate(f"gap-in-{column.name}", replaced(arguments, {column.path: scattered[column.path]}))
        yield Candidate(
            f"gaps-at-ends-of-{column.name}", _changed(arguments, column, [0, -1], None), spare=True
        )
        yield Candidate(f"only-gaps-in-{column.name}", _changed(arguments, column, _EVERY, None), spare=True)
    if len(columns) > 1:
        yield Candidate("gaps-in-each", replaced(arguments, scattered))


def with_runs_of_gaps(arguments: Arguments, columns: Sequence[Column]) -> Iterator[Candidate]:
    """Code that fills gaps in, or steps over them, has rules of its own for the ends and for runs."""
    for column in columns:
        if len(column.value) >= 8:
            yield Candidate(
                f"runs-of-gaps-in-{column.name}", _changed(arguments, column, [0, 3, 4, -1], None)
            )


def with_gaps_elsewhere(arguments: Arguments, columns: Sequence[Column]) -> Iterator[Candidate]:
    """A column that the code never names still matters to `complete.cases` and to `dropna`."""
    paths = {column.path for column in columns}
    others = [column for column in columns_of(arguments) if column.path not in paths and len(column.path) > 1]
    changes = {
        column.path: with_entries(column.value, (3 * number + 1) % len(column.value), None)
        for number, column in enumerate(others)
    }
    if changes:
        yield Candidate("gaps-in-other-columns", replaced(arguments, changes))


def with_other_times(arguments: Arguments, columns: Sequence[Column], start: int, days: int) -> Arguments:
    """Spread the dates over so many days, in the order that they had. Day 0 is the first of 2020."""
    changes = {}
    for column in (column for column in columns if column.value.is_time):
        values = column.value.values
        distinct, places = np.unique(values, return_inverse=True)
        spread = _START_OF_2020 + start + np.linspace(0, max(days, len(distinct)), len(distinct))[places]
        times = np.floor(spread) if "Date" in column.value.classes else np.floor(spread * 24) * 3600
        changes[column.path] = with_entries(column.value, _EVERY, np.where(np.isnan(values), np.nan, times))
    return replaced(arguments, changes) if changes else arguments


def with_odd_numbers(arguments: Arguments, columns: Sequence[Column]) -> Iterator[Candidate]:
    numbers = [column for column in columns if column.value.is_quantity and column.value.type != "logical"]
    for column in numbers:
        name, values = column.name, column.value.values
        yield Candidate(f"zero-in-{name}", _changed(arguments, column, 1, 0))
        yield Candidate(
            f"negative-in-{name}", _changed(arguments, column, -1, -abs(values[-1]) - 1), spare=True
        )
        yield Candidate(f"negative-{name}", _changed(arguments, column, _EVERY, -values), spare=True)
        yield Candidate(f"constant-{name}", _changed(arguments, column, _EVERY, 2), spare=True)
        yield Candidate(f"only-zeros-in-{name}", _changed(arguments, column, _EVERY, 0), spare=True)
        yield Candidate(f"infinite-in-{name}", _changed(arguments, column, 1, np.inf), spare=True)
    if len(numbers) > 1:
        for name, places in (("zero-row", 1), ("only-zeros", _EVERY)):
            zeros = {column.path: with_entries(column.value, places, 0) for column in numbers}
            yield Candidate(name, replaced(arguments, zeros), spare=places != 1)


def with_certain_shares(arguments: Arguments, columns: Sequence[Column]) -> Iterator[Candidate]:
    """A probability of exactly 0 or 1 may miss the outermost bin, which shows only beside a neighbour."""
    pair = number_pair(columns)
    are_shares = all(((column.value.values >= 0) & (column.value.values <= 1)).all() for column in pair)
    if len(pair) == 2 and len(pair[0].value) >= 4 and are_shares:
        for scores, labels in (pair, pair[::-1]):
            changes = {
                labels.path: with_entries(labels.value, slice(4), [0, 1, 1, 0]),
                scores.path: with_entries(scores.value, slice(4), [1, 0.99, 0, 0.01]),
            }
            if scores.value.has_fractions:
                yield Candidate(f"certainty-in-{scores.name}", replaced(arguments, changes), spare=True)


def with_unequal_lengths(arguments: Arguments, columns: Sequence[Column]) -> Iterator[Candidate]:
    """Where an R function may check the lengths, NumPy repeats a single value and pandas aligns."""
    vectors = [column for column in columns if len(column.path) == 1]
    for column in vectors if len(vectors) > 1 else ():
        empty = {other.path: take_rows(other.value, np.arange(0)) for other in vectors}
        changes = {
            f"one-value-in-{column.name}": {column.path: take_rows(column.value, [0])},
            f"one-short-in-{column.name}": {
                column.path: take_rows(column.value, range(1, row_count(column.value)))
            },
            f"one-value-only-in-{column.name}": empty | {column.path: take_rows(column.value, [0])},
        }
        for name, change in changes.items():
            yield Candidate(name, replaced(arguments, change), ("unequal-lengths",), spare=True)


def number_pair(columns: Sequence[Column]) -> list[Column]:
    """Return the two columns, or the one, that most likely hold the values that are scored."""
    numbers = [column for column in columns if column.value.is_quantity and column.value.type != "logical"]
    if any(len(column.path) > 1 for column in numbers):
        numbers.sort(key=lambda column: len(set(column.value.values.tolist())) < len(column.value) / 2)
    for first in numbers:
        if others := [
            other for other in numbers if other is not first and len(other.value) == len(first.value)
        ]:
            return [first, others[0]]
    return numbers[:1]


def with_ties(arguments: Arguments, columns: Sequence[Column]) -> Iterator[Candidate]:
    for column in columns:
        if column.value.is_quantity and len(column.value) > 2:
            yield Candidate(
                f"ties-in-{column.name}",
                _changed(arguments, column, [1, -1], column.value.values[0]),
                ("ties",),
            )
    yield Candidate(
        "repeated-row", with_rows(arguments, lambda count: [0, *range(count - 1)]), ("ties",), spare=True
    )
    if len(pair := number_pair(columns)) == 2:
        first, second = pair
        yield Candidate(
            "some-hits", _changed(arguments, second, slice(0, None, 3), first.value.values[::3]), ("ties",)
        )
        yield Candidate(
            "all-hits", _changed(arguments, second, _EVERY, first.value.values), ("ties",), spare=True
        )


def _first_rows(arguments: Arguments, kept: int) -> Arguments:
    return with_rows(arguments, lambda count: range(min(kept, count)))


def with_other_rows(arguments: Arguments, columns: Sequence[Column], seed: int) -> Iterator[Candidate]:
    yield Candidate("shuffled", with_rows(arguments, lambda count: Random(seed).sample(range(count), count)))
    yield Candidate("reversed", with_rows(arguments, lambda count: range(count)[::-1]), spare=True)
    yield Candidate("half-the-rows", with_rows(arguments, lambda count: range((count + 1) // 2)))
    yield Candidate("one-row-fewer", with_rows(arguments, lambda count: range(count - 1)))
    for kept in (4, 3, 2, 1, 0):
        yield Candidate(f"first-{kept}-rows", _first_rows(arguments, kept), spare=kept != 3)
    if (complete := complete_rows(arguments, columns)) is not arguments:
        yield Candidate("complete-rows", complete)


def complete_rows(arguments: Arguments, columns: Sequence[Column]) -> Arguments:
    incomplete: dict[int, np.ndarray] = {}
    for column in columns:
        count = row_count(column.value)
        marks = gaps(column.value).reshape(-1, count).any(axis=0)
        incomplete[count] = incomplete.get(count, False) | marks
    if not any(marks.any() for marks in incomplete.values()):
        return arguments
    return with_rows(
        arguments, lambda count: (~incomplete[count]).nonzero()[0] if count in incomplete else range(count)
    )


def _levels_reversed(factor: RValue) -> RValue:
    levels = factor.attributes["levels"].values
    return with_entries(factor, _EVERY, len(levels) + 1 - factor.values).having(
        {"levels": text(levels[::-1])}
    )


def with_other_labels(arguments: Arguments, columns: Sequence[Column]) -> Iterator[Candidate]:
    if factors := [column for column in columns if column.value.is_factor]:
        yield Candidate(
            "levels-reversed", replaced(arguments, {c.path: _levels_reversed(c.value) for c in factors})
        )
    for column in columns:
        if (
            column.value.type == "character"
            and (label := column.value.values[0])
            and label.swapcase() != label
        ):
            yield Candidate(f"other-case-in-{column.name}", _changed(arguments, column, 0, label.swapcase()))
            yield Candidate(f"spaces-in-{column.name}", _changed(arguments, column, 0, f" {label} "))
            for name, odd in (("punctuation", f"{label}-2."), ("empty-text", "")):
                yield Candidate(f"{name}-in-{column.name}", _changed(arguments, column, 0, odd), spare=True)
    keys = [column for column in columns if not column.value.is_quantity and not column.value.is_time]
    for key, numbers in zip(keys, number_pair(columns), strict=False):
        if len(key.value) == len(numbers.value):
            first_group = [
                place for place, entry in enumerate(key.value.values) if entry == key.value.values[0]
            ]
            yield Candidate(f"only-gaps-for-one-{key.name}", _changed(arguments, numbers, first_group, None))


def with_other_values(arguments: Arguments, columns: Sequence[Column], random: Random) -> Arguments:
    """Move measurements by a little or by a lot. Where there are none, shuffle one column."""
    measured = [column for column in columns if column.value.has_fractions]
    if not measured or random.random() < 0.15:
        column = random.choice(number_pair(columns) or columns)
        order = random.sample(range(len(column.value)), len(column.value))
        return _changed(arguments, column, _EVERY, [column.value.values[place] for place in order])
    spread, shift = 10 ** random.uniform(-2, 0), random.choice((1, 1, 0.5, 0.8, 1.25, 2))
    changes = {}
    for column in random.sample(measured, random.randint(1, len(measured))):
        values = column.value.values
        moved = np.array([float(f"{x * shift * random.lognormvariate(0, spread):.4g}") for x in values])
        is_share = not ((values < 0) | (values > 1)).any()
        changes[column.path] = with_entries(
            column.value, _EVERY, np.where(is_share & (moved >= 1), values, moved)
        )
    return replaced(arguments, changes)


def variations(
    arguments: Arguments, words: frozenset[str] = frozenset(), seed: int = 0
) -> Iterator[Candidate]:
    if not (columns := varied_columns(arguments, words)):
        return
    yield from with_other_rows(arguments, columns, seed)
    yield from with_gaps(arguments, columns)
    yield from with_gaps_elsewhere(arguments, columns)
    if (later := with_other_times(arguments, columns, 0, 730)) is not arguments:
        yield Candidate("over-two-years", later, ("limits",))
    yield from with_other_labels(arguments, columns)
    yield from with_odd_numbers(arguments, columns)
    yield from with_ties(arguments, columns)
    yield from with_certain_shares(arguments, columns)
