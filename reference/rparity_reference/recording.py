"""Recordings: what a function answered, keyed by a hash of each input."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from rparity_fixtures import CouldNotCheck, Fixture, Outcome
from rparity_fixtures.files import canonical, read_cases, write_cases
from rparity_fixtures.outcome import StoredOutcome
from rparity_fixtures.stored import StoredValue, encode_value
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
    inputs: dict[str, StoredValue] = msgspec.field(default_factory=dict)
    tags: tuple[str, ...] = ()


class _StoredRecording(msgspec.Struct):
    version: int
    header: Header
    checksum: str
    cases: list[_StoredEntry]


def _checksum(header: Any, cases: Any, notes: Any) -> str:
    return hashlib.sha256(
        canonical([header, cases, notes] if notes else [header, cases]).encode()
    ).hexdigest()[:32]


@dataclass(frozen=True)
class Recording:
    header: Header
    entries: dict[str, Entry]  # By case id.
    fixtures: dict[str, Fixture] = field(default_factory=dict)  # The inputs and tags that no other file has.
    notes: dict[str, Any] = field(default_factory=dict)  # Further fields of the file, as plain data.

    @classmethod
    def of(cls, header: Header, cases: Iterable[tuple[str, str, Outcome]]) -> "Recording":
        return cls(header, {id_: Entry(hash_, outcome) for id_, hash_, outcome in cases})

    @classmethod
    def read(cls, path: Path) -> "Recording":
        content = read_cases(path, _FORMAT)
        notes = {
            name: value for name, value in content.items() if name not in _StoredRecording.__struct_fields__
        }
        try:
            stored = msgspec.convert(content, _StoredRecording)
            entries = {case.id: Entry(case.input, case.decode(stored.version)) for case in stored.cases}
            fixtures = {
                case.id: Fixture(
                    case.id, {name: value.decode() for name, value in case.inputs.items()}, case.tags
                )
                for case in stored.cases
                if case.tags
            }
        except (msgspec.ValidationError, RecursionError) as error:
            raise CouldNotCheck(f"{path} is not a valid recording: {error}.") from None
        if stored.checksum != _checksum(content["header"], content["cases"], notes):
            raise CouldNotCheck(f"{path} was edited after it was recorded: its checksum does not match.")
        if not stored.cases:
            raise CouldNotCheck(f"{path} holds no cases.")
        return cls(stored.header, entries, fixtures, notes)

    def _encode(self, id_: str) -> dict[str, Any]:
        entry = self.entries[id_]
        encoded = {"id": id_, "input": entry.input, **entry.outcome.encode()}
        if fixture := self.fixtures.get(id_):
            encoded["tags"] = fixture.tags
            if fixture.inputs:
                encoded["inputs"] = {name: encode_value(value) for name, value in fixture.inputs.items()}
        return encoded

    def write(self, path: Path) -> None:
        header, cases = msgspec.to_builtins(self.header), list(map(self._encode, sorted(self.entries)))
        checksum = _checksum(header, cases, self.notes)
        write_cases(path, _FORMAT, {"header": header, "checksum": checksum, **self.notes, "cases": cases})

    def by_input(self) -> dict[str, Outcome]:
        return dict(self.entries.values())
