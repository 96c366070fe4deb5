"""The reference's side of a verification."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

from rparity.catalogue.reference import Options
from rparity.core.case import Case
from rparity.core.notation import plain_name
from rparity.diagnosis.predictors import Predictor
from rparity.ports.binding import Signature
from rparity_fixtures import Outcome
from rparity_fixtures.errors import CouldNotCheck, suggestion

CAPTURED = "captured"


def slug(name: str) -> str:
    """Return a file name for a reference."""
    return re.sub(r"[^\w.@-]+", "--", name).lstrip(".-") + ".json"


def captured_folder(root: Path) -> Path:
    return root / "parity" / CAPTURED


def results_path(cases: Path) -> Path:
    """Return the recording of what the script itself got on the captured `cases`."""
    return cases.parent / "results" / cases.name


def private_folder(root: Path) -> Path:
    """Return the folder for what holds the user's data, having made git ignore it."""
    from rparity_fixtures.files import write_atomically

    write_atomically(captured_folder(root) / ".gitignore", "# Captured calls hold your data.\n*\n")
    return captured_folder(root)


class Target(ABC):
    name: str  # With a script's path taken from the project's root.
    signature: Signature
    parameters: Mapping[str, str]  # Its names, each with the fixture input that it takes.
    suite: str | None  # None if no shipped fixtures fit its parameters.
    variants: Sequence[Options] = ()
    runtime = "R"
    is_built_in = False

    @abstractmethod
    def answer(self, cases: Sequence[Case]) -> list[Outcome]:
        """Return an outcome for each case, or raise CouldNotCheck."""

    @property
    @abstractmethod
    def takes_new_input(self) -> bool: ...

    @abstractmethod
    def predictor(self, case: Case) -> Predictor: ...

    @abstractmethod
    def provenance(self) -> str:
        """Say who answered, and whether live."""

    def finish(self, cases: Sequence[Case]) -> None:  # noqa: B027
        """Keep what later runs need of `cases`, the ones that the verdict rests on."""

    def own_names(self, options: Options) -> Options:
        """Return options under the reference's own spelling, or refuse one that it does not have."""
        known = {plain_name(name): name for name in self.signature.names if name not in self.parameters}
        for name in options:
            if plain_name(name) not in known and "..." not in self.signature.names:
                has = f"It has: {', '.join(known.values())}." if known else "It has none; use --port-option."
                raise CouldNotCheck(
                    f"{self.name} has no option {name!r}.{suggestion(name, known.values())} {has}"
                )
        return {known.get(plain_name(name), name): value for name, value in options.items()}
