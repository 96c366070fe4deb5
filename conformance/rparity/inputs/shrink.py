"""Make a failing case as small and plain as it can be while it still fails."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from rparity.core.case import Case
from rparity_fixtures import RValue
from rparity_fixtures.classes import take_rows

_MOST_ROUNDS = 80
_SIMPLIFIED_UP_TO = 12


def _shorter(case: Case) -> Iterator[Case]:
    longest = max(map(len, case.vectors), default=0)
    cuts = [
        (part * longest // parts, (part + 1) * longest // parts)
        for parts in (2, 4, 16)
        for part in range(parts)
    ]
    for start, stop in dict.fromkeys([*cuts, (max(longest - 1, 0), longest)]):
        if start < stop:
            yield case.with_vectors(
                vector
                if vector.scalar
                else take_rows(vector, np.r_[: min(start, len(vector)), stop : len(vector)])
                for vector in case.vectors
            )


def _plainness(value: float) -> tuple[bool, int, float]:
    return value != 1, len(repr(abs(value))), abs(value)


def _plainer(case: Case) -> Iterator[Case]:
    for which, vector in enumerate(case.vectors):
        if not vector.is_numeric or vector.scalar or len(vector) > _SIMPLIFIED_UP_TO:
            continue
        for place, value in enumerate(vector.values.tolist()):
            for simpler in dict.fromkeys((1.0, 2.0, float(f"{value:.1g}"), float(f"{value:.3g}"))):
                if _plainness(simpler) < _plainness(value) or (simpler == 1 and not np.isfinite(value)):
                    values = vector.values.copy()
                    values[place] = simpler
                    vectors = [*case.vectors]
                    vectors[which] = RValue.of(values, vector.type)
                    if vector.type == "double" or simpler == 1:
                        yield case.with_vectors(vectors)


def shrink(case: Case, still_fail: Callable[[Sequence[Case]], Sequence[bool]]) -> Case:
    """`still_fail` judges candidates in batches, because each trip to R has a cost."""

    def step() -> Case | None:
        if case.size > 10_000:  # One at a time, so that memory stays in proportion.
            return next((candidate for candidate in _shorter(case) if still_fail([candidate])[0]), None)
        candidates = [*_shorter(case), *_plainer(case)]
        return next((c for c, fails in zip(candidates, still_fail(candidates), strict=True) if fails), None)

    for _ in range(_MOST_ROUNDS):
        if (smaller := step()) is None:
            break
        case = smaller
    return case
