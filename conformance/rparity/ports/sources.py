"""Find the source files and the libraries that a port is made of, by importing it in a child process."""

import ast
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from rparity.ports.reach import nested_code, reachable
from rparity.ports.worker import load_port
from rparity_reference.child import Child, ChildEnded, ChildHung
from rparity_reference.connection import Connection
from rparity_reference.sending import OUR_PACKAGES, is_installed

_IMPORT_SECONDS = 60.0


class Sources(NamedTuple):
    files: list[str]  # The user's own.
    library_files: list[str]  # If the port is a library's, the files of that library which it loads.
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
    return package not in OUR_PACKAGES and os.path.isfile(file) and not is_installed(file, package)


def _imports(file: str, package: str) -> Iterator[str]:
    """Yield each name that a file imports, also inside its functions, where no import has run yet."""
    try:
        tree = ast.parse(Path(file).read_bytes())
    except (SyntaxError, ValueError):  # It is compiled, or broken and never imported.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # It is relative, and there is no package.
                module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


def _files_of(name: str) -> Iterator[tuple[str, str]]:
    """Yield the file and package of a user's module and of those above it, without running any."""
    package, *rest = name.split(".")
    try:
        spec = importlib.util.find_spec(package)
    except ValueError:  # It is loaded, and was not imported from a file.
        return
    parent = ""
    while spec and (not spec.origin or _is_users(name, spec.origin)):
        folders = list(spec.submodule_search_locations or ())
        if spec.origin:
            yield spec.origin, package if folders else parent
        if not rest:
            return
        part = rest.pop(0)
        spec, parent, package = PathFinder.find_spec(part, folders), package, f"{package}.{part}"


def _follow_imports(loaded: dict[str, str]) -> tuple[list[str], set[str]]:
    """From the user's files that are loaded, each with its package, find all of them and what they import."""
    packages, unread, imported = dict(loaded), list(loaded), set[str]()
    while unread:
        file = unread.pop()
        for name in _imports(file, packages[file]):
            imported.add(name)
            new = {found: package for found, package in _files_of(name) if found not in packages}
            packages |= new
            unread += new
    return sorted(packages), imported


def _versions(modules: Iterable[str]) -> dict[str, str]:
    owners = metadata.packages_distributions()
    packages = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names
    names = {owner for package in packages for owner in owners.get(package, ())}
    return {name: metadata.version(name) for name in sorted(names)}


def _is_as_on_disk(code: CodeType) -> bool:
    try:
        written = compile(Path(code.co_filename).read_bytes(), code.co_filename, "exec")
    except (OSError, SyntaxError, ValueError):
        return False
    return code in nested_code(written)


def _of_sent(function: Callable[..., Any]) -> Sources:
    """Its code came from memory, so a file counts only if it still holds that code."""
    helpers = reachable(function)
    values = [getattr(function, "func", function)]
    for helper in helpers:
        values += [helper.__globals__.get(name) for name in helper.__code__.co_names]
        values += inspect.getclosurevars(helper).nonlocals.values()
    codes = [item.__code__ for item in helpers if _is_users(item.__module__, item.__code__.co_filename)]
    outdated = {code.co_filename for code in codes if not _is_as_on_disk(code)}
    modules = [module.__name__ for module in map(inspect.getmodule, values) if module]
    return Sources(sorted({code.co_filename for code in codes} - outdated), [], _versions(modules))


def _of_named(port: str) -> Sources:
    before = set(sys.modules)
    load_port(port)
    module = port.rpartition(":")[0]
    package = "" if module.endswith(".py") else module.partition(".")[0]
    own, library_files = {}, []
    for name, loaded in sorted(sys.modules.items()):
        file = vars(loaded).get("__file__") if type(loaded) is ModuleType else None
        if file and name not in before and _is_users(name, file):
            own[file] = loaded.__package__ or ""
        elif file and name.partition(".")[0] == package:
            library_files.append(file)
    files, imported = _follow_imports(own)
    return Sources(files, library_files, _versions([package, *imported]))


def serve(connection: Connection) -> None:
    port = connection.recv()
    connection.send(_of_named(port) if isinstance(port, str) else _of_sent(load_port(port)))
