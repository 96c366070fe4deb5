"""A user's project: its root, the names of its R functions, and its parity/ folder."""

import os
import re
from pathlib import Path

from rparity_fixtures import CouldNotCheck
from rparity_fixtures.files import write_atomically
from rparity_reference.session import RFunction


def project_root(start: Path) -> Path:
    """Return the nearest folder with a pyproject.toml, or else `start`."""
    start = start.resolve()
    return next(
        (folder for folder in (start, *start.parents) if (folder / "pyproject.toml").is_file()), start
    )


def path_in_project(path: Path, root: Path) -> str:
    """Return a path as recordings name it: from the project's root, with forward slashes."""
    try:
        return Path(os.path.relpath(path, root)).as_posix()
    except ValueError:  # It is on another drive.
        return path.as_posix()


def parse_function(against: str, folder: Path) -> RFunction:
    package, separator, name = against.partition("::")
    if separator and package and name:
        return RFunction(name, package)
    file, _, name = against.rpartition(":")
    if not (file.lower().endswith(".r") and name):
        raise CouldNotCheck(f"Name the reference as package::function or file.R:function, not {against!r}.")
    if not (folder / file).is_file():
        raise CouldNotCheck(f"There is no R file {folder / file}.")
    return RFunction(name, script=folder / file)


def name_in_project(function: RFunction, root: Path) -> str:
    if function.script:
        return f"{path_in_project(function.script.resolve(), root)}:{function.name}"
    return str(function)


def slug(name: str) -> str:
    """Return a file name for a reference."""
    return re.sub(r"[^\w.@-]+", "--", name).lstrip(".-") + ".json"


def captured_folder(root: Path) -> Path:
    return root / "parity" / "captured"


def private_folder(root: Path) -> Path:
    """Return the folder for what holds the user's data, having made git ignore it."""
    write_atomically(captured_folder(root) / ".gitignore", "# These files hold your data.\n*\n")
    return captured_folder(root)
