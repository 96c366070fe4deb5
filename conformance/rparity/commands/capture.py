"""`rparity capture`: turn the real calls that an R script makes into cases."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rparity.commands.verify.settings import project_root
from rparity.commands.verify.target import private_folder, results_path, slug
from rparity.core.notation import counted
from rparity.oracles.project import name_in_project
from rparity.ports.binding import role_of
from rparity_fixtures import Arguments, CouldNotCheck, Fixture, input_hash, read_fixtures, write_fixtures
from rparity_reference.recording import Entry, Header, Recording
from rparity_reference.session import CapturedCall, RSession


def _fixtures(calls: Sequence[Arguments], prefix: str) -> list[Fixture]:
    """Return the distinct calls. R has no scalars, so an argument that is always one value counts as one."""
    vectors = {
        name
        for call in calls
        for name, value in call.items()
        if len(value) != 1 or value.type == "list" or role_of(name)
    }
    distinct = {input_hash(call): call for call in calls}
    return [
        Fixture(
            prefix + digest[:10],
            {name: replace(value, scalar=name not in vectors) for name, value in call.items()},
        )
        for digest, call in distinct.items()
    ]


def _keep(path: Path, header: Header, calls: Sequence[CapturedCall], script: str) -> int:
    """Write the calls and their results in place of this script's earlier ones, beside other scripts'."""
    prefix = f"{script}/"
    fixtures = _fixtures([call.arguments for call in calls], prefix)
    others = [item for item in read_fixtures(path) if not item.id.startswith(prefix)] if path.exists() else []
    earlier = Recording.read(results_path(path)).entries if results_path(path).exists() else {}
    results = {id_: entry for id_, entry in earlier.items() if not id_.startswith(prefix)}
    for number, call in enumerate(calls, start=1):
        if call.result is not None:
            results[f"{prefix}{number}"] = Entry(input_hash(call.arguments), call.result)
    if results:
        Recording(header, results).write(results_path(path))
    else:
        results_path(path).unlink(missing_ok=True)
    write_fixtures(path, [*others, *fixtures])
    return len(fixtures)


def capture(
    script: Path,
    functions: Sequence[str],
    arguments: Sequence[str] = (),
    folder: Path | None = None,
    library: Path | None = None,
    timeout: float | None = None,
) -> list[str]:
    """Run `script`, write a fixture file for each function, and return lines that say so."""
    if not script.is_file():
        raise CouldNotCheck(f"There is no R file {script}.")
    with RSession(library, quiet=False) as session:
        seen = session.capture(script, functions, arguments, timeout)
        runtime = session.runtime()
    root = project_root(Path())
    by_function: dict[str, list[CapturedCall]] = {}
    for call in seen:
        if call.function.name in functions or str(call.function) in functions:
            by_function.setdefault(name_in_project(call.function, root), []).append(call)
    for name in functions:
        if not any(name in (calls[0].function.name, key) for key, calls in by_function.items()):
            raise CouldNotCheck(
                f"{script} ran and never called {name}, or {name} is a primitive, which cannot be watched."
            )
    for name, calls in by_function.items():
        if all(call.unstorable for call in calls):
            raise CouldNotCheck(
                f"No call of {name} can be stored: its argument {calls[0].unstorable[0]!r} is not a plain "
                "vector (a data frame, factor or function, say). Capture a function that it calls instead."
            )
    lines = []
    for name, calls in by_function.items():
        path = (folder or private_folder(root)) / slug(name)
        stored = [call for call in calls if not call.unstorable]
        count = _keep(path, Header(name, *runtime, {}), stored, os.path.relpath(script.resolve(), root))
        lines.append(
            f"{name}: {counted(len(calls), 'call')}, kept as {counted(count, 'case')} in "
            f"{os.path.relpath(path)}"
        )
        if lost := [call for call in calls if call.unstorable]:
            lines.append(
                f"  NOT kept: {counted(len(lost), 'call')} whose {lost[0].unstorable[0]!r} is not a plain "
                "vector"
            )
        against = name_in_project(calls[0].function, Path.cwd())
        command = ["--against", against, "--live", *(["--cases", str(path)] if folder else [])]
        lines.append(f"  Next: rparity verify PORT {shlex.join(command)}")
    return lines if folder else [*lines, "These hold your data, so git ignores them."]
