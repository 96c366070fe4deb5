"""How much a verdict rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rparity.core.study import NearMiss, Place


class Gap(NamedTuple):
    """A reason why agreement is not enough. Unless it is accepted, the run ends as could not check."""

    id: str
    sentence: str
    fix: str
    outweighs_mismatch: bool = False  # Whether mismatches mean nothing either.


@dataclass(frozen=True)
class Evidence:
    gaps: Sequence[Gap] = ()
    near_misses: int = 0  # How many were tried.
    not_caught: Sequence[NearMiss] = ()  # Those that no case which ran tells from R.
    no_near_misses: str = ""  # Why there are none.
    r_not_run: Sequence[Place] = ()  # Branches that did not run and yet do not block.
    port_not_run: Sequence[str] = ()  # Lines of the port, as FILE:LINE.
    not_compared: Sequence[str] = ()  # Parts of R's result that the port does not return.
    not_tested: Sequence[str] = ()
