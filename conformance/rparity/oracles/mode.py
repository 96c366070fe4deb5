"""How a run gets its answers, as against what it claims."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from rparity.core.limits import MOST_FUZZ_INPUTS
from rparity_fixtures import CouldNotCheck

if TYPE_CHECKING:
    from rparity_reference.session import RSession


@dataclass(frozen=True)
class Mode:
    live: bool = False
    fuzz: int = 0
    seed: int = 0
    r_library: Path | None = None

    def __post_init__(self) -> None:
        if not self.live and (self.fuzz or self.r_library):
            raise CouldNotCheck(f"--{'fuzz' if self.fuzz else 'r-library'} needs R: add --live.")
        if not 0 <= self.fuzz <= MOST_FUZZ_INPUTS:
            raise CouldNotCheck(f"fuzz must be from 0 to {MOST_FUZZ_INPUTS:,}.")

    @contextmanager
    def session(self, timeout: float | None, folder: Path = Path()) -> Iterator["RSession | None"]:
        if not self.live:
            yield None
            return
        from rparity_reference.session import RSession

        with RSession(self.r_library, timeout, folder) as session:
            yield session


class Sessions:
    """The R sessions of one run, shared by its pairs, which take turns.

        with Sessions(mode) as sessions:
            for pair in pairs:
                session = sessions.built_in(timeout)  # or sessions.in_house(folder, root, timeout)

    Both return at once, with R starting in the background, or None if the run is not live. Be done with one
    pair, its `current_header` included, before you ask for the next pair's session.
    """

    def __init__(self, mode: Mode) -> None:
        self._mode = mode
        self._open: dict[tuple[Path, Path | None], RSession] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._open:
            self._open.popitem()[1].close()

    def built_in(self, timeout: float | None) -> "RSession | None":
        """Return an R that has seen nothing of the user's."""
        return self._lend(Path(), None, timeout)

    def in_house(self, folder: Path, root: Path, timeout: float | None) -> "RSession | None":
        """Return an R that runs in `folder` with the project's start-up files, as if no pair had used it."""
        return self._lend(folder, root, timeout)

    def _lend(self, folder: Path, project: Path | None, timeout: float | None) -> "RSession | None":
        if not self._mode.live:
            return None
        from rparity_reference.session import RSession

        place = folder.resolve(), project
        if place not in self._open:
            self._open[place] = RSession(self._mode.r_library, folder=folder, project=project)
        session = self._open[place]
        session.timeout = timeout
        session.forget()
        session.start()
        return session


RECORDED = Mode()
