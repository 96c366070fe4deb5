"""Small differences that nothing explains, and the bounds up to which they can be accepted."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from rparity.core.result import Cause
from rparity.core.tolerance import RELATIVE
from rparity.diagnosis.entries import mended
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.output import finite

WIDEST = 0.01
_WIDEST_SUGGESTED = 1e-3
_SPELLING = re.compile(r"within-(?P<limit>.+?)(?P<absolute>-absolute)?")


class Bound(NamedTuple):
    """A relative `limit` is a share of the larger of two numbers."""

    is_absolute: bool
    limit: float
    id: str

    def gaps(self, expected: Any, got: Any) -> Any:
        """An NA or an infinity has a gap of NaN or Inf, which is within no bound."""
        with np.errstate(all="ignore"):
            gaps = np.abs(expected - got)
            return gaps if self.is_absolute else gaps / np.maximum(np.abs(expected), np.abs(got))

    def cause(self, largest: float) -> Cause:
        unit = "" if self.is_absolute else " of the larger number"
        return Cause(
            self.id,
            f"No known cause predicts these outcomes, but they differ by at most {self.limit:g}{unit}. "
            f"The largest gap seen is {largest:.2g}.",
            "Tighten the port's own tolerance, or accept this.",
            bound=self.limit,
            largest_gap=largest,
        )


def read_bound(id_: str) -> Bound | None:
    """Return the bound that an id such as `within-1e-06` states. Raises ValueError if it is absurd."""
    if not (spelt := _SPELLING.fullmatch(id_)):
        return None
    try:
        limit = float(spelt["limit"])
    except ValueError:
        raise ValueError(f"{id_!r} states no number; write a bound as within-1e-06") from None
    lowest = 0 if spelt["absolute"] else RELATIVE
    if not lowest < limit <= WIDEST:
        raise ValueError(f"the bound in {id_!r} must be above {lowest:g} and at most {WIDEST:g}")
    return Bound(bool(spelt["absolute"]), limit, id_)


def _within(bound: Bound, seen: Observation) -> tuple[float, Observation]:
    """Return the largest gap that is within the bound, or 0, and what differs besides."""
    largest = 0.0

    def choose(expected: Any, got: Any) -> Any:
        nonlocal largest
        gaps = bound.gaps(expected, got)
        largest = max(largest, float(gaps[gaps <= bound.limit].max(initial=0)))
        return gaps <= bound.limit

    rest = mended(seen, choose)
    return largest, rest


def _typical_size(observations: Sequence[Observation]) -> float:
    ordinary = [seen for seen in observations if seen.case.is_ordinary] or observations
    sizes = [max(map(abs, numbers)) for seen in ordinary if (numbers := finite(seen.expected)[:100])]
    return float(np.median(sizes)) if sizes else 0.0


class Bounds:
    """Those that are accepted. An absolute one counts only if it is small beside the usual answer."""

    def __init__(self, accepted: Iterable[str], observations: Sequence[Observation]) -> None:
        self._largest = 0.0
        self._bounds = sorted(
            bound
            for bound in map(read_bound, accepted)
            if bound and not (bound.is_absolute and bound.limit > WIDEST * _typical_size(observations))
        )

    def covering(self, seen: Observation) -> list[Cause]:
        """Return the tightest bounds that between them cover every difference, or nothing."""
        causes = []
        for bound in self._bounds:
            largest, seen = _within(bound, seen)
            if largest:
                causes.append(bound.cause(largest))
        return causes if seen.agrees else []

    def noting(self, seen: Observation, unexplained: Cause) -> Cause:
        """Note an unexplained mismatch, and suggest a bound for as long as every such gap is small."""
        gap, rest = _within(Bound(False, _WIDEST_SUGGESTED, ""), seen)
        self._largest = max(self._largest, gap if gap and rest.agrees else math.inf)
        if math.isinf(self._largest):
            return unexplained
        limit = 10.0 ** math.ceil(math.log10(self._largest))
        fix = (
            f"Every such gap is small: the largest is {self._largest:.2g} of the larger number. If that is "
            f"intended, as between two optimisers, accept within-{limit:g} with a reason. {unexplained.fix}"
        )
        return unexplained._replace(fix=fix, largest_gap=self._largest)
