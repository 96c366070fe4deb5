"""What a recording was made from, and whether that is still as it was."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from rparity.oracles.project import name_in_project, path_in_project
from rparity_reference.recording import Header
from rparity_reference.session import RFunction, RSession


def current_header(session: RSession, function: RFunction, root: Path) -> Header:
    """Describe `function` and all that it has used. Call this after its last call."""
    header = session.header(function)
    sources = (
        _fingerprint([function.script.resolve(), *session.files_read()], root) if function.script else {}
    )
    return msgspec.structs.replace(header, call=name_in_project(function, root), sources=sources)


def why_stale(header: Header, root: Path) -> str | None:
    """Return a clause such as "legacy.R has changed", or None if the recording is fresh. Needs no R."""
    changed = (name for name, digest in header.sources.items() if _digest(root / name) != digest)
    return next((f"{name} has changed" for name in changed), None)


def _digest(path: Path) -> str:
    """Hash a file, whichever line endings git gave it; of a folder, hash the names of its R files."""
    try:
        if path.is_dir():
            content = b"\0".join(sorted(os.fsencode(file.name) for file in path.glob("*.[Rr]")))
        else:
            content = path.read_bytes().replace(b"\r\n", b"\n")
    except OSError:
        return "absent"
    return hashlib.sha256(content).hexdigest()[:32]


def _fingerprint(paths: Iterable[Path], root: Path) -> dict[str, str]:
    """Outside the project only files count: what is listed or looked for there belongs to the machine."""
    named = {path_in_project(path, root): path for path in paths}
    return {
        name: _digest(path)
        for name, path in sorted(named.items())
        if path.is_file() or not name.startswith("..")
    }
