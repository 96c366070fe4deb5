"""Know a row of totals or means by its numbers.

A row can equal the sums above it by chance, as 3 does below 1 and 2. So each match is weighed by the odds
against chance: about how many other values its cells might have held. A new kind of label adds to them.
"""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from rparity.core.notation import one_line
from rparity.inputs.tables.dates import DATE_PATTERN
from rparity.inputs.tables.header import Row, is_value
from rparity.inputs.tables.numbers import MISSING
from rparity_fixtures import CouldNotCheck

_SUSPECT, _SURE = 1e3, 1e6  # The odds at which a row is refused, and at which it is skipped.
_WORD_AMONG_VALUES, _NEW_LABEL = _SURE, 50  # What a label multiplies them by.
_MEAN = 1 / 50  # An ordinary row is far more often near the mean than near the sum.
_UNMATCHED = 1 / 100  # Some column is no total, though it may be a year or a ratio.
_FOOTER_ROWS = 6
_SAMPLE = 100
_LONGEST_RUN = 100_000


class _Above(NamedTuple):
    """The values of one column that a total would cover."""

    total: float
    size: int
    sample: list[float]  # The last ones.

    @classmethod
    def of(cls, values: Any) -> "_Above":
        total, size = float(values.sum()), len(values)
        if not math.isfinite(total):
            finite = np.isfinite(values)
            total, size = float(values.sum(where=finite)), int(finite.sum())
        return cls(total, size, [value for value in values[-_SAMPLE:].tolist() if math.isfinite(value)])

    def including(self, value: float) -> "_Above":
        if not math.isfinite(value):
            return self
        return _Above(self.total + value, self.size + 1, [*self.sample, value])


def _step(values: Sequence[float]) -> float:
    """Return the unit of the last digit that any of them uses."""
    exponents = [int(Decimal(repr(value)).normalize().as_tuple().exponent) for value in values if value]
    return 10.0 ** min(exponents, default=0)


def _odds(columns: Sequence[_Above], row: Sequence[float]) -> float:
    """Return the odds against a row's being the sums or means by chance, or 0 if no cell is either."""
    matches: dict[float, float] = {}  # By value, as two equal columns are no more evidence than one.
    has_sum, weight = False, 1.0
    for (total, size, sample), value in zip(columns, row, strict=True):
        if len(sample) < 2 or not math.isfinite(value):
            continue
        step, rounding = _step([*sample, value]), min(_step([value]), 1) / 2
        noise = 1e-12 * max(map(abs, [*sample, value]))
        if (error := abs(value - total)) <= max(rounding, step * size**0.5 / 2, noise):
            has_sum, spread = True, max(*sample, value) - min(*sample, value)
            if value in sample:
                spread = 0  # A value repeated among zeros.
            elif size >= 5 and not min(sample) < value < max(sample):
                spread *= size  # An observation is seldom so far out at all.
            elif size == 2 and math.isclose(sample[1], 2 * sample[0]):
                spread = min(spread, 2 * step)  # Even steps, as in 5, 10, 15, are as usual as 1, 2, 3.
        elif (error := abs(value - total / size)) <= max(rounding, noise):
            spread = (max(sample) - min(sample)) / 2
        else:
            weight = _UNMATCHED
            continue
        if spread:
            matches[value] = 1 + spread / max(step, 2 * error, noise)
    return math.prod(matches.values()) * weight * (1 if has_sum else _MEAN) if matches else 0


def _are_keys(cells: Sequence[str]) -> bool:
    """Tell whether cells are dates, or numbers that tell their rows apart."""
    are_distinct = len(set(cells)) == len(cells)
    are_numbers = all(is_value(cell) and cell not in MISSING for cell in cells)
    return (are_numbers and are_distinct) or all(re.match(DATE_PATTERN, cell) for cell in cells)


def _label_weight(row: Row, above: Sequence[Row]) -> float:
    weight = 1.0
    for place, cell in enumerate(map(str.strip, row)):
        others = [other[place].strip() for other in above]
        if is_value(cell) or cell in MISSING[1:] or not all(others):
            continue
        if place == 0 and cell and not re.search(r"\d", cell) and _are_keys(others):
            return _WORD_AMONG_VALUES
        if re.sub(r"\d+", "0", cell) not in {re.sub(r"\d+", "0", other) for other in others}:
            weight = _NEW_LABEL
    return weight


def _refusal(place: int, row: Row, reason: str) -> CouldNotCheck:
    # A workbook's numbers come as 15e-1.
    cells = (f"{float(cell):.15g}" if re.fullmatch(r"-?\d+e-\d+", cell) else cell for cell in row)
    return CouldNotCheck(
        f"data row {place + 1} ({one_line(', '.join(cells), 60)}) {reason}. If it is no observation, delete "
        "it. If it is one, use a format without totals, such as .rds or Parquet."
    )


def _cells(columns: Sequence[Any], place: int) -> list[float]:
    return [float(column[place]) for column in columns]


def _subtotal_odds(columns: Sequence[Any], place: int) -> float:
    """Return the odds that a row adds up only the rows just above it, or a table that holds subtotals."""
    row = _cells(columns, place)
    halves = [above._replace(total=above.total / 2) for above in (_Above.of(c[:place]) for c in columns)]
    odds = _odds(halves, row) if place > 4 else 0
    for column, value in zip(columns, row, strict=True):
        sums = np.nancumsum(column[max(place - _LONGEST_RUN, 0) : place][::-1])
        if len(runs := np.flatnonzero(np.isclose(sums[1:-1], value, rtol=1e-12, atol=0)) + 2):
            run = [_Above.of(other[place - runs[0] : place]) for other in columns]
            odds = max(odds, _odds(run, row) / _SUSPECT)
    return odds


def _refuse_other_totals(columns: Sequence[Any], last: Mapping[int, Row]) -> None:
    """Refuse signs of totals that cannot simply be left out."""
    *above, row = last.values()
    place, weight = max(last), _label_weight(row, above)
    if weight == _WORD_AMONG_VALUES and len(above) > 2:
        raise _refusal(place, row, "has a word where the other rows have a number or a date")
    if _subtotal_odds(columns, place) * weight >= (_SUSPECT if weight > 1 else _SURE):
        raise _refusal(place, row, "suggests that there are subtotals among the rows")
    if place > 3 and _odds([_Above.of(column[1:]) for column in columns], _cells(columns, 0)) >= _SURE:
        raise _refusal(0, list(map(str, _cells(columns, 0))), "has the sums or means of the rows below it")


@np.errstate(all="ignore")
def find_totals(columns: Sequence[Any], last: Mapping[int, Row]) -> list[int]:
    """Return the places of the closing rows that are surely totals, and refuse any that may be.

    `columns` hold the table's numbers, and `last` the cells of its last rows by their places.
    """
    places, rows = list(last), list(last.values())
    if len(places) < 3 or not columns:
        return []
    start = max(len(places) - _FOOTER_ROWS, 2)
    above = [_Above.of(column[: places[start]]) for column in columns]
    for index in range(start, len(places)):
        footer = places[index:]
        odds = [_odds(above, _cells(columns, place)) for place in footer]
        weights = [_label_weight(row, rows[:index]) for row in rows[index:]]
        strongest, place = max((a * b, c) for a, b, c in zip(odds, weights, footer, strict=True))
        is_long_enough = index >= (3 if min(weights) > 1 else 5) or min(weights) == _WORD_AMONG_VALUES
        if strongest >= _SURE and all(odds) and is_long_enough:
            return footer
        if strongest >= (_SUSPECT if all(odds) else _SURE) and (all(odds) or index > 2):
            raise _refusal(place, last[place], "has the sums or means of rows above it, perhaps by chance")
        above = [
            column.including(value) for column, value in zip(above, _cells(columns, footer[0]), strict=True)
        ]
    _refuse_other_totals(columns, last)
    return []
