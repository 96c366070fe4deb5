"""The file that `--output` names. It replaces only an earlier report, so never anything that a run reads.

What a port imports or an R script opens cannot be listed beforehand, but a report can be recognised. This
module imports little, so that an earlier pass is gone before much can go wrong.
"""

import contextlib
import os
import re
import stat
from pathlib import Path

_SIGNATURE = "Written by rparity."
_UNFINISHED = b"COULD NOT CHECK: The run has not finished.\n"
_LAST_LINES = {
    "text": f"\n{_SIGNATURE}\n",
    "markdown": f"\n{_SIGNATURE}\n",
    "html": f"<!-- {_SIGNATURE} -->\n",
    "junit": f"<!-- {_SIGNATURE} -->\n",
    "json": "",
}

# How reports open that have no signature: JSON, those saved from standard output, and rparity 0.1.0's.
_OPENINGS = (
    r'\{"verdict": "(parity|mismatch|could not check)", .*"reports": \[',
    r'<\?xml .*\n<testsuites.*\n *<testsuite .*\n *<testcase classname=".*" name="verdict"',
    r"<!DOCTYPE html>\n(.*\n){5}<style>\n:root \{ color-scheme: light dark; --ink: #1c2128;",
    r"(# .*\n\n\*\*)?(PARITY|MISMATCH)(, with .*)?(\*\*)?: .*\d .*\b(agree|differ|moved|at parity)\b",
    r"(# .*\n\n\*\*)?COULD NOT CHECK(\*\*)?: ",
    r"(# )?(Each implementation|What gives .+|No known definition gives .+) on [\d,]+ pairs?\b",
    r"(# )?.+:.+ (is \S+ \(.+\)|follows no metric that rparity knows)\n+(  |- \*\*)Call\b",
    r"(# )?\S+::\S+\n+(  Metric  |- \*\*Metric\*\*: )",
    r"(# )?[\w.-]+\n+((  |- \*\*)Kind\b.*\n(  |- \*\*)What\b| *A cause that verify names: )",
    r"(# )?.+ \(\S+\)\n(.*\n){1,12} *In `?errmetrics\.",
    r"(## )?Metrics\n+[ |]+Metric[ |]+Name[ |]+Formula[ |]+Functions",
)
_OPENING_BYTES = 4000

# A run may read such a file though it is empty, or as soon as it exists.
_CODE = re.compile(r".*\.(py|pyw|pth|r|rprofile|renviron|toml|lock)|\.gitignore", re.IGNORECASE)


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES).decode(errors="replace").replace("\r\n", "\n")
        file.seek(max(file.seek(0, os.SEEK_END) - 100, 0))
        last_line = file.read().decode(errors="replace").rstrip().rpartition("\n")[2]
    signed = last_line in (_SIGNATURE, f"<!-- {_SIGNATURE} -->")
    return signed or any(re.match(pattern, opening) for pattern in _OPENINGS)


def _is_stream(path: Path) -> bool:
    """Tell a pipe, a device, or this process's own output, even where the shell has sent that to a file."""
    if not path.exists() or path.is_dir():
        return False
    for descriptor in (1, 2):
        with contextlib.suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return True
    return not path.is_file()


class ReportFile:
    """Raises OSError, with a message for the user, where a report may not or cannot be written."""

    def __init__(self, name: Path) -> None:
        self._name, self._is_stream = name, _is_stream(name)
        self._path = name if self._is_stream else Path(os.path.realpath(name))

    def _require_replaceable(self) -> None:
        if _CODE.fullmatch(self._name.name) or _CODE.fullmatch(self._path.name):
            what = "is named as code or settings are"
        elif self._path.is_dir():
            what = "is a folder"
        elif self._path.exists() and self._path.stat().st_size and not _is_report(self._path):
            what = "exists, and is not a report of rparity's"
        else:
            return
        raise OSError(f"--output {self._name} {what}, so it was left as it is. Choose another file.")

    def void(self) -> bool:
        """Void an earlier report, so that not even a kill leaves it standing. Say whether there was one."""
        if self._is_stream:
            return False
        self._require_replaceable()
        if not (self._path.exists() and (earlier := self._path.stat()).st_size):
            return False
        try:
            self._path.unlink()  # A hard link to it, as in a backup, keeps the earlier report.
        except PermissionError:
            pass  # The folder is closed, but the file may still be written over.
        else:
            self._path.touch()
            self._path.chmod(stat.S_IMODE(earlier.st_mode) | stat.S_IWUSR)
        self._path.write_bytes(_UNFINISHED)
        return True

    def write(self, text: str, format: str) -> None:
        from rparity_fixtures.files import write_atomically

        if self._is_stream:
            with self._path.open("a", encoding="utf-8", errors="backslashreplace") as stream:
                stream.write(text)
            return
        self._require_replaceable()  # The run itself may have put a recording there since.
        write_atomically(self._path, text + _LAST_LINES[format])
