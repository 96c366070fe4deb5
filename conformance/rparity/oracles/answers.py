"""Where a built-in reference's answers come from: its recording, or the real thing."""

import importlib.metadata
import platform
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rparity.catalogue import OPTIONAL
from rparity.catalogue.prediction import call_library, with_allowance
from rparity.catalogue.reference import Reference
from rparity.core.case import Case
from rparity.core.tolerance import without_allowance
from rparity_fixtures import CouldNotCheck, Outcome
from rparity_reference.recording import SHIPPED, Header, Recording

if TYPE_CHECKING:
    from rparity_reference.session import RSession


class Answers(NamedTuple):
    header: Header
    outcomes: list[Outcome]

    @classmethod
    def of(
        cls, reference: Reference, header: Header, cases: Sequence[Case], outcomes: Sequence[Outcome]
    ) -> "Answers":
        return cls(header, list(map(partial(with_allowance, reference), cases, outcomes)))

    def as_recording(self, cases: Sequence[Case]) -> Recording:
        """The allowances are the catalogue's, and so are not recorded."""
        pairs = zip(cases, map(without_allowance, self.outcomes), strict=True)
        return Recording.of(self.header, ((case.id, case.hash, outcome) for case, outcome in pairs))


class Recorded:
    """Answers from the recordings under `folder`."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        self._folder = folder

    def answer(self, reference: Reference, cases: Sequence[Case]) -> Answers:
        path = reference.recording_path(self._folder)
        again = f"Record it again: rparity record {reference.name}"
        if self._folder != SHIPPED:
            again += f" --output {self._folder}"
        try:
            recording = Recording.read(path)
        except CouldNotCheck as error:
            raise CouldNotCheck(f"{error} {again}") from None
        known = recording.by_input()
        for case in cases:
            if case.hash not in known:
                raise CouldNotCheck(
                    f"{path} is stale: the input of {case.id!r} is new or has changed. {again}"
                )
        return Answers.of(reference, recording.header, cases, [known[case.hash] for case in cases])


def held_by(library: Path, references: Sequence[Reference]) -> list[Reference]:
    """Return the references whose package is in `library` itself; R would fall back to others in silence."""
    held = [
        item for item in references if item.package and (library / item.package / "DESCRIPTION").is_file()
    ]
    if not held:
        packages = dict.fromkeys(item.package for item in references if item.package and not item.python)
        raise CouldNotCheck(f"The R library {library} holds none of these packages: {', '.join(packages)}.")
    return held


class Live:
    """Answers from R, or from the Python library itself."""

    def __init__(self, session: "RSession") -> None:
        self.session = session

    def version(self, reference: Reference) -> str | None:
        """Return the installed version of the reference's package, "" for base R, or None."""
        if not reference.python:
            return self.session.version(reference.package) if reference.package else ""
        try:
            return importlib.metadata.version(reference.package)
        except importlib.metadata.PackageNotFoundError:
            return None

    def has(self, reference: Reference) -> bool:
        version = self.version(reference)
        return version == reference.pinned if reference.pinned else version is not None

    def can_do_without(self, reference: Reference) -> bool:
        """Tell whether the reference is absent, and of a kind that a run need not have unless it names it."""
        return (bool(reference.pinned) or reference.label in OPTIONAL) and not self.has(reference)

    def answer(self, reference: Reference, cases: Sequence[Case]) -> Answers:
        from rparity_reference.session import RFunction

        if reference.pinned and not self.has(reference):
            raise CouldNotCheck(
                f"{reference.label} is not the installed version. Name a library that holds it with "
                "--r-library, or run without --live."
            )
        if reference.python:
            return self._from_python(reference, cases)
        package = reference.package or ("" if reference.r_code else reference.label)
        function = RFunction(reference.function, package, code=reference.r_code)
        outcomes = list(self.session.answer(function, [case.arguments for case in cases]))
        return Answers.of(reference, self.session.header(function), cases, outcomes)

    def _from_python(self, reference: Reference, cases: Sequence[Case]) -> Answers:
        if (version := self.version(reference)) is None:
            raise CouldNotCheck(f"{reference.package} is not installed: pip install {reference.package}")
        outcomes = []
        with warnings.catch_warnings(action="ignore"):
            for case in cases:
                try:
                    outcomes.append(Outcome.of([float(call_library(reference, case))]))
                except (ValueError, IndexError, TypeError) as error:
                    outcomes.append(Outcome(error=f"{type(error).__name__}: {error}".partition("\n")[0]))
        runtime, machine = (
            f"Python {platform.python_version()}",
            f"{platform.machine()}-{platform.system().lower()}",
        )
        header = Header(reference.name, runtime, machine, {reference.package: version})
        return Answers.of(reference, header, cases, outcomes)
