"""What every maker of cases yields, and what it is told about the function."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from rparity.core.case import Case, Source
from rparity.core.traits import kinds_of, oddities
from rparity_fixtures import Arguments

# What fills a parameter that takes a vector, other than the actual and the predicted values.
Filling: TypeAlias = Literal["weights", "groups", "history", "vector"]


class Vector(NamedTuple):
    """The value of an option that takes a vector."""

    filling: Filling


@dataclass(frozen=True)
class Clues:
    """What the code of both sides suggests about inputs."""

    constants: Sequence[float] = ()  # Those of the R code.
    port_constants: Sequence[float] = ()  # Those that only the port has.
    trials: Mapping[str, Sequence[Any]] = field(
        default_factory=dict
    )  # Values for each parameter but the data.
    kinds: frozenset[str] = frozenset()  # Of "factor", "text", "series", "matrix" and "logical".
    words: frozenset[str] = frozenset()  # Every name and text in the R code.
    labels: Sequence[str] = ()  # The texts that data are compared with.
    port_labels: Sequence[str] = ()  # Short texts that only the port has.


class Candidate(NamedTuple):
    """A `spare` one becomes a case only if a near miss or a branch needs it."""

    name: str
    arguments: Arguments
    tags: tuple[str, ...] = ()
    spare: bool = False

    def as_case(self, prefix: str, data: tuple[str, ...], source: Source, private: bool = False) -> Case:
        """It is ordinary unless its values, or its own tags, make it an edge."""
        data = tuple(name for name in data if name in self.arguments)
        bare = Case("", self.arguments, data)
        odd = oddities(bare) - {"last-bit"} | {*self.tags} & {"limits", "ties", "unequal-lengths"}
        tags = {source, *self.tags, *kinds_of(bare), *(odd or ["clean"])}
        return Case(f"{prefix}/{self.name}", self.arguments, data, tuple(sorted(tags)), "", source, private)

    def derived_from(self, source: Case) -> Case:
        """It has a tag such as "from-data", so that skipping its source skips it too."""
        tagged = self._replace(tags=(*self.tags, f"from-{source.tags[0]}"))
        return tagged.as_case(derived_prefix(source), source.data, "derived", source.private)


def derived_prefix(source: Case) -> str:
    return f"derived/{source.hash[:6]}"
