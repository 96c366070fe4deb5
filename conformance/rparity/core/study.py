"""What the study of an R function's own code adds to its answers: its branches and its near misses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias

import msgspec

from rparity.core.case import Case
from rparity_fixtures import Outcome

COMMONEST = (0, 1, 2, 100, -1)  # In the code of either side, these count only where they are compared.


class Place(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """An expression in a `file` of the user's, or else in a `function` of a package."""

    code: str
    function: str = ""
    file: str = ""
    line: int = 0

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}" if self.file else f"{self.function}()"

    def __str__(self) -> str:
        return f"{self.where}, `{self.code}`"


class NearMiss(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The R function with one change of the kind that ports get wrong. `does` completes "The port …"."""

    id: str
    place: Place
    does: str
    fix: str
    overrides: bool = False  # Whether it is truer than a general cause that predicts the same outcomes.


class Branch(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A part of the code that yields a value, and some of the cases that run it."""

    id: str
    place: Place
    cases: tuple[str, ...]


@dataclass(frozen=True)
class Study:
    """`near_misses` has, for each, the ids of the first cases that tell it from R."""

    near_misses: Mapping[NearMiss, Sequence[str]] = field(default_factory=dict)
    branches: Sequence[Branch] = ()
    harm: str = ""  # What the function does that ruled out near misses and made-up options.
    unseen: Sequence[str] = ()  # The ids of the gaps for what it does or reads outside R.
    untried: Sequence[float] = ()  # Limits that the port has gained since the cases were made.


Combination: TypeAlias = tuple[NearMiss, ...]


class NearMisses(Protocol):
    """Says what R would answer with near misses in its code."""

    def candidates(self) -> Sequence[NearMiss]:
        """Return those that a port might follow, the likeliest first."""

    def predict(
        self, combinations: Sequence[Combination], cases: Sequence[Case]
    ) -> list[list[Outcome | None]]:
        """Return each combination's outcome on each case, or None where that is not known."""

    def keep(self, combination: Combination) -> None:
        """Note that a cause rests on this one, so that it can be replayed."""

    @property
    def calls_left(self) -> int:
        """How many more predictions the search may ask for."""
