"""On Windows the tree is a job object. Windows ends a job when its last handle closes, as at a death."""

import ctypes
import os
import subprocess
import sys
from ctypes import wintypes
from typing import Any

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
_RIGHT_TO_ASSIGN = 0x1
_NO_ERROR_DIALOGS = 0x8003
_THIS_PROCESS = wintypes.HANDLE(-1)


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("process_limit", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("priority_and_scheduling", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


def _call(function: str, *arguments: object) -> wintypes.HANDLE:
    """Handles have 32 significant bits, so ctypes' default result type holds them."""
    if not (result := getattr(_kernel, function)(*arguments)):
        raise ctypes.WinError(ctypes.get_last_error())
    return wintypes.HANDLE(result)


class ProcessTree:
    def __init__(self) -> None:
        self.name = f"rparity-{os.urandom(16).hex()}"
        self._job = _call("CreateJobObjectW", None, self.name)
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        size = ctypes.sizeof(limits)
        _call("SetInformationJobObject", self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), size)

    def start(self, command: list[str], **options: Any) -> subprocess.Popen[bytes]:
        """Start a process that will `join`. In a group of its own, it does not get the user's Ctrl-C."""
        self._leader = subprocess.Popen(command, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP, **options)
        return self._leader

    @staticmethod
    def join(name: str) -> None:
        """The process joins by itself, because a virtual environment's python.exe is only a launcher."""
        job = _call("OpenJobObjectW", _RIGHT_TO_ASSIGN, False, name)
        _call("AssignProcessToJobObject", job, _THIS_PROCESS)
        _call("CloseHandle", job)
        _kernel.SetErrorMode(_NO_ERROR_DIALOGS)  # A crash must end the process, and not wait for a click.

    def kill(self) -> None:
        _call("TerminateJobObject", self._job, 1)
        _call("CloseHandle", self._job)
        self._leader.kill()  # It may not have joined yet.
