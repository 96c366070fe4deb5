"""The recordings under parity/: one for each pair, and a private part of it where git ignores it."""

import hashlib
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from rparity.core.roles import Signature
from rparity.core.study import Branch, NearMiss
from rparity.oracles.project import captured_folder, slug
from rparity.oracles.sources import why_stale
from rparity_fixtures import CouldNotCheck
from rparity_fixtures.outcome import StoredOutcome
from rparity_reference.recording import Recording

JUMPS = "~jumps"  # After a case's id and input, it marks the entry that says how far R's answer can jump.


class Key(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Which pair a recording is for. The last three fields are digests of its settings."""

    against: str
    port: str
    options: str
    data: str
    scope: str = ""  # What narrows the claim, or arranges the port's call.

    @property
    def file_name(self) -> str:
        digest = hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:8]
        return slug(f"{self.against}--{digest}")


class Claim(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What a recording was made for, and how."""

    key: Key
    signature: Signature
    suites: tuple[str, ...]
    effort: int
    longest: int  # The longest made-up vectors that R had time for.
    configured: bool = False  # Whether pyproject.toml listed the pair.
    has_private_part: bool = False
    harm: str = ""
    constants: tuple[float, ...] = ()  # Those of the port and of the R code, which cases were made for.
    left_out: dict[str, str] = {}  # Why each of these shipped fixtures was not recorded.
    files: dict[str, str] = {}  # A digest of each file that cases came from.
    lines: dict[str, dict[int, str]] = {}  # The R lines that are named, so that they can be found again.


class Told(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The cases that tell a near miss from R, and its answers on them where those are short."""

    miss: NearMiss
    cases: tuple[str, ...] = ()
    answers: tuple[Any, ...] = ()


class Prediction(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What R answers with these near misses, wherever that is not its own answer. A cause needs it."""

    misses: tuple[NearMiss, ...]
    answers: dict[str, Any]
    unknown: tuple[str, ...] = ()


class Notes(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    claim: Claim
    branches: list[Branch] = []
    near_misses: list[Told] = []
    predictions: list[Prediction] = []


class Saved(NamedTuple):
    """`notes` is None for format version 1."""

    path: Path
    recording: Recording
    notes: Notes | None

    @classmethod
    def read(cls, path: Path) -> "Saved":
        recording = Recording.read(path)
        try:
            return cls(
                path,
                recording,
                msgspec.convert(recording.notes, Notes, str_keys=True) if recording.notes else None,
            )
        except msgspec.ValidationError as error:
            raise CouldNotCheck(f"{path} is not a valid recording: {error}.") from None


def only_cases(branch: Branch, ids: Container[str]) -> Branch:
    return Branch(branch.id, branch.place, tuple(id_ for id_ in branch.cases if id_ in ids))


def stored_outcome(encoded: Any) -> StoredOutcome:
    return msgspec.convert(encoded, StoredOutcome)


def folders(root: Path) -> tuple[Path, Path]:
    """Return the folder for recordings that are committed, and the one for private ones."""
    return root / "parity", captured_folder(root) / "answers"


def file_digest(path: Path) -> str:
    """Hash a file, whichever line endings git gave it."""
    hasher = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while chunk := file.read(2**22):
                hasher.update(chunk.replace(b"\r", b""))
    except OSError:
        return "absent"
    return hasher.hexdigest()[:16]


def _readable(paths: Iterable[Path]) -> Iterable[Saved]:
    for path in sorted(paths):
        try:
            yield Saved.read(path)
        except CouldNotCheck:
            continue


def _of_function(folder: Path, against: str) -> list[Path]:
    pattern = re.compile(re.escape(slug(against).removesuffix(".json")) + r"--[0-9a-f]{8}\.json")
    return [path for path in folder.glob("*.json") if pattern.fullmatch(path.name)]


def find(key: Key, root: Path) -> str | None:
    """Return the name of the pair's own recording, else of one with the same options, else of an old one."""

    def exists(name: str) -> bool:
        return any((folder / name).exists() for folder in folders(root))

    if exists(key.file_name):
        return key.file_name
    ranked = []
    for saved in _readable(path for folder in folders(root) for path in _of_function(folder, key.against)):
        if (
            saved.notes
            and (other := saved.notes.claim.key).options == key.options
            and other.against == key.against
        ):
            is_stale = why_stale(saved.recording.header, root) is not None
            distance = (other.data != key.data, other.scope not in ("", key.scope), other.port != key.port)
            ranked.append((is_stale, *distance, saved.path.name))
    old = slug(key.against)
    if exists(old) and (not ranked or min(ranked)[1]):
        return old
    return min(ranked)[-1] if ranked else None


def has_any(against: str, root: Path) -> bool:
    return any(_of_function(folder, against) for folder in folders(root))


def _is_unused(saved: Saved, root: Path, recorded: Sequence[Key], configured: Sequence[Key]) -> bool:
    assert saved.notes
    claim, key = saved.notes.claim, saved.notes.claim.key
    if claim.configured and key not in configured:
        return True
    if not (same_function := [other for other in recorded if other.against == key.against]):
        return False
    if any(file_digest(root / name) != digest for name, digest in claim.files.items()):
        return True
    if key in configured:
        return False
    port_file = key.port.rpartition(":")[0]
    is_covered = any(
        other.options == key.options and key.data in (other.data, "") and other.scope in (key.scope, "")
        for other in same_function
        if other in configured
    )
    is_gone = port_file.endswith(".py") and not (root / port_file).exists()
    return is_covered or is_gone or why_stale(saved.recording.header, root) is not None


def tidy(root: Path, recorded: Sequence[Key], configured: Sequence[Key]) -> None:
    """Remove the recordings that no pair uses any more, now that these have been recorded."""
    fresh = {key.file_name for key in recorded}
    for folder in folders(root):
        for saved in _readable(path for path in folder.glob("*.json") if path.name not in fresh):
            if saved.notes:
                is_unused = _is_unused(saved, root, recorded, configured)
            else:
                against = saved.recording.header.call
                waiting = [
                    key for key in configured if key.against == against and find(key, root) != key.file_name
                ]
                is_unused = (
                    saved.path.name == slug(against)
                    and not waiting
                    and any(key.against == against for key in recorded)
                )
            if is_unused:
                saved.path.unlink(missing_ok=True)


def squeezed(line: str) -> str:
    """Return the start of a line of R without its spaces and its comment."""
    return "".join(line.partition("#")[0].split())[:60]


def lines_of(path: Path) -> list[str]:
    try:
        return [squeezed(line) for line in path.read_text(encoding="utf-8-sig", errors="replace").split("\n")]
    except OSError:
        return []


def moved_lines(lines: Mapping[str, Mapping[int, str]], root: Path) -> dict[tuple[str, int], int]:
    """Return where each recorded line stands now, since comments and other functions may have moved it."""
    moved = {}
    for file, known in lines.items():
        now, shift = lines_of(root / file), 0
        for line, text in sorted(known.items()):
            places = [place for place, other in enumerate(now, start=1) if other == text]
            shift = min((place - line for place in places), key=lambda step: abs(step - shift), default=shift)
            moved[file, line] = line + shift
    return moved
