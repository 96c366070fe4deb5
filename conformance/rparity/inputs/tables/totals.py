"""Know a row of totals or means by its numbers, and by how its label differs from the others."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from rparity.core.notation import one_line
from rparity.inputs.tables import odds
from rparity.inputs.tables.dates import DATE_PATTERN
from rparity.inputs.tables.header import Row, is_value
from rparity.inputs.tables.numbers import MISSING
from rparity.inputs.tables.odds import Covered
from rparity_fixtures import CouldNotCheck

_SUSPECT, _SURE = 1e3, 1e6  # The odds at which a row is refused, and at which it is skipped.
_WORD_AMONG_VALUES, _BREAKS_PATTERN, _NEW_LABEL = _SURE, 5e3, 50  # What a label multiplies them by.
_FOOTER_ROWS = 6
_LONGEST_RUN = 100_000


def _are_keys(cells: Sequence[str]) -> bool:
    """Tell whether cells are dates, or numbers that tell their rows apart."""
    are_distinct = len(set(cells)) == len(cells)
    are_numbers = all(is_value(cell) and cell not in MISSING for cell in cells)
    return (are_numbers and are_distinct) or all(re.match(DATE_PATTERN, cell) for cell in cells)


def _shape(label: str) -> str:
    return re.sub(r"\d+", "0", label)


def _breaks_pattern(label: str, others: Sequence[str]) -> bool:
    """Tell whether a new label is among others that repeat, are numbered, or are codes of one length."""
    if len(others) < 3 or any(map(is_value, others)):
        return False
    repeated = sum(count for count in Counter(map(_shape, others)).values() if count > 1)
    lengths = set(map(len, others))
    return not label or repeated > 0.7 * len(others) or (len(lengths) == 1 and len(label) not in lengths)


def _label_weight(row: Row, above: Sequence[Row]) -> float:
    weight = 1.0
    for place, cell in enumerate(map(str.strip, row)):
        others = [other[place].strip() for other in above]
        if is_value(cell) or cell in MISSING[1:] or not all(others):
            continue
        if place == 0 and cell and not re.search(r"\d", cell) and _are_keys(others):
            return _WORD_AMONG_VALUES
        if _shape(cell) not in map(_shape, others):
            weight = max(weight, _BREAKS_PATTERN if _breaks_pattern(cell, others) else _NEW_LABEL)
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


def _odds_of_covering(columns: Sequence[Any], rows: slice | list[int], place: int) -> float:
    """Return the odds that the row at `place` has the sums or means of these rows."""
    return odds.of_sums_or_means([Covered.of(column[rows]) for column in columns], _cells(columns, place))


def _subtotal_odds(columns: Sequence[Any], place: int) -> float:
    """Return the odds that a row adds up only the rows just above it, or a table that holds subtotals."""
    row = _cells(columns, place)
    halves = [above._replace(total=above.total / 2) for above in (Covered.of(c[:place]) for c in columns)]
    found = odds.of_sums_or_means(halves, row) if place > 4 else 0
    for column, value in zip(columns, row, strict=True):
        sums = np.nancumsum(column[max(place - _LONGEST_RUN, 0) : place][::-1])
        if len(runs := np.flatnonzero(np.isclose(sums[1:-1], value, rtol=1e-12, atol=0)) + 2):
            found = max(found, _odds_of_covering(columns, slice(place - runs[0], place), place) / _SUSPECT)
    return found


def _groupings(last: Mapping[int, Row]) -> Iterator[list[list[int]]]:
    """Yield, for each column of labels that has several, the places of the rows that share each."""
    for cells in zip(*last.values(), strict=True):
        groups = defaultdict(list)
        for place, cell in zip(last, cells, strict=True):
            groups[cell.strip()].append(place)
        if len(groups) > 1 and not all(is_value(cell) or cell in MISSING for cell in groups):
            yield [places for places in groups.values() if len(places) > 1]


def _odds_of_each_block(columns: Sequence[Any], blocks: Sequence[Sequence[int]]) -> float:
    """Return the odds that every block of rows ends in the sums or means of its others."""
    blocks = [places for places in blocks if len(places) > 2]
    if len(blocks) < 2:
        return 0
    each = [_odds_of_covering(columns, list(places[:-1]), places[-1]) for places in blocks]
    return math.prod(each) / odds.MEAN  # A pattern that recurs is less of a coincidence.


def _group_odds(columns: Sequence[Any], last: Mapping[int, Row], weight: float) -> float:
    """Return the odds that the last row sums up one group, or that every group has a row that does."""
    final, found = max(last), 0.0
    first_whole = 1 if min(last) else 0  # The first group may begin above the rows that are at hand.
    for groups in _groupings(last):
        found = max(found, _odds_of_each_block(columns, groups[first_whole:]))
        for places in groups:
            if final in places:  # Its label may mark the end of every group.
                ends = itertools.pairwise([min(last) - 1, *places])
                blocks = [range(above + 1, end + 1) for above, end in ends]
                found = max(found, _odds_of_each_block(columns, blocks[first_whole:]))
            elif weight > 1:
                found = max(found, _odds_of_covering(columns, places, final) * weight / len(groups))
    return found


def _closing_block_odds(columns: Sequence[Any], places: Sequence[int]) -> float:
    """Return the odds that several closing rows together add up the rest, as a total for each group does."""
    sums, found = [Covered.of(column).total for column in columns], 0.0
    for start in reversed(places[:-1]):
        if 2 * (len(columns[0]) - start) > start:  # Each total would cover two rows or more.
            break
        closing = [float(f"{np.nansum(column[start:]):.12g}") for column in columns]
        if np.allclose(sums, np.multiply(closing, 2), rtol=1e-3):
            covered = [Covered.of(column[:start]) for column in columns]
            found = max(found, odds.of_sums_or_means(covered, closing))
    return found


def _is_rough_total(columns: Sequence[Any], place: int, weight: float) -> bool:
    """Tell whether a row may be sums that were rounded coarsely, or made before the data last changed."""
    shares = odds.shares_of_sums([column[:place] for column in columns], _cells(columns, place))
    if not shares:
        return False
    if weight >= _BREAKS_PATTERN:
        return min(shares) > 0.5
    return all(0.9 < share < 1.1 for share in shares) and (weight > 1 or place > 5)


def _refuse_summaries(columns: Sequence[Any], last: Mapping[int, Row]) -> None:
    """Refuse a closing row that matches too loosely to be skipped, if its label speaks against it too."""
    places, rows = list(last), list(last.values())
    for index in range(max(len(rows) - _FOOTER_ROWS, 3), len(rows)):
        place, above = places[index], rows[:index]
        weight = min(_label_weight(row, above) for row in rows[index:])
        if index < len(rows) - 1:
            is_lone = _label_weight(rows[index], [*above, *rows[index + 1 :]]) > 1
            if weight < _BREAKS_PATTERN or not is_lone:
                continue
        if _is_rough_total(columns, place, weight):
            raise _refusal(place, last[place], "is far from the rows above it, and of the size of their sums")
        if weight >= _BREAKS_PATTERN:
            others = odds.of_other_statistics([c[:place] for c in columns], _cells(columns, place))
            if max(others, _odds_of_covering(columns, slice(place), place)) * weight >= _SUSPECT:
                raise _refusal(place, last[place], "has a statistic of the rows above it, perhaps by chance")


def _refuse_other_totals(columns: Sequence[Any], last: Mapping[int, Row]) -> None:
    """Refuse signs of totals that cannot simply be left out."""
    *above, row = last.values()
    place, weight = max(last), _label_weight(row, above)
    if weight == _WORD_AMONG_VALUES and len(above) > 2:
        raise _refusal(place, row, "has a word where the other rows have a number or a date")
    if (
        _subtotal_odds(columns, place) * min(weight, _NEW_LABEL) >= (_SUSPECT if weight > 1 else _SURE)
        or _group_odds(columns, last, weight) >= _SUSPECT
        or _closing_block_odds(columns, list(last)) >= _SUSPECT
    ):
        raise _refusal(place, row, "suggests that there are subtotals among the rows")
    _refuse_summaries(columns, last)
    if place > 3 and _odds_of_covering(columns, slice(1, None), 0) >= _SURE:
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
    above = [Covered.of(column[: places[start]]) for column in columns]
    for index in range(start, len(places)):
        footer = places[index:]
        found = [odds.of_sums_or_means(above, _cells(columns, place)) for place in footer]
        # A broken pattern is reason to ask, but no more reason to leave a row out than any new label.
        weights = [_label_weight(row, rows[:index]) for row in rows[index:]]
        weights = [_NEW_LABEL if weight == _BREAKS_PATTERN else weight for weight in weights]
        strongest, place = max((a * b, c) for a, b, c in zip(found, weights, footer, strict=True))
        is_long_enough = index >= (3 if min(weights) > 1 else 5) or min(weights) == _WORD_AMONG_VALUES
        if strongest >= _SURE and all(found) and is_long_enough:
            return footer
        if strongest >= (_SUSPECT if all(found) else _SURE) and (all(found) or index > 2):
            raise _refusal(place, last[place], "has the sums or means of rows above it, perhaps by chance")
        above = [
            column.including(value) for column, value in zip(above, _cells(columns, footer[0]), strict=True)
        ]
    _refuse_other_totals(columns, last)
    return []
