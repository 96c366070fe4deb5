"""Files that a function read, looked for or listed."""

import contextlib
import glob
import hashlib
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from rparity_fixtures import CouldNotCheck
from rparity_reference.dependencies import Listing
from rparity_reference.scripts.program import Statement, is_r_code, read_statements, relative
from rparity_reference.scripts.syntax import digest

_MADE_BY_CHECKING = frozenset(("parity", "__pycache__"))


def content_digest(path: Path) -> str:
    """Hash a file, whichever line ends git gave it. Of a folder, hash the names of its R files."""
    try:
        if path.is_dir():
            content = b"\0".join(sorted(os.fsencode(file.name) for file in path.glob("*.[Rr]")))
        else:
            content = path.read_bytes().replace(b"\r\n", b"\n")
    except OSError:
        return "absent"
    return hashlib.sha256(content).hexdigest()[:32]


def statements_in(names: Iterable[str], folder: Path) -> list[Statement]:
    """Return the statements of those of these files that are R code."""
    statements = []
    for name in filter(is_r_code, names):
        with contextlib.suppress(CouldNotCheck):
            statements += read_statements(name, folder)
    return statements


def file_digest(name: str, folder: Path) -> str:
    """Hash a file. The comments and spacing of R code do not count."""
    if statements := statements_in([name], folder):
        return digest(*(statement.node for statement in statements))
    return content_digest(folder / name)


def is_in_project(name: str, folder: Path, root: Path) -> bool:
    return Path(os.path.normpath(folder / name)).is_relative_to(root)


def entries(listing: Listing, folder: Path) -> list[str]:
    """Return at least what R would list."""
    if listing.is_glob:
        return sorted(relative(path, folder) for path in glob.glob(listing.path, root_dir=folder))
    within = "**" if listing.is_recursive else "*"
    paths = [Path(path) for path in glob.glob(within, root_dir=folder / listing.path, recursive=True)]
    matches = _matcher(listing.pattern).search
    return sorted(
        relative(listing.path / path, folder)
        for path in paths
        if matches(path.name) and not _MADE_BY_CHECKING.intersection(path.parts)
    )


def _matcher(pattern: str) -> re.Pattern[str]:
    """A pattern that Python would read otherwise than R matches every name."""
    if not re.search(r"\[[:\[]|\\[<>]", pattern):
        with contextlib.suppress(re.error):
            return re.compile(pattern, re.IGNORECASE)
    return re.compile("")


def _entries_digest(names: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(names).encode(errors="replace")).hexdigest()[:16]


def listed_now(listing: Listing, folder: Path, sourced: Mapping[str, Sequence[str]]) -> Listing:
    names = entries(listing, folder)
    if key := next((key for key, files in sourced.items() if sorted(files) == names), None):
        return replace(listing, sourced_by=key)
    return replace(listing, digest=_entries_digest(names))


def has_changed(listing: Listing, folder: Path) -> bool:
    """The files of a folder that is sourced are judged as code, so they may come and go."""
    names = entries(listing, folder)
    if listing.sourced_by:
        return not all(map(is_r_code, names))
    return _entries_digest(names) != listing.digest


def sourced_now(listing: Listing, folder: Path, earlier: Sequence[str]) -> tuple[str, ...]:
    """Return the files of a sourced folder. A new file's turn is not known, so it is given every turn."""
    new = [name for name in entries(listing, folder) if name not in earlier]
    return (*new, *(name for old in earlier for name in (old, *new)))
