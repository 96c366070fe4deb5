"""How much work the study of a function may take. Budgets are counts, so recordings repeat."""

from typing import NamedTuple


class Effort(NamedTuple):
    slowest: float  # It is for functions whose ordinary call takes at most this many seconds.
    kept: int  # Made-up cases that are run whether or not a near miss needs them.
    spare: int  # Further ones that are searched.
    draws: int  # How many of those are random.
    altered_calls: int
    is_thorough: bool  # Whether to try long vectors, close in on boundaries and record probes in advance.


EFFORTS = (
    Effort(0.0002, 200, 700, 120, 30_000, True),
    Effort(0.0015, 160, 400, 80, 4_000, True),
    Effort(0.008, 120, 150, 30, 1_000, True),
    Effort(0.08, 50, 60, 15, 300, False),
    Effort(float("inf"), 16, 8, 4, 80, False),
)


def level_for(pace: float) -> int:
    return next(level for level, effort in enumerate(EFFORTS) if pace <= effort.slowest)
