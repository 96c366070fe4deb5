"""`rparity capture`: turn the real calls that an R script makes into cases."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from rparity.core.notation import counted
from rparity.core.roles import role_of
from rparity.inputs.captured import Captured, fixture_id, write_captured
from rparity.oracles.project import (
    name_in_project,
    parse_function,
    path_in_project,
    private_folder,
    project_root,
    slug,
)
from rparity_fixtures import Arguments, CouldNotCheck, Fixture, Outcome, RValue, input_hash
from rparity_fixtures.stored import StoredValue, encode_value
from rparity_reference.capturing import Run, Watched, run_script
from rparity_reference.recording import Header
from rparity_reference.session import RFunction, RSession


class Summary(NamedTuple):
    lines: list[str]  # What was kept, and where.
    shortfalls: list[str]  # A sentence for each thing that was asked for and not captured.


def _requested(name: str) -> RFunction:
    if name.rpartition(":")[0].lower().endswith(".r"):
        return parse_function(name, Path.cwd())
    package, _, bare = name.replace(":::", "::").rpartition("::")
    if not bare or ":" in bare:
        raise CouldNotCheck(
            f"Name a function as function, file.R:function or package::function, not {name!r}."
        )
    return RFunction(bare, package)


def _answers_to(function: RFunction, request: RFunction) -> bool:
    if function.name != request.name:
        return False
    if request.script:
        return function.script is not None and function.script.resolve() == request.script.resolve()
    return request.package in ("", function.package)


def _meant_by(request: RFunction, run: Run) -> dict[RFunction, Watched]:
    """Return the functions to write about. Those never called count only if calls may have been missed."""
    namesakes = {
        function: watched for function, watched in run.functions.items() if _answers_to(function, request)
    }
    called = {function: watched for function, watched in namesakes.items() if watched.count or watched.unseen}
    if called:
        return {
            function: watched for function, watched in called.items() if not watched.is_internal
        } or called
    if not (run.failure or run.unseen):
        return {}
    if request.package or (request.script and not namesakes):
        return {request: Watched()}
    public = {function: watched for function, watched in namesakes.items() if not watched.is_internal}
    return {function: watched for function, watched in public.items() if function.script} or public


def _never_called(request: RFunction, run: Run, script: str) -> str:
    name = str(request) if request.package or request.script else request.name
    namesakes = [watched for function, watched in run.functions.items() if function.name == request.name]
    if any(watched.is_primitive for watched in namesakes):
        return f"{name} is a primitive, which cannot be watched."
    if run.unseen:
        return f"No call of {name} was seen, but {script} {min(run.unseen)}."
    hint = "" if namesakes else ", and neither its files nor its packages define it at their top level"
    return f"{script} never called {name}{hint}."


def _is_malformed(value: RValue) -> bool:
    """Whether its attributes contradict it. One such value would make its whole file unreadable."""
    if not value.attributes and value.type != "list":
        return False
    try:
        msgspec.convert(encode_value(value), StoredValue).decode()
    except (msgspec.ValidationError, RecursionError):
        return True
    return False


def _is_single(value: RValue) -> bool:
    return len(value) == 1 and value.type != "list" and not value.attributes.keys() & {"dim", "tsp", "index"}


def _fixtures(calls: dict[str, Arguments], script: str) -> list[Fixture]:
    """R has no scalars, so an argument that is always one value or NULL, and is not data, counts as one."""
    given = [(name, value) for call in calls.values() for name, value in call.items() if value.type != "null"]
    vectors = {name for name, value in given if not _is_single(value)}
    scalars = {name for name, value in given if value.type == "character" or not role_of(name)} - vectors

    def marked(name: str, value: RValue) -> RValue:
        return replace(value, scalar=True) if name in scalars and len(value) else value

    return [
        Fixture(fixture_id(script, hash_), {name: marked(name, value) for name, value in call.items()})
        for hash_, call in calls.items()
    ]


def _captured(watched: Watched, run: Run, script: str) -> Captured:
    calls: dict[str, Arguments] = {}
    results = []
    reasons = Counter(watched.dropped)
    for arguments, result in watched.calls:
        if malformed := [name for name, value in arguments.items() if _is_malformed(value)]:
            reasons[f"the argument `{malformed[0]}` is not a valid object of its class"] += 1
            continue
        if result is not None and _is_malformed(result):
            reasons["the result is not a valid object of its class"] += 1
            continue
        hash_ = input_hash(arguments)
        calls[hash_] = arguments
        if result is not None:
            results.append((hash_, Outcome(result)))
    dropped = [
        f"{counted(count, 'call')} in {script} could not be kept: {reason}."
        for reason, count in sorted(reasons.items())
    ]
    dropped += [f"{script} {deed}, so calls may be missing." for deed in sorted(run.unseen | watched.unseen)]
    if run.failure:
        dropped.append(f"{script} {run.failure}, so any later calls are missing.")
    return Captured(_fixtures(calls, script), results, dropped)


def _described(name: str, count: int, captured: Captured, path: Path) -> list[str]:
    kept = "none kept"
    if captured.fixtures:
        kept = f"kept as {counted(len(captured.fixtures), 'case')} in {path_in_project(path, Path.cwd())}"
    return [f"{name}: {counted(count, 'call')}, {kept}", *(f"  NOT kept: {why}" for why in captured.dropped)]


def capture(
    script: Path,
    functions: Sequence[str],
    arguments: Sequence[str] = (),
    folder: Path | None = None,
    library: Path | None = None,
    timeout: float | None = None,
) -> Summary:
    """Run `script`, and write a fixture file for each function. What fails for one leaves the others kept."""
    if not script.is_file():
        raise CouldNotCheck(f"There is no R file {script}.")
    requests = [_requested(name) for name in dict.fromkeys(functions)]
    root = project_root(Path())
    script_name = path_in_project(script.resolve(), root)
    with RSession(library, quiet=False, project=root) as session:
        runtime = session.runtime()
        run = run_script(session, script, requests, arguments, timeout)

    lines, shortfalls, incomplete = [], [], []
    if run.failure:
        shortfalls.append(f"{script_name} {run.failure}.")
    meant: dict[RFunction, Watched] = {}
    for request in requests:
        meant |= (found := _meant_by(request, run))
        if not found and not run.failure:
            shortfalls.append(_never_called(request, run, script_name))

    for function, watched in meant.items():
        name = name_in_project(function, root)
        captured = _captured(watched, run, script_name)
        try:
            path = (folder or private_folder(root)) / slug(name)
            write_captured(path, Header(name, *runtime, {}), script_name, captured, replace=not run.failure)
        except CouldNotCheck as error:
            shortfalls.append(f"The calls of {name} were not kept. {error}")
            continue
        lines += _described(name, watched.count, captured, path)
        if captured.dropped:
            incomplete.append(name)
        if captured.fixtures:
            command = ["--against", name_in_project(function, Path.cwd()), "--live"]
            if folder:
                command += ["--cases", str(path)]
            lines.append(f"  Next: rparity verify PORT {shlex.join(command)}")
    if incomplete:
        shortfalls.append(f"Not every call was kept of {', '.join(incomplete)}, and verify will say so.")
    if lines and not folder:
        lines.append("These hold your data, so git ignores them.")
    return Summary(lines, shortfalls)
