"""The one fuzz loop: try batches of cases, and shrink one failure of each kind."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from rparity.core.case import Case
from rparity.inputs.shrink import shrink

Judge = Callable[[Sequence[Case]], Sequence[bool]]


class Failures(NamedTuple):
    tried: int
    cases: list[Case]
    shrunk: list[Case]


def find_failures(
    batches: Iterable[Sequence[Case]],
    fails: Judge,
    still_fails: Judge,
    kind: Callable[[Case], Hashable],
    most: int,
) -> Failures:
    """Shrinking a second failure of one `kind` would end in the same place, so at most `most` kinds are."""
    tried, failing = 0, []
    for batch in batches:
        tried += len(batch)
        failing += [case for case, failed in zip(batch, fails(batch), strict=True) if failed]
    smallest: dict[Hashable, Case] = {}
    for case in sorted(failing, key=lambda case: case.size):
        smallest.setdefault(kind(case), case)
    return Failures(tried, failing, [shrink(case, still_fails) for case in list(smallest.values())[:most]])
