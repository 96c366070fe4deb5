"""Live R: one child process, started on first use and reused."""

import importlib.util
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from rparity_fixtures import Arguments, CouldNotCheck, Outcome, RValue
from rparity_reference.child import Child, ChildEnded, ChildHung
from rparity_reference.packing import fields, pack, unpack
from rparity_reference.recording import Header

DEFAULT_TIMEOUT = 60.0
_START_UP_SECONDS = 30.0
_CALLS_PER_BATCH = 2000
_WITHOUT_R = "or run without --live to use recordings"


class RFunction(NamedTuple):
    """An export of `package`, a function that `script` defines, or R `code` from rparity's own catalogue."""

    name: str
    package: str = ""
    script: Path | None = None
    code: str = ""

    def __str__(self) -> str:
        return self.code or (
            f"{self.script.name}:{self.name}" if self.script else f"{self.package}::{self.name}"
        )


def find_r_home() -> Path:
    """Return R_HOME if set, else the R of this Python environment, else the R on PATH."""
    if home := os.environ.get("R_HOME"):
        if not Path(home, "bin", "R").is_file():
            raise CouldNotCheck(f"R_HOME is {home}, which holds no R. Correct or unset it, {_WITHOUT_R}.")
        return Path(home)
    if (own := Path(sys.prefix, "lib", "R")).joinpath("bin", "R").is_file():
        return own
    if not (program := shutil.which("R")):
        raise CouldNotCheck(f"R was not found. Install it, or set R_HOME, {_WITHOUT_R}.")
    try:
        answer = subprocess.run([program, "RHOME"], capture_output=True, text=True, timeout=_START_UP_SECONDS)
        return Path(answer.stdout.splitlines()[-1])
    except (OSError, subprocess.TimeoutExpired, IndexError):
        raise CouldNotCheck(f"`{program} RHOME` gave no answer. Set R_HOME, {_WITHOUT_R}.") from None


class RSession:
    """R without the user's profile, workspace or locale. `timeout` is the longest that R may be silent."""

    def __init__(
        self,
        library: Path | None = None,
        timeout: float | None = None,
        folder: Path = Path(),
        quiet: bool = True,
    ) -> None:
        """`library` is searched first for packages, and scripts run in `folder`."""
        if library is not None and not library.is_dir():
            raise CouldNotCheck(f"The R library {library} is not a folder.")
        self.library, self._timeout, self._quiet = library, timeout or DEFAULT_TIMEOUT, quiet
        self._folder = str(folder.resolve())
        self._child: Child | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._runtime = ("", "")
        self._chosen: tuple[RFunction, dict[str, RValue]] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._child:
            self._child.close()
        if self._scratch:
            self._scratch.cleanup()
        self._child = self._scratch = self._chosen = None

    def _started(self) -> Child:
        if self._child:
            return self._child
        if importlib.util.find_spec("rpy2") is None:
            raise CouldNotCheck(f"Live R needs rpy2: pip install 'rparity[r]', {_WITHOUT_R}.")
        home = find_r_home()
        self._scratch = tempfile.TemporaryDirectory(prefix="rparity-", ignore_cleanup_errors=True)
        environment = {
            **os.environ,
            **dict.fromkeys(("R_PROFILE", "R_PROFILE_USER", "R_ENVIRON", "R_ENVIRON_USER"), os.devnull),
            "R_HOME": str(home),
            "PATH": f"{home / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}",
            "TMPDIR": self._scratch.name,
            "LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
            "LANGUAGE": "en",
            "NO_COLOR": "1",
        }
        self._child = child = Child("rparity_reference.worker", environment, self._scratch.name, self._quiet)
        seconds = max(self._timeout, _START_UP_SECONDS)
        self._runtime = self.ask(f"starting from {home}", "runtime", seconds=seconds).values
        if self.library:
            self.ask("setting its library", "use_library", str(self.library.resolve()))
        return child

    def ask(self, doing: str, function: str, *arguments: object, seconds: float | None = None) -> RValue:
        """Call a function of the files in R/ on arguments that `pack` takes. `doing` words a failure."""
        child, seconds = self._started(), seconds or self._timeout
        try:
            child.send(pack([function, *arguments]))
            answer = fields(unpack(child.receive(None if seconds == math.inf else seconds)))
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
        if "error" in answer:
            raise CouldNotCheck(f"R failed while {doing}: {answer['error'].values[0].strip()}")
        return answer["value"]

    def version(self, package: str) -> str | None:
        """Return the version of the loaded namespace, or None if the package is not installed."""
        seconds = max(self._timeout, _START_UP_SECONDS)
        return next(
            iter(self.ask(f"loading {package}", "installed_version", package, seconds=seconds).values), None
        )

    def choose(self, function: RFunction) -> dict[str, RValue]:
        """Make `function` the one that R calls, and return its parameters."""
        if self._chosen and self._chosen[0] == function:
            return self._chosen[1]
        if function.package and not self.version(function.package):
            raise CouldNotCheck(
                f"The R package {function.package} is not installed. In R, run "
                f'install.packages("{function.package}"), '
                "or name its library with --r-library."
            )
        if function.script:
            request = ["choose_in_script", self._folder, str(function.script.resolve()), function.name]
        else:
            request = (
                ["choose_code", function.code]
                if function.code
                else ["choose_export", function.package, function.name]
            )
        self._chosen = None
        self._chosen = function, fields(self.ask(f"loading {function}", *request))
        return self._chosen[1]

    def header(self, function: RFunction) -> Header:
        """Describe `function`. For a script, that names the packages loaded so far."""
        chosen = self.choose(function)
        packages = (
            self.ask("listing packages", "users_packages").values if function.script else [function.package]
        )
        versions = {
            package: self.version(package) or ""
            for package in packages
            if package not in ("", "base", "stats")
        }
        return Header(
            str(function), *self.runtime(), versions, chosen["parameters"].values, chosen["required"].values
        )

    def runtime(self) -> tuple[str, str]:
        """Return R's version and platform."""
        self._started()
        return self._runtime[0], self._runtime[1]

    def files_read(self) -> list[Path]:
        """Return what a script has read, listed or looked for in vain so far."""
        return [Path(path) for path in self.ask("listing files", "users_files").values]

    def answer(self, function: RFunction, calls: Sequence[Arguments]) -> Iterator[Outcome]:
        """Yield the outcome of each call, in order."""
        self.choose(function)
        for start in range(0, len(calls), _CALLS_PER_BATCH):
            batch, done = list(calls[start : start + _CALLS_PER_BATCH]), 0
            self.ask(f"running {function}", "keep_calls", batch)
            while done < len(batch):
                outcomes = read_outcomes(self.ask(f"running {function}", "answer_calls", done))
                done += len(outcomes)
                yield from outcomes


def read_outcomes(answer: RValue) -> list[Outcome]:
    """Read what `for_python` in calls.R wrote."""
    parts = fields(answer)
    numbers, others = parts["numbers"].values, iter(parts["values"].values)
    ends = parts["sizes"].values.cumsum().astype(int).tolist()
    bare = (RValue("double", numbers[start:end]) for start, end in zip([0, *ends], ends, strict=False))
    warned: dict[float, dict[str, None]] = {}
    for place, warning in zip(parts["warned_at"].values.tolist(), parts["warned"].values, strict=True):
        warned.setdefault(place, {})[warning] = None
    calls = zip(
        parts["bare"].values.tolist(), parts["errors"].values, parts["random"].values.tolist(), strict=True
    )
    return [
        Outcome(next(bare if is_bare else others), error, tuple(warned.get(place, ())), random=bool(random))
        for place, (is_bare, error, random) in enumerate(calls, start=1)
    ]
