"""The files that an R script depends on, and whether they are still as they were."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path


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


def fingerprint(paths: Iterable[Path], root: Path) -> dict[str, str]:
    """Outside the project only files count: what is listed or looked for there belongs to the machine."""
    named = {os.path.relpath(path, root): path for path in paths}
    return {
        name: _digest(path)
        for name, path in sorted(named.items())
        if path.is_file() or not name.startswith("..")
    }


def first_changed(sources: Mapping[str, str], root: Path) -> str | None:
    return next((name for name, digest in sources.items() if _digest(root / name) != digest), None)
