"""The child process that holds R. This is the only module that imports rpy2."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rparity_fixtures import NA, Outcome, RValue
from rparity_reference.connection import Connection
from rparity_reference.packing import NA_INTEGER, R_TYPES

_TYPES = {code: name for name, code in R_TYPES.items()}
_SECONDS_PER_SLICE = 0.1


class _RError(Exception):
    pass


class _Bridge:
    def __init__(self) -> None:
        from rpy2 import rinterface
        from rpy2.rinterface_lib import embedded

        embedded.set_initoptions(("rparity", "--vanilla", "--quiet", "--no-echo"))
        rinterface.initr(interactive=False, _want_setcallbacks=False)
        self._r = rinterface
        base = rinterface.baseenv
        home = base["new.env"](parent=base)
        for script in ("bridge.R", "capture.R"):
            base["sys.source"](str(Path(__file__).with_name(script)), envir=home)
        self._attempt = home["attempt"]

    def call(self, operation: str, *arguments: Any) -> Any:
        answer = self._attempt(operation, *arguments)
        if answer.names[0] == "error":
            raise _RError(answer[0][0])
        return answer[0]

    def ask(self, operation: str, arguments: tuple[Any, ...]) -> Any:
        """Call with strings or lists of them, and return the result as plain lists."""
        return self._plain(self.call(operation, *map(self._strings, arguments)))

    def _strings(self, texts: Any) -> Any:
        texts = [texts] if isinstance(texts, str) else texts
        return self._r.StrSexpVector([self._r.NA_Character if text is None else text for text in texts])

    def _plain(self, value: Any) -> Any:
        """Copy an R value out; rpy2's views dangle once their wrapper is dropped."""
        match _TYPES.get(int(value.typeof)):
            case "list":
                return [self._plain(member) for member in value]
            case "character":
                return [None if text is self._r.NA_Character else str(text) for text in value]
            case None:
                return None
            case _:
                return np.array(value.memoryview()).ravel().tolist() if len(value) else []

    def _vector(self, value: Any) -> RValue:
        type_ = _TYPES[int(value.typeof)]
        if type_ == "list":
            return RValue.of(map(self._vector, value), type_)
        entries = self._plain(value)
        if type_ in ("integer", "logical"):
            entries = [None if entry == NA_INTEGER else entry for entry in entries]
        return RValue.of(entries, type_)

    def capture(self, arguments: tuple[Any, ...]) -> Any:
        calls = []
        for origin, odd, names, values, result in self.call("capture", *map(self._strings, arguments)):
            given = dict(zip(self._plain(names), map(self._vector, values), strict=False))
            leaves = self._plain(result)
            calls.append(
                (self._plain(origin), given, self._plain(odd), None if leaves is None else _of_leaves(leaves))
            )
        return calls

    def answer(self, packed: bytes) -> Iterator[list[Outcome]]:
        """Yield outcomes in slices short enough for the parent to tell slow from stuck."""
        [count] = self.call("unpack", self._r.ByteSexpVector.from_memoryview(memoryview(packed)))
        done, size = 0, 1
        while done < count:
            started, last = time.monotonic(), min(done + size, count)
            yield _outcomes(*self._plain(self.call("run", done + 1, last)))
            done = last
            size = size * 8 if (time.monotonic() - started) * 8 < _SECONDS_PER_SLICE else size


def _of_leaves(leaves: list[Any]) -> Outcome:
    names = tuple(label or "" for labels, _ in leaves for label in labels)
    values = tuple(NA if value is None else value for _, vector in leaves for value in vector)
    return Outcome(values, names=names if any(names) else None)


def _outcomes(
    numbers: list[float],
    sizes: list[int],
    others_at: list[int],
    others: list[Any],
    errors_at: list[int],
    errors: list[str],
    warned_at: list[int],
    warned: list[str],
) -> list[Outcome]:
    outcomes, end = [], 0
    for size in sizes:
        outcomes.append(Outcome(tuple(numbers[end : (end := end + size)])))
    for place, leaves in zip(others_at, others, strict=True):
        outcomes[place - 1] = _of_leaves(leaves)
    for place, error in zip(errors_at, errors, strict=True):
        outcomes[place - 1] = Outcome(error=error)
    for place, warning in dict.fromkeys(zip(warned_at, warned, strict=True)):
        old = outcomes[place - 1]
        outcomes[place - 1] = Outcome(old.values, old.error, (*old.warnings, warning), old.names)
    return outcomes


def serve(connection: Connection) -> None:
    """Answer each (operation, arguments) with (True, result) or (False, R's message)."""
    bridge = _Bridge()
    connection.send((True, bridge.ask("runtime", ())))
    while True:
        operation, arguments = connection.recv()
        try:
            if operation == "answer":
                for outcomes in bridge.answer(arguments):
                    connection.send((True, outcomes))
            elif operation == "capture":
                connection.send((True, bridge.capture(arguments)))
            else:
                connection.send((True, bridge.ask(operation, arguments)))
        except _RError as error:
            connection.send((False, str(error)))
