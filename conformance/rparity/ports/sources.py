"""Find the source files and the libraries that a port is made of, by importing it in a child process."""

import ast
import importlib.util
import inspect
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from rparity.ports.description import reachable
from rparity.ports.worker import _load
from rparity_reference.child import Child, ChildEnded, ChildHung
from rparity_reference.connection import Connection
from rparity_reference.sending import _OURS, _is_installed

_IMPORT_SECONDS = 60.0


class Sources(NamedTuple):
    files: list[str]
    libraries: dict[str, str]  # Each with its version.


def find_sources(port: str | bytes, folder: Path) -> Sources | None:
    """Return None if the port can no longer be imported."""
    child = Child(__name__, os.environ, str(folder))
    try:
        child.send(port)
        found: Sources = child.receive(_IMPORT_SECONDS)
    except (ChildEnded, ChildHung):
        return None
    finally:
        child.close()
    return found


def _is_users(name: str, file: str) -> bool:
    package = name.partition(".")[0]
    return package not in _OURS and os.path.isfile(file) and not _is_installed(file, package)


def _imports(file: str, package: str) -> Iterator[str]:
    """Yield each name that a file imports, also inside its functions, where no import has run yet."""
    for node in ast.walk(ast.parse(Path(file).read_bytes())) if file.endswith(".py") else ():
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # It is relative, and there is no package.
                module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


def _files_of(name: str) -> Iterator[tuple[str, str]]:
    """Yield the file and package of a user's module and of those above it. A library is not imported."""
    parts = name.split(".")
    for depth in range(1, len(parts) + 1):
        try:
            spec = importlib.util.find_spec(".".join(parts[:depth]))
        except (ImportError, ValueError):  # It names something in a module.
            return
        if spec is None or (spec.origin and not _is_users(spec.name, spec.origin)):
            return
        if spec.origin:
            yield spec.origin, spec.parent or ""


def _versions(packages: set[str]) -> dict[str, str]:
    from importlib import metadata

    owners = metadata.packages_distributions()
    names = {owner for package in packages - sys.stdlib_module_names for owner in owners.get(package, ())}
    return {name: metadata.version(name) for name in sorted(names)}


def serve(connection: Connection) -> None:
    before = set(sys.modules)
    function = _load(port := connection.recv())
    loaded = {name: vars(module) for name, module in list(sys.modules.items()) if type(module) is ModuleType}
    own = {
        names["__file__"]: names.get("__package__") or ""
        for name, names in loaded.items()
        if name not in before and _is_users(name, names.get("__file__") or "")
    }
    helpers = reachable(function)
    used = {str(getattr(getattr(function, "func", function), "__module__", ""))}
    if isinstance(port, str):
        used.add(port.partition(":")[0])
    else:  # Its code came from memory, so no file says what it is or what it imports.
        own.clear()
        named = (helper.__globals__.get(name) for helper in helpers for name in helper.__code__.co_names)
        used |= {module.__name__ for value in named if (module := inspect.getmodule(value))}
    unread = list(own)
    while unread:
        file = unread.pop()
        for name in _imports(file, own[file]):
            used.add(name)
            new = {found: package for found, package in _files_of(name) if found not in own}
            own |= new
            unread += new
    files = set(own)
    if isinstance(port, str) and helpers and os.path.isfile(helpers[0].__code__.co_filename):
        files.add(helpers[0].__code__.co_filename)  # A library port's own file.
    connection.send(Sources(sorted(files), _versions({name.partition(".")[0] for name in used})))
