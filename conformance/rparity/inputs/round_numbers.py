"""Calls made of a few round numbers and the code's constants, so that what it compares is often equal."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np

from rparity.inputs.candidate import Candidate, Clues, Vector
from rparity.inputs.columns import Column, replaced, resized, with_entries
from rparity.inputs.invented import MOST_PORT_CONSTANTS
from rparity.inputs.limits import SIDES, near, pairs_showing, with_pairs
from rparity.inputs.variations import number_pair, varied_columns, with_other_times
from rparity_fixtures import Arguments, RValue

_ROUND = (0, 0.5, 1, 1, 1.5, 2, 2, 3, 4, 5, 6, 8, 10)
_LENGTHS = (2, 3, 4, 4, 5, 6, 8, 10, 12, 16)
_LARGEST_COUNT = 30  # A larger constant is not tried as a number of rows of some kind.


class _Drawer:
    """`aims` are the constants that matter most."""

    def __init__(self, clues: Clues, aims: Sequence[float], seed: str) -> None:
        self._clues, self._random = clues, Random(seed)
        self._constants = [*clues.constants, *clues.port_constants[:MOST_PORT_CONSTANTS]] or [1]
        self._aims = aims or self._constants
        self._counts = [int(aim) for aim in self._aims if aim % 1 == 0 and 2 <= aim <= _LARGEST_COUNT]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _columns(self, arguments: Arguments) -> list[Column]:
        return varied_columns(arguments, self._clues.words)

    def _some_rows(self, column: Column) -> list[int]:
        """Choose one row, all, any number, or about as many as a constant says: at random, or in a run."""
        random, length = self._random, len(column.value)
        counted = [random.choice(self._counts) + step for step in (0, 1)] if self._counts else []
        count = min(random.choice([1, length, random.randint(1, length), *counted]), length)
        if self._chance(0.5):
            return random.sample(range(length), count)
        start = random.randint(0, length - count)
        return list(range(start, start + count))

    def _with_few_values(self, arguments: Arguments) -> Arguments:
        """Fill the columns from a few numbers, of which one may prevail. Labels of 0 and 1 stay."""
        random, changes = self._random, {}
        for column in self._columns(arguments):
            if column.value.is_quantity and not np.isin(column.value.values, (0, 1)).all():
                pools = random.choices([_ROUND, self._constants], k=random.randint(2, 4))
                values = [random.choice(pool) for pool in pools]
                values += values[:1] * random.choice((0, 0, 20))
                entries = random.choices(values, k=len(column.value))
                changes[column.path] = with_entries(column.value, slice(None), entries)
        return replaced(arguments, changes)

    def _with_a_limit(self, arguments: Arguments) -> Arguments:
        random = self._random
        numbers = [column for column in self._columns(arguments) if column.value.is_quantity]
        random.shuffle(numbers)
        if not (pair := number_pair(numbers)):
            return arguments
        limit = random.choice(self._aims if self._chance(0.8) else self._constants)
        limit, rows = near(limit, random.choice((0, *SIDES.values()))), self._some_rows(pair[0])
        if self._chance(0.35):
            return with_pairs(arguments, pair[:1], [(limit, None)] * len(rows), rows)
        first, second = random.choice([row for row in pairs_showing(limit).values() if None not in row])
        if len(pair) == 2 and self._chance(0.75):
            return with_pairs(arguments, pair, [(first, second)] * len(rows), rows)
        # The limit then shows from one value of a series to the next.
        rows = sorted({*rows, *(row + 1 for row in rows)} - {len(pair[0].value)})
        return with_pairs(arguments, pair[:1], [(second if row % 2 else first, None) for row in rows], rows)

    def _with_gaps(self, arguments: Arguments) -> Arguments:
        if not (columns := self._columns(arguments)):
            return arguments
        column = self._random.choice(columns)
        rows = self._some_rows(column)
        if len(rows) == len(column.value):  # A few values that are left say more than none.
            rows = self._random.sample(rows, len(rows) * 2 // 3)
        return replaced(arguments, {column.path: with_entries(column.value, rows, None)})

    def _option(self, values: Sequence[Any]) -> Any:
        """A limit that is an option is met soonest when it is small and round too."""
        value = self._random.choice(values)
        return self._random.choice((1, 2, 4)) if type(value) is int and self._chance(0.5) else value

    def options(self) -> dict[str, RValue]:
        """A limit may count only under another choice than the default."""
        if self._chance(0.5):
            return {}
        trials = {name: values for name, values in self._clues.trials.items() if values}
        chosen = {name: self._option(values) for name, values in trials.items() if self._chance(0.7)}
        return {name: RValue.of_option(one) for name, one in chosen.items() if not isinstance(one, Vector)}

    def data(self, arguments: Arguments) -> Arguments:
        random = self._random
        if self._chance(0.75):
            past_counts = (count + more for count in self._counts for more in (2, count))
            arguments = resized(arguments, random.choice([*_LENGTHS, *past_counts]))
        start, days = random.randrange(1500), random.choice((7, 31, 366, 800))
        arguments = with_other_times(arguments, self._columns(arguments), start, days)
        if self._chance(0.6):
            arguments = self._with_few_values(arguments)
        for _ in range(random.choice((0, 1, 1, 2))):
            arguments = self._with_a_limit(arguments)
        return self._with_gaps(arguments) if self._chance(0.3) else arguments


def on_round_numbers(
    arguments: Arguments, clues: Clues, aims: Sequence[float], name: str
) -> Iterator[Candidate]:
    """Yield variations of one call without end, unless it has nothing to vary. `name` is also the seed."""
    drawer = _Drawer(clues, aims, name)
    for number in range(1, 10**9 if varied_columns(arguments, clues.words) else 0):
        options = drawer.options()
        tags = ("limits", "options") if options else ("limits",)
        yield Candidate(f"{name}-round-{number}", {**drawer.data(arguments), **options}, tags, spare=True)
