"""Make a failing case as small and plain as it can be while it still fails."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rparity.core.case import Case
from rparity.inputs.columns import columns_of, replaced, with_entries, with_rows
from rparity_fixtures.classes import row_count

_MOST_ROUNDS = 80
_SIMPLIFIED_UP_TO = 12


def _without(start: int, stop: int, count: int) -> Any:
    return np.r_[: min(start, count), stop:count]


def _shorter(case: Case) -> Iterator[Case]:
    longest = max((row_count(column) for column in case.columns), default=0)
    cuts = [
        (part * longest // parts, (part + 1) * longest // parts)
        for parts in (2, 4, 16)
        for part in range(parts)
    ]
    for start, stop in dict.fromkeys([*cuts, (max(longest - 1, 0), longest)]):
        shorter = replace(
            case, arguments=with_rows(case.arguments, partial(_without, start, stop), shortest=1)
        )
        if shorter.size < case.size:
            yield shorter


def _plainness(value: float) -> tuple[bool, int, float]:
    return value != 1, len(repr(abs(value))), abs(value)


def _plainer(case: Case) -> Iterator[Case]:
    for column in columns_of(case.arguments, shortest=1):
        vector = column.value
        if not vector.is_quantity or len(vector) > _SIMPLIFIED_UP_TO:
            continue
        for place, value in enumerate(vector.values.tolist()):
            for simpler in dict.fromkeys((1.0, 2.0, float(f"{value:.1g}"), float(f"{value:.3g}"))):
                is_plainer = _plainness(simpler) < _plainness(value) or (
                    simpler == 1 and not np.isfinite(value)
                )
                if is_plainer and (vector.type == "double" or simpler == 1):
                    changed = with_entries(vector, place, simpler)
                    yield replace(case, arguments=replaced(case.arguments, {column.path: changed}))


def shrink(case: Case, still_fail: Callable[[Sequence[Case]], Sequence[bool]]) -> Case:
    """`still_fail` judges candidates in batches, because each trip to R has a cost."""

    def step() -> Case | None:
        if case.size > 10_000:  # One at a time, so that memory stays in proportion.
            return next((candidate for candidate in _shorter(case) if still_fail([candidate])[0]), None)
        for candidates in map(list, (_shorter(case), _plainer(case))):
            if failing := [c for c, fails in zip(candidates, still_fail(candidates), strict=True) if fails]:
                return failing[0]
        return None

    for _ in range(_MOST_ROUNDS):
        if (smaller := step()) is None:
            break
        case = smaller
    return case
