"""A child process that may hang, crash or exit without harm, and that never outlives its parent."""

import contextlib
import fcntl
import os
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn


class ChildHung(Exception):
    """No answer came in time; the child has been killed."""


class ChildEnded(Exception):
    """The child is gone. The message says how it ended, and `output` has the last of what it printed."""

    def __init__(self, how: str, output: str) -> None:
        super().__init__(how)
        self.output = output


class Child:
    """Runs `serve(connection)` in a fork. With `quiet`, what it prints is kept from the user's screen."""

    def __init__(self, serve: Callable[[Connection], None], quiet: bool = True) -> None:
        self._connection, theirs = Pipe()
        watched, self._lifeline = os.pipe()
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 - closed by close()
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # Python counts BLAS's idle threads.
            self._pid = os.fork()
        if self._pid == 0:
            self._become(serve, theirs, watched, self._output.fileno() if quiet else 2)
        theirs.close()
        os.close(watched)

    @classmethod
    def running(
        cls, module: str, environment: Mapping[str, str], folder: str = ".", quiet: bool = True
    ) -> "Child":
        """Run `module.serve(connection)` in a new interpreter that finds modules where this one does."""
        code = (
            "import sys; sys.path[:] = sys.argv[2:]; from multiprocessing.connection import Connection; "
            f"from {module} import serve; serve(Connection(int(sys.argv[1])))"
        )
        search = [os.path.abspath(entry) for entry in sys.path]

        def execute(connection: Connection) -> None:
            os.chdir(folder)
            os.set_inheritable(connection.fileno(), True)
            arguments = [sys.executable, "-P", "-c", code, str(connection.fileno()), *search]
            os.execve(sys.executable, arguments, environment)

        return cls(execute, quiet)

    def _become(
        self, serve: Callable[[Connection], None], theirs: Connection, watched: int, output: int
    ) -> NoReturn:
        try:
            os.setsid()
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            self._connection.close()
            os.close(self._lifeline)
            # When the parent dies, even by SIGKILL, the pipe closes and SIGIO ends this whole group.
            os.set_inheritable(watched, True)
            fcntl.fcntl(watched, fcntl.F_SETOWN, -os.getpid())
            fcntl.fcntl(watched, fcntl.F_SETFL, os.O_ASYNC)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(output, 1)
            os.dup2(output, 2)
            serve(theirs)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def send(self, message: object) -> None:
        try:
            self._connection.send(message)
        except OSError:
            raise self._ended() from None

    def receive(self, seconds: float | None) -> Any:
        try:
            if self._connection.poll(seconds):
                return self._connection.recv()
        except (EOFError, OSError):
            raise self._ended() from None
        self.close()
        raise ChildHung

    def _ended(self) -> ChildEnded:
        if not self._pid:
            return ChildEnded("had already ended", "")
        self._output.seek(max(self._output.seek(0, os.SEEK_END) - 600, 0))
        output = self._output.read().decode(errors="replace").strip()
        status = self.close()
        how = (
            f"was killed by {signal.Signals(-status).name}" if status < 0 else f"exited with status {status}"
        )
        return ChildEnded(how, output)

    def close(self) -> int:
        """Kill the child and whatever it started, and return its exit status."""
        if not self._pid:
            return 0
        pid, self._pid = self._pid, 0
        for kill in (os.kill, os.killpg):
            with contextlib.suppress(OSError):
                kill(pid, signal.SIGKILL)
        status = os.waitpid(pid, 0)[1]
        self._connection.close()
        self._output.close()
        os.close(self._lifeline)
        return os.waitstatus_to_exitcode(status)
