"""The reference's side of a verification."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rparity.catalogue.reference import Options, Reference
from rparity.core.case import Case, Source
from rparity.core.roles import Signature
from rparity.core.study import NearMisses, Study
from rparity.inputs.candidate import Candidate
from rparity_fixtures import Outcome


@dataclass(frozen=True)
class Request:
    """What is claimed of a port, and what is known of it."""

    options: Options  # Those that are pinned, under the reference's own names.
    own: Sequence[Case]
    found: Sequence[Case]  # What fuzzing found earlier.
    is_in_claim: Callable[[Case], bool]  # Whether the port takes its arguments, with the options as pinned.
    is_wanted: Callable[[Case], bool]  # Whether, besides, --only and --skip leave it in.
    port_constants: Sequence[float] = ()
    port_defaults: Mapping[str, Any] = field(default_factory=dict)  # By the reference's names.
    port_limits: Sequence[float] = ()  # Those of its constants that may matter on some inputs only.
    port_texts: Sequence[str] = ()


class Offer(NamedTuple):
    """Every case that can be run, wanted or not. `notes` are sentences for the report."""

    cases: list[Case]
    study: Study = Study()
    notes: Sequence[str] = ()


class Oracle(ABC):
    name: str  # With a script's path taken from the project's root.
    signature: Signature
    runtime = "R"
    reference: Reference | None = None  # Its entry in the catalogue, if it is built in.
    near_misses: NearMisses | None = None
    takes_new_input = True
    is_version_1 = False  # Whether it is a recording made before cases were generated.
    lacks_private_cases = False  # Whether the recording was made with private cases that are not here.

    @abstractmethod
    def offer(self, request: Request) -> Offer: ...

    @abstractmethod
    def answer(self, cases: Sequence[Case]) -> list[Outcome]:
        """Return an outcome for each case, or raise CouldNotCheck."""

    @abstractmethod
    def provenance(self, cases: Sequence[Case]) -> str:
        """Say who answered these cases, and whether live."""

    def answerable(self, cases: Sequence[Case]) -> list[Case]:
        """Return those of these made-up cases that can be answered, quickly and without harm."""
        return list(cases)

    def look_up(self, case: Case) -> Outcome | None:
        """Return the answer to a case that is asked only for a diagnosis, if it can be had."""
        return None

    def unused_cases(self) -> Sequence[Case]:
        """Return answered cases that were not offered, on which a cause can be put to a further test."""
        return ()

    def look_closer(self, cases: Sequence[Case]) -> None:  # noqa: B027
        """Measure how far rounding moves the answers to these cases, if that is not known yet."""

    def hangs_on_last_bit(self, case: Case) -> bool:
        """Tell whether the answer jumps when a sum differs in its last bit."""
        return "last-bit" in case.tags

    def jump_sizes(self, case: Case) -> Any:
        """Return how far each number of such an answer jumps, or None if that is not known."""
        return None

    def fuzz_sources(self, seed: int) -> list["FuzzSource"]:
        return []

    def save(self, cases: Sequence[Case]) -> None:  # noqa: B027
        """Keep what a later run without R needs, with these cases that fuzzing found."""


class FuzzSource(NamedTuple):
    """Candidates without end, and whether they hold private data."""

    candidates: Iterator[Candidate]
    private: bool = False
    source: Source = "generated"
