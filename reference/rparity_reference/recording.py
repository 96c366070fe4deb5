"""Recordings: what a function answered, keyed by a hash of each input."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from rparity_fixtures import CouldNotCheck, Outcome
from rparity_fixtures.files import canonical, read_cases, write_cases
from rparity_fixtures.outcome import StoredOutcome
from rparity_reference.dependencies import Dependencies

SHIPPED = Path(__file__).parent / "recordings"
_FORMAT = "rparity-recording"


class Header(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Who answered. `uses` is what an in-house function used. Format version 1 has `sources` instead."""

    call: str
    runtime: str
    platform: str
    packages: dict[str, str]
    parameters: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    sources: dict[str, str] = {}
    uses: Dependencies | msgspec.UnsetType = msgspec.UNSET

    def versions(self) -> str:
        return ", ".join([self.runtime, *(f"{name} {version}" for name, version in self.packages.items())])


class Entry(NamedTuple):
    input: str
    outcome: Outcome


class _StoredEntry(StoredOutcome, forbid_unknown_fields=True, kw_only=True):
    id: str
    input: str


class _StoredRecording(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    header: Header
    checksum: str
    cases: list[_StoredEntry]


def _checksum(header: Any, cases: Any) -> str:
    return hashlib.sha256(canonical([header, cases]).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Recording:
    header: Header
    entries: dict[str, Entry]  # By case id.

    @classmethod
    def of(cls, header: Header, cases: Iterable[tuple[str, str, Outcome]]) -> "Recording":
        return cls(header, {id_: Entry(hash_, outcome) for id_, hash_, outcome in cases})

    @classmethod
    def read(cls, path: Path) -> "Recording":
        content = read_cases(path, _FORMAT)
        try:
            stored = msgspec.convert(content, _StoredRecording)
            cases = [(case.id, case.input, case.decode(stored.version)) for case in stored.cases]
        except (msgspec.ValidationError, RecursionError) as error:
            raise CouldNotCheck(f"{path} is not a valid recording: {error}.") from None
        if stored.checksum != _checksum(content["header"], content["cases"]):
            raise CouldNotCheck(f"{path} was edited after it was recorded: its checksum does not match.")
        if not stored.cases:
            raise CouldNotCheck(f"{path} holds no cases.")
        return cls.of(stored.header, cases)

    def write(self, path: Path) -> None:
        header = msgspec.to_builtins(self.header)
        cases = [
            {"id": id_, "input": entry.input, **entry.outcome.encode()}
            for id_, entry in sorted(self.entries.items())
        ]
        write_cases(path, _FORMAT, {"header": header, "checksum": _checksum(header, cases), "cases": cases})

    def by_input(self) -> dict[str, Outcome]:
        return dict(self.entries.values())
