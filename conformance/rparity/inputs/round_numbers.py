"""Calls made of a few round numbers and the code's constants, so that what it compares is often equal."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from rparity.inputs.candidate import Candidate, Clues, Vector
from rparity.inputs.columns import Column, replaced, resized, with_entries
from rparity.inputs.invented import MOST_PORT_CONSTANTS
from rparity.inputs.limits import SIDES, near, pairs_showing, with_pairs
from rparity.inputs.variations import number_pair, varied_columns, with_other_times
from rparity_fixtures import Arguments, RValue

_ROUND = (0, 0.5, 1, 1, 1.5, 2, 2, 3, 4, 5, 6, 8, 10)
_LENGTHS = (2, 3, 4, 4, 5, 6, 8, 10, 12)
_LARGEST_COUNT = 30  # A larger constant is not tried as a number of rows of some kind.


def _some_rows(column: Column, counts: Sequence[int], random: Random) -> list[int]:
    """Choose any number of rows, or about as many as a constant says: at random, or in a run."""
    length = len(column.value)
    count = random.choice([length, random.randint(1, length), *counts]) + random.choice((0, 0, 1))
    if random.random() < 0.5:
        return random.sample(range(length), min(count, length))
    start = random.randint(0, max(length - count, 0))
    return list(range(start, min(start + count, length)))


def _with_few_values(
    arguments: Arguments, columns: Sequence[Column], constants: Sequence[float], random: Random
) -> Arguments:
    """Fill the columns from a few numbers. Labels of 0 and 1 stay as they are."""
    changes = {}
    for column in columns:
        if column.value.is_quantity and not np.isin(column.value.values, (0, 1)).all():
            pools = random.choices([_ROUND, constants], k=random.randint(2, 4))
            values = [random.choice(pool) for pool in pools]
            entries = random.choices(values, k=len(column.value))
            changes[column.path] = with_entries(column.value, slice(None), entries)
    return replaced(arguments, changes)


def _with_limit_in_rows(
    arguments: Arguments, columns: Sequence[Column], limit: float, counts: Sequence[int], random: Random
) -> Arguments:
    numbers = [column for column in columns if column.value.is_quantity]
    random.shuffle(numbers)
    if not (pair := number_pair(numbers)):
        return arguments
    first, second = random.choice(list(pairs_showing(limit).values()))
    rows = _some_rows(pair[0], counts, random)
    if len(pair) == 2 and random.random() < 0.75:
        return with_pairs(arguments, pair, [(first, second)] * len(rows), rows)
    steps = [(second if row % 2 else first, None) for row in rows]  # From one value of a series to the next.
    return with_pairs(arguments, pair[:1], steps, rows)


def _some_options(clues: Clues, random: Random) -> dict[str, RValue]:
    """A limit may count only under another choice than the default."""
    chosen = {name: random.choice(values) for name, values in clues.trials.items() if values}
    return {
        name: RValue.of_option(value)
        for name, value in chosen.items()
        if not isinstance(value, Vector) and random.random() < 0.6
    }


def on_round_numbers(
    arguments: Arguments, clues: Clues, words: frozenset[str] = frozenset()
) -> Iterator[Candidate]:
    """Yield variations of one call without end, unless it has nothing to vary."""
    random = Random("round numbers")
    constants = [*clues.constants, *clues.port_constants[:MOST_PORT_CONSTANTS]] or [1]
    counts = [int(number) for number in constants if number % 1 == 0 and 2 <= number <= _LARGEST_COUNT]
    for number in range(1, 10**9 if varied_columns(arguments, words) else 0):
        changed = arguments
        if random.random() < 0.75:
            length = random.choice([*_LENGTHS, *(count + more for count in counts for more in (2, count))])
            changed = resized(arguments, length)
        start, days = random.randrange(1500), random.choice((7, 31, 366, 800))
        changed = with_other_times(changed, varied_columns(changed, words), start, days)
        if random.random() < 0.6:
            changed = _with_few_values(changed, varied_columns(changed, words), constants, random)
        for _ in range(random.choice((0, 1, 1, 2))):
            columns = varied_columns(changed, words)
            limit = near(random.choice(constants), random.choice((0, *SIDES.values())))
            changed = _with_limit_in_rows(changed, columns, limit, counts, random)
        if random.random() < 0.2 and (columns := varied_columns(changed, words)):
            column = random.choice(columns)
            gaps = with_entries(column.value, _some_rows(column, counts, random), None)
            changed = replaced(changed, {column.path: gaps})
        options = _some_options(clues, random) if random.random() < 0.5 else {}
        tags = ("limits", "options") if options else ("limits",)
        yield Candidate(f"round-numbers-{number}", {**changed, **options}, tags, spare=True)
