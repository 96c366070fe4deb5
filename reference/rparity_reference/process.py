"""One R in a child process: starting it, and asking it."""

import importlib.util
import math
import tempfile
from pathlib import Path
from typing import Any

from rparity_fixtures import CouldNotCheck, RValue
from rparity_reference.child import Child, ChildEnded, ChildHung
from rparity_reference.installation import WITHOUT_R, find_r_home, installed_version, r_environment
from rparity_reference.packing import fields, pack, unpack


class RProcess:
    """Making one returns at once, while R starts. After a crash or a time-out it is closed."""

    def __init__(self, renviron: Path | None, quiet: bool) -> None:
        if importlib.util.find_spec("rpy2") is None:
            raise CouldNotCheck(f"Live R needs rpy2: pip install 'rparity[r]', {WITHOUT_R}.")
        self._home = find_r_home()
        self._scratch = tempfile.TemporaryDirectory(prefix="rparity-", ignore_cleanup_errors=True)
        environment = r_environment(self._home, self._scratch.name, renviron)
        self._child = Child("rparity_reference.worker", environment, self._scratch.name, quiet)
        self.is_closed = False

    def close(self) -> None:
        self.is_closed = True
        self._child.close()
        self._scratch.cleanup()

    def wait_for_start(self, seconds: float) -> tuple[str, str]:
        """Return R's version and platform, if it is truly the R that was asked for."""
        version = installed_version(self._home / "library", "base")
        doing = f"starting from {self._home}"
        if not (unfit := self._receive(doing, seconds)):
            running, platform = self.exchange(doing, ["runtime"], seconds)["value"].values
            if running == f"R {version}":
                return running, platform
            unfit = (
                f"rpy2 runs {running} in its place. Point R_HOME at that R, or reinstall rpy2 for this one"
            )
        raise CouldNotCheck(f"R {version or '?'} in {self._home} cannot be used: {unfit}, {WITHOUT_R}.")

    def exchange(self, doing: str, request: list[object], seconds: float) -> dict[str, RValue]:
        """Return the answer of `respond` in bridge.R. `doing` words a failure."""
        self._child.send(pack(request))
        return fields(unpack(self._receive(doing, seconds)))

    def _receive(self, doing: str, seconds: float) -> Any:
        try:
            return self._child.receive(None if seconds == math.inf else seconds)
        except ChildHung:
            self.close()
            raise CouldNotCheck(
                f"R gave no answer for {seconds:g} s while {doing}, and was stopped. "
                "If it is only slow, raise --timeout; if an edge case makes it loop, --skip that tag."
            ) from None
        except ChildEnded as ended:
            self.close()
            raise CouldNotCheck(
                f"R {ended} while {doing}: it crashed or called quit(). Run the same code in R to see why."
                + (f" Its last words: {ended.output.splitlines()[-1]}" if ended.output else "")
            ) from None
