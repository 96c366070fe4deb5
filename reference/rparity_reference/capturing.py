"""Run an R script with functions watched, and read the logs that R/capture/ writes."""

import math
import struct
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rparity_fixtures import Arguments, CouldNotCheck, RValue
from rparity_reference.child import ChildHung
from rparity_reference.packing import fields, unpack
from rparity_reference.session import RFunction, RSession

_CODE = Path(__file__).with_name("R") / "capture"
_SIZES = struct.Struct("=2i")


class Call(NamedTuple):
    arguments: Arguments
    result: RValue | None  # None if the call did not return.


@dataclass
class Watched:
    """What a script did with one function."""

    count: int = 0  # Of all its calls, dropped or not.
    calls: list[Call] = field(default_factory=list)  # Without repeats, unless several processes made them.
    dropped: Counter[str] = field(default_factory=Counter)  # By reason.
    unseen: set[str] = field(default_factory=set)  # What the script did that may hide calls of it.
    is_internal: bool = False  # Its package does not export it.
    is_primitive: bool = False


@dataclass
class Run:
    functions: dict[RFunction, Watched] = field(default_factory=dict)
    unseen: set[str] = field(default_factory=set)  # What the script did that may hide calls of any function.
    failure: str = ""  # How the script stopped, if it did not run to its end.


class _Label(NamedTuple):
    kind: str
    function: RFunction | None
    detail: str


@lru_cache(maxsize=1024)
def _label(packed: bytes) -> _Label:
    kind, name, package, file, detail = unpack(packed).values
    return _Label(kind, RFunction(name, package, Path(file) if file else None) if name else None, detail)


def _entries(log: Path) -> Iterator[tuple[_Label, bytes]]:
    """Yield whole entries. A process that was killed may have left part of one more."""
    with log.open("rb") as file:
        while len(sizes := file.read(_SIZES.size)) == _SIZES.size:
            label_size, body_size = _SIZES.unpack(sizes)
            label, body = file.read(label_size), file.read(body_size)
            if len(label) == label_size and len(body) == body_size:
                yield _label(label), body


def _add_call(watched: Watched, body: bytes) -> None:
    try:
        parts = fields(unpack(body))
    except KeyError:  # Of a type that `unpack` does not read.
        watched.dropped["a value has an attribute that cannot be stored"] += 1
    else:
        watched.calls.append(Call(fields(parts["arguments"]), parts.get("result")))


def _note(run: Run, label: _Label, body: bytes) -> None:
    if label.function is None:
        if label.kind == "ended":
            run.failure = label.detail
        else:
            run.unseen.add(label.detail)
        return
    if label.function not in run.functions:
        run.functions[label.function] = Watched()
    watched = run.functions[label.function]
    match label.kind:
        case "call":
            watched.count += 1
            if body:
                _add_call(watched, body)
        case "dropped":
            watched.count += 1
            watched.dropped[label.detail] += 1
        case "unseen":
            watched.unseen.add(label.detail)
        case "internal":
            watched.is_internal = True
        case "primitive":
            watched.is_primitive = True


def run_script(
    session: RSession,
    script: Path,
    wanted: Sequence[RFunction],
    arguments: Sequence[str] = (),
    timeout: float | None = None,
) -> Run:
    """Run `script` in the working directory. That ends R, as it would end Rscript."""
    session.runtime()  # An R that cannot start is no failure of the script.
    run = Run()
    names = {
        "names": tuple(function.name for function in wanted),
        "packages": tuple(function.package for function in wanted),
    }
    with tempfile.TemporaryDirectory(prefix="rparity-", ignore_cleanup_errors=True) as logs:
        request = [str(_CODE), logs, str(Path.cwd()), str(script.resolve()), names]
        try:
            given = RValue.of(arguments, "character")
            session.ask(f"running {script}", "capture", *request, given, seconds=timeout or math.inf)
        except CouldNotCheck as error:  # The log's last word, if it has one, replaces this.
            is_late = isinstance(error.__context__, ChildHung)
            run.failure = f"ran past the --timeout of {timeout:g} s" if is_late else f"stopped ({error})"
        finally:
            session.close()
        for log in sorted(Path(logs).iterdir()):
            for label, body in _entries(log):
                _note(run, label, body)
    return run
