"""A port as its caller sees it: calls go in and outcomes come out, whatever the port does."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from rparity.ports.binding import Parameter, PortCall
from rparity_fixtures import CouldNotCheck, Outcome
from rparity_reference.child import Child, ChildEnded, ChildHung

DEFAULT_TIMEOUT = 10.0
_IMPORT_SECONDS = 60.0
_PANDAS_SECONDS = 2.0  # A Python-only form may first have to import pandas.
_CALLS_PER_BATCH = 500


def name_of(port: str | Callable[..., Any]) -> str:
    if isinstance(port, str):
        return port
    function = getattr(port, "func", port)  # Of a functools.partial.
    return f"{getattr(function, '__module__', '')}:{getattr(function, '__name__', type(function).__name__)}"


def _sendable(function: Callable[..., Any]) -> bytes:
    from rparity_reference.sending import CannotSend, dump_function

    try:
        return dump_function(function)
    except CannotSend as error:
        raise CouldNotCheck(
            f"Cannot send the port {name_of(function)} to the process that runs it ({error}). "
            'Create that object inside the function, or name the port as "file.py:function".'
        ) from None


class Port:
    """A port runs in a new interpreter. A named one is imported there; a function is sent as it is now."""

    def __init__(self, port: str | Callable[..., Any], folder: Path, timeout: float | None = None) -> None:
        if isinstance(port, str) and ("::" in port or not all(port.rpartition(":"))):
            raise CouldNotCheck(
                f"Name the port as package.module:function or file.py:function, not {port!r}."
            )
        self.name = name_of(port)
        self._port = port if isinstance(port, str) else _sendable(port)
        self._folder = folder if isinstance(port, str) else Path.cwd()
        self._timeout = timeout or DEFAULT_TIMEOUT
        self._slowest, self._has_hung = 0.0, False
        self._parameters: list[Parameter] | None = None
        self._child = self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.close()

    def _start(self) -> Child:
        self._parameters = None
        child = Child("rparity.ports.worker", os.environ, str(self._folder))
        child.send(self._port)
        return child

    @property
    def parameters(self) -> list[Parameter]:
        """Waits for the import, which meanwhile runs beside the caller."""
        if self._parameters is None:
            try:
                answer = self._child.receive(max(self._timeout, _IMPORT_SECONDS))
            except ChildHung:
                answer = "importing it did not finish"
            except ChildEnded as ended:
                answer = f"Python {ended} while importing it"
            if isinstance(answer, str):
                raise CouldNotCheck(f"Cannot load the port {self.name}: {answer}")
            self._parameters = answer
        return self._parameters

    def prepare_forms(self) -> None:
        """Have the child import pandas now, while the caller is busy with something else."""
        _ = self.parameters
        with suppress(ChildEnded):
            self._child.send(None)

    def answer(self, calls: Sequence[PortCall]) -> Iterator[Outcome]:
        done = 0
        while done < len(calls):
            for outcome in self._batch(calls[done : done + _CALLS_PER_BATCH]):
                done += 1
                yield outcome

    def _batch(self, calls: Sequence[PortCall]) -> Iterator[Outcome]:
        """Yield outcomes up to and including the first that costs the child its life."""
        _ = self.parameters
        # A port that has hung once fails anyway, so later calls need less patience.
        seconds = min(self._timeout, 0.5 + 20 * self._slowest) if self._has_hung else self._timeout
        try:
            self._child.send(calls)
            for call in calls:
                started = time.monotonic()
                outcome = self._child.receive(seconds + (_PANDAS_SECONDS if call.form else 0))
                if not call.form:
                    self._slowest = max(self._slowest, time.monotonic() - started)
                yield outcome
            return
        except ChildHung:
            self._has_hung = True
            outcome = Outcome(error="gave no answer in time", fault="hangs")
        except ChildEnded as ended:
            outcome = Outcome(error=str(ended), fault="exits")
        self._child = self._start()
        yield outcome
