"""How a run gets its answers, as against what it claims."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rparity.commands.arguments import MOST_FUZZ_INPUTS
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


RECORDED = Mode()
