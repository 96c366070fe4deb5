"""A child process that may hang, crash or exit without harm, and that never outlives its parent."""

import contextlib
import math
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from queue import Empty, SimpleQueue
from typing import IO, Any

from rparity_reference.connection import GREETING, Chunks, pickled, read_message, write_message
from rparity_reference.process_tree import ProcessTree

_START = (
    "import sys; module, tree, *sys.path = sys.argv[1:]; del sys.argv[1:]; "
    "from rparity_reference.connection import serve_parent; serve_parent(module, tree)"
)
_SECONDS_TO_EXIT = 2.0
_SECONDS_PER_WAIT = 0.1  # Windows acts on Ctrl-C only between waits.
_OUTPUT_BYTES = 600
_WINDOWS_CRASHES = 0xC0000000  # Exit statuses from here up name a fault, such as an access violation.


class ChildHung(Exception):
    """No answer came in time; the child has been killed."""


class ChildEnded(Exception):
    """The child is gone. The message says how it ended, and `output` has the last of what it printed."""

    def __init__(self, how: str, output: str) -> None:
        super().__init__(how)
        self.output = output


class Child:
    """Runs `module.serve(connection)` in a new interpreter that finds modules where this one does.

    With `quiet`, what it prints is kept from the user's screen. Threads work the pipes, since Windows
    cannot put a time limit on one.
    """

    def __init__(
        self, module: str, environment: Mapping[str, str], folder: str = ".", quiet: bool = True
    ) -> None:
        search = [os.path.abspath(entry) for entry in sys.path]
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 - closed by close()
        self._tree = ProcessTree()
        self._process = self._tree.start(
            [sys.executable, "-P", "-c", _START, module, self._tree.name, *search],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._output if quiet else None,
            cwd=folder,
            env=environment,
        )
        self._outbox: SimpleQueue[Chunks | None] = SimpleQueue()
        self._inbox: SimpleQueue[tuple[Any, Exception | None]] = SimpleQueue()
        threading.Thread(target=self._write_all, args=[self._process.stdin], daemon=True).start()
        threading.Thread(target=self._read_all, args=[self._process.stdout], daemon=True).start()

    def _write_all(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # `receive` reports a child that is gone.
            write_message(pipe, [GREETING])
            while chunks := self._outbox.get():
                write_message(pipe, chunks)
                chunks.clear()

    def _read_all(self, pipe: IO[bytes]) -> None:
        with pipe:
            try:
                for line in pipe:  # Python's start-up files may print before the child takes the pipe.
                    if line.endswith(GREETING):
                        break
                while True:
                    self._inbox.put((read_message(pipe), None))
            except Exception as error:
                self._inbox.put((None, error))

    def send(self, message: object) -> None:
        """Return at once. Large arrays are not copied, so leave them as they are until the answer comes."""
        self._require_open()
        self._outbox.put(pickled(message))

    def receive(self, seconds: float | None) -> Any:
        self._require_open()
        message, error = self._next_within(math.inf if seconds is None else seconds)
        if isinstance(error, EOFError):
            raise self._ended()
        if error:
            self.close()
            raise ChildEnded(f"sent an answer that cannot be read ({type(error).__name__}: {error})", "")
        return message

    def _next_within(self, seconds: float) -> tuple[Any, Exception | None]:
        deadline = time.monotonic() + seconds
        while True:
            try:
                return self._inbox.get(timeout=min(seconds, _SECONDS_PER_WAIT))
            except Empty:
                if time.monotonic() >= deadline:
                    self.close()
                    raise ChildHung from None

    def _require_open(self) -> None:
        if self._output.closed:
            raise ChildEnded("had already ended", "")

    def _ended(self) -> ChildEnded:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_EXIT)  # Its pipe closes first, and a kill would hide its status.
        self._output.seek(max(self._output.seek(0, os.SEEK_END) - _OUTPUT_BYTES, 0))
        output = self._output.read().decode(errors="replace").strip()
        return ChildEnded(_how_it_ended(self.close()), output)

    def close(self) -> int:
        """Kill the child and whatever it started, and return its exit status."""
        if not self._output.closed:
            self._tree.kill()
            self._outbox.put(None)
            self._output.close()
        return self._process.wait()


def _how_it_ended(status: int) -> str:
    if status < 0:
        names = {known.value: known.name for known in signal.Signals}
        return f"was killed by {names.get(-status, f'signal {-status}')}"
    if status >= _WINDOWS_CRASHES:
        return f"was killed by Windows exception 0x{status:X}"
    return f"exited with status {status}"
