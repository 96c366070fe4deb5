"""The child process that holds R. This is the only module that imports rpy2."""

import ctypes
import os
import platform
from pathlib import Path
from typing import Any

from rparity_reference.connection import Connection

_OPTIONS = (
    "rparity",
    "--no-save",
    "--no-restore",
    "--no-site-file",
    "--no-init-file",
    "--quiet",
    "--no-echo",
)


class _Unfit(Exception):
    """Why rpy2 cannot run the R in R_HOME, as a clause."""


def _is_loaded(library: str) -> bool:
    if not hasattr(os, "RTLD_NOLOAD"):  # On Windows, rpy2 takes the library from R_HOME.
        return True
    try:
        ctypes.CDLL(library, os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


def _start_r() -> Any:
    """Return rpy2's `rinterface`, with R running.

    Left alone, rpy2 first runs Rscript twice to learn variables that `r_environment` has already set.
    """
    from rpy2 import situation

    situation.r_ld_library_path_from_subprocess = lambda home: ""
    try:
        from rpy2 import rinterface
    except Exception as error:
        if "symbol" in str(error):
            raise _Unfit(f"it is too old for this rpy2 ({error}). Upgrade R") from None
        raise _Unfit(f"its library does not load ({error}). Reinstall rpy2 for it") from None
    if not _is_loaded(situation.get_rlib_path(os.environ["R_HOME"], platform.system())):
        raise _Unfit(
            "rpy2 is linked to another R, whose answers would be taken for this one's. "
            "Point R_HOME at that R, or reinstall rpy2 for this one"
        )
    rinterface._getrenvvars = lambda: ()
    rinterface.embedded.set_initoptions(_OPTIONS)
    rinterface.initr(interactive=False, _want_setcallbacks=False)
    return rinterface


def serve(connection: Connection) -> None:
    """Send None, or why R cannot run. Then hand each request to bridge.R, and its answer back, serialized."""
    try:
        rinterface = _start_r()
    except _Unfit as reason:
        connection.send(str(reason))
        return
    base = rinterface.baseenv
    home = base["new.env"](parent=base)
    for script in sorted(Path(__file__).with_name("R").glob("*.R")):
        base["sys.source"](str(script), envir=home)
    respond = home["respond"]
    connection.send(None)
    while True:
        answer = respond(rinterface.ByteSexpVector.from_memoryview(memoryview(connection.recv())))
        connection.send(bytes(answer.memoryview()))
