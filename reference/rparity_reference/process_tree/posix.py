"""On Linux and macOS the tree is a session, and a guardian process ends it if its owner dies.

Run as a script, this file is the guardian. Its few imports keep that cheap.
"""

import os
import sys
import time

assert sys.platform != "win32"

TYPE_CHECKING = False  # As in `typing`, which is slow to import.
if TYPE_CHECKING:
    from subprocess import Popen
    from typing import Any

_SECONDS_BETWEEN_LOOKS = 0.1


class ProcessTree:
    name = ""

    def start(self, command: list[str], **options: "Any") -> "Popen[bytes]":
        from subprocess import DEVNULL, Popen

        self._leader = Popen(command, start_new_session=True, **options)
        search = map(os.path.abspath, sys.path)
        self._guardian = Popen(
            [sys.executable, "-P", "-S", __file__, str(os.getpid()), str(self._leader.pid), *search],
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=DEVNULL,
            start_new_session=True,  # Out of reach of a signal to the owner's whole group.
        )
        import psutil  # noqa: F401 - `kill` needs it, and now the child is still starting.

        return self._leader

    @staticmethod
    def join(name: str) -> None:
        """The process is in its session from birth."""

    def kill(self) -> None:
        _kill_session(self._leader.pid)
        self._guardian.kill()
        self._guardian.wait()


def _kill_session(session: int) -> None:
    """Kill the session's members, and descendants of theirs that have started sessions of their own."""
    from contextlib import suppress

    import psutil

    stopped: set[psutil.Process] = set()
    while True:  # A stopped process starts no more, so this ends.
        found: set[psutil.Process] = set()
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == session and (member := psutil.Process(pid)) not in found:
                    found |= {member, *member.children(recursive=True)}
        if found <= stopped:
            break
        for process in found - stopped:
            with suppress(psutil.Error):
                process.suspend()
        stopped |= found
    for process in stopped:
        with suppress(psutil.Error):
            process.kill()


if __name__ == "__main__":
    owner, leader, *sys.path = sys.argv[1:]
    while os.getppid() == int(owner):
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    _kill_session(int(leader))
