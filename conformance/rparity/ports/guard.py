"""Keeps a port from overwriting or deleting the user's files, since it is run on inputs that nobody chose."""

import os
import sys
from pathlib import Path
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR
_EVENTS = frozenset(("open", "os.mkdir", "os.remove", "os.rename", "os.truncate", "shutil.rmtree"))


class FileGuard:
    """It holds for the rest of the process. The port may catch its error, so `refused` names the file too.

    New files, appending, and what lies in a temporary or hidden folder are let be, for logs and caches.
    """

    def __init__(self) -> None:
        self.refused = ""
        self._made: set[Path] = set()
        self.folder = Path.cwd()

        def hear(event: str, arguments: tuple[Any, ...]) -> None:  # Python calls a plain function fastest.
            if event in _EVENTS:
                self._hear(event, arguments)

        sys.addaudithook(hear)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        match event, arguments:
            case "open", (path, _, flags) if flags & _WRITING:
                self._check(path, is_kept=bool(flags & (os.O_APPEND | os.O_EXCL)))
            case "os.mkdir", (path, _, -1):  # -1 says that the path starts from the working folder.
                self._check(path, is_kept=True)
            case ("os.remove", (path, -1)) | ("os.truncate" | "shutil.rmtree", (path, _)):
                self._check(path, is_kept=False)
            case "os.rename", (source, target, -1, -1):
                self._check(source, is_kept=False)
                self._check(target, is_kept=False)

    def _check(self, name: Any, is_kept: bool) -> None:
        if isinstance(name, int):  # It is open already.
            return
        path = Path(os.path.realpath(os.fsdecode(name)))
        if not path.exists():
            self._made.add(path)
        elif not is_kept and path not in self._made and self._is_the_users(path):
            self.refused = str(path)
            raise PermissionError(f"rparity does not let a port change {path}")

    def _is_the_users(self, path: Path) -> bool:
        import tempfile

        if path.is_relative_to(self.folder):
            steps = path.relative_to(self.folder).parts
        elif any(map(path.is_relative_to, (os.path.realpath(tempfile.gettempdir()), sys.prefix, "/dev"))):
            return False
        else:
            steps = path.parts
        return not any(step.startswith((".", "__pycache__")) for step in steps[:-1])
