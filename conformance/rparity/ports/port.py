"""A port as its caller sees it: calls go in and outcomes come out, whatever the port does."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from rparity.ports.binding import PortCall
from rparity.ports.constants import Constants
from rparity.ports.description import Description, Parameter
from rparity.ports.hosts import Hosts, new_host
from rparity_fixtures import CouldNotCheck, Outcome
from rparity_reference.child import Child, ChildEnded, ChildHung

DEFAULT_TIMEOUT = 10.0
_IMPORT_SECONDS = 60.0
_PANDAS_SECONDS = 2.0  # A call may first have to import pandas.
_QUADRATIC_SECONDS = 0.03
_SHARE_OF_TIMEOUT = 0.3
_CALLS_PER_BATCH = 500


TOO_LONG = Outcome(error="too slow for this length")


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

    def __init__(
        self,
        port: str | Callable[..., Any],
        folder: Path,
        timeout: float | None = None,
        hosts: Hosts | None = None,
    ) -> None:
        if isinstance(port, str) and ("::" in port or not all(port.rpartition(":"))):
            raise CouldNotCheck(
                f"Name the port as package.module:function or file.py:function, not {port!r}."
            )
        self.name = name_of(port)
        self._port = port if isinstance(port, str) else _sendable(port)
        self._folder = folder if isinstance(port, str) else Path.cwd()
        self._timeout = timeout or DEFAULT_TIMEOUT
        self._slowest, self._has_hung = 0.0, False
        self._description: Description | None = None
        self._has_restarted = False
        self._last_seconds = 0.0
        # A function that is sent brings its own copy of its modules, which it can share with no other.
        source = port.rpartition(":")[0] if isinstance(port, str) else self._port
        self._hosts, self._module = hosts, (self._folder.resolve(), source)
        self._child = self._start(hosts.take(self._module) if hosts else new_host())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._hosts and self._description and not failure:
            self._hosts.give_back(self._child, self._module)
        else:
            self._child.close()

    def _start(self, child: Child) -> Child:
        self._description = None
        child.send(("load", str(self._folder.resolve()), self._port))
        return child

    @property
    def parameters(self) -> list[Parameter]:
        return self._described().parameters

    @property
    def constants(self) -> Constants:
        return self._described().constants

    def _described(self) -> Description:
        """Waits for the import, which meanwhile runs beside the caller."""
        if self._description is None:
            try:
                answer = self._child.receive(max(self._timeout, _IMPORT_SECONDS))
            except ChildHung:
                answer = "importing it did not finish"
            except ChildEnded as ended:
                answer = f"Python {ended} while importing it"
            if isinstance(answer, str):
                raise CouldNotCheck(f"Cannot load the port {self.name}: {answer}")
            self._description = answer
        return self._description

    def prepare_forms(self) -> None:
        """Have the child import pandas now, while the caller is busy with something else."""
        self._described()
        with suppress(ChildEnded):
            self._child.send("import pandas")

    def answer(self, calls: Sequence[PortCall]) -> Iterator[Outcome]:
        done = 0
        while done < len(calls):
            for outcome in self._batch(calls[done : done + _CALLS_PER_BATCH]):
                done += 1
                yield outcome

    def answer_growing(self, calls: Sequence[tuple[PortCall, int]]) -> Iterator[Outcome]:
        """Answer calls of growing size. Where time or memory would run out, the outcome is TOO_LONG."""
        size_before, seconds_before, power = 0, 0.0, 1.0
        for call, size in calls:
            if (
                size_before
                and seconds_before * (size / size_before) ** power > _SHARE_OF_TIMEOUT * self._timeout
            ):
                yield TOO_LONG
                continue
            had_hung, self._has_hung = self._has_hung, False
            [outcome] = self.answer([call])
            self._has_hung = had_hung
            if outcome.fault == "hangs" or (outcome.error or "").startswith(
                ("MemoryError", "_ArrayMemoryError")
            ):
                outcome, self._last_seconds = TOO_LONG, self._timeout
            if size_before and size > 3 * size_before and self._last_seconds > _QUADRATIC_SECONDS:
                power = 2.2 if self._last_seconds > 3 * seconds_before * size / size_before else 1.0
            size_before, seconds_before = size, self._last_seconds
            yield outcome

    def lines_not_run(self) -> list[tuple[str, int]]:
        """Return the port's own lines that no call has run. That is not known once its process has died."""
        if self._has_restarted:
            return []
        try:
            self._child.send("lines not run")
            return sorted(self._child.receive(self._timeout + _IMPORT_SECONDS))
        except (ChildHung, ChildEnded):
            return []

    def _batch(self, calls: Sequence[PortCall]) -> Iterator[Outcome]:
        """Yield outcomes up to and including the first that costs the child its life."""
        self._described()
        # A port that has hung once fails anyway, so later calls need less patience.
        seconds = min(self._timeout, 0.5 + 20 * self._slowest) if self._has_hung else self._timeout
        try:
            self._child.send(calls)
            for call in calls:
                started = time.monotonic()
                outcome, self._last_seconds, refused = self._child.receive(
                    seconds + (_PANDAS_SECONDS if call.form or not self._has_hung else 0)
                )
                if refused:
                    raise CouldNotCheck(
                        f"The port {self.name} would change {refused}. Checking changes nothing, so it "
                        "stopped. Move that step out of the function, or write to a temporary file."
                    )
                if not call.form:
                    self._slowest = max(self._slowest, time.monotonic() - started)
                yield outcome
            return
        except ChildHung:
            self._has_hung = True
            outcome = Outcome(error="gave no answer in time", fault="hangs")
        except ChildEnded as ended:
            outcome = Outcome(error=str(ended), fault="exits")
        self._child, self._has_restarted = self._start(new_host()), True
        yield outcome
