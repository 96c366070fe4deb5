"""Live R: one child process, started on first use and reused."""

import importlib.util
import math
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from rparity_fixtures import Arguments, CouldNotCheck, Outcome, RValue
from rparity_reference.child import Child, ChildEnded, ChildHung
from rparity_reference.installation import (
    WITHOUT_R,
    find_r_home,
    installed_version,
    r_environment,
    start_up_file,
)
from rparity_reference.packing import fields, pack, unpack
from rparity_reference.recording import Header

DEFAULT_TIMEOUT = 60.0
_START_UP_SECONDS = 30.0
_CALLS_PER_BATCH = 2000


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


class RSession:
    """R without the user's workspace, locale or home profile. It may be silent for `timeout` seconds."""

    def __init__(
        self,
        library: Path | None = None,
        timeout: float | None = None,
        folder: Path = Path(),
        quiet: bool = True,
        project: Path | None = None,
    ) -> None:
        """`library` is searched first for packages, and scripts run in `folder`.

        With `project`, the root of a user's project, R starts with that project's .Renviron and .Rprofile.
        """
        if library is not None and not library.is_dir():
            raise CouldNotCheck(f"The R library {library} is not a folder.")
        self.library, self.timeout, self._quiet = library, timeout, quiet
        self.folder, self.project = folder.resolve(), project and project.resolve()
        self._child: Child | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._runtime: tuple[str, str] | None = None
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
        self._child = self._scratch = self._runtime = self._chosen = None

    def forget(self) -> None:
        """Make the next function start as if in a new R, even if it is the same function."""
        if self._chosen:
            self.close()

    def _start_up_file(self, name: str) -> Path | None:
        return start_up_file(name, self.folder, self.project) if self.project else None

    def start(self) -> Child:
        """Let R start in the background, and return at once. The first question waits for it."""
        if self._child:
            return self._child
        if importlib.util.find_spec("rpy2") is None:
            raise CouldNotCheck(f"Live R needs rpy2: pip install 'rparity[r]', {WITHOUT_R}.")
        self._home = find_r_home()
        self._scratch = tempfile.TemporaryDirectory(prefix="rparity-", ignore_cleanup_errors=True)
        environment = r_environment(self._home, self._scratch.name, self._start_up_file(".Renviron"))
        self._child = Child("rparity_reference.worker", environment, self._scratch.name, self._quiet)
        return self._child

    def runtime(self) -> tuple[str, str]:
        """Wait until R has started, and return its version and platform."""
        if self._runtime:
            return self._runtime
        child = self.start()
        try:
            self._runtime = self._greet(child)
            if profile := self._start_up_file(".Rprofile"):
                self.ask(f"running {profile}", "run_profile", profile.as_posix(), seconds=self._patience)
            if self.library:
                self.ask("setting its library", "use_library", str(self.library.resolve()))
        except BaseException:
            self.close()
            raise
        return self._runtime

    def _greet(self, child: Child) -> tuple[str, str]:
        version = installed_version(self._home / "library", "base")
        doing = f"starting from {self._home}"
        if not (unfit := self._receive(child, doing, self._patience)):
            running, platform = self._exchange(child, doing, ["runtime"], self._patience).values
            if running == f"R {version}":
                return running, platform
            unfit = (
                f"rpy2 runs {running} in its place. Point R_HOME at that R, or reinstall rpy2 for this one"
            )
        raise CouldNotCheck(f"R {version or '?'} in {self._home} cannot be used: {unfit}, {WITHOUT_R}.")

    @property
    def _patience(self) -> float:
        """The seconds allowed for starting R or loading packages, which a short `timeout` does not cut."""
        return max(self.timeout or DEFAULT_TIMEOUT, _START_UP_SECONDS)

    def ask(self, doing: str, function: str, *arguments: object, seconds: float | None = None) -> RValue:
        """Call a function of the files in R/ on arguments that `pack` takes. `doing` words a failure."""
        self.runtime()
        seconds = seconds or self.timeout or DEFAULT_TIMEOUT
        return self._exchange(self.start(), doing, [function, *arguments], seconds)

    def _exchange(self, child: Child, doing: str, request: list[object], seconds: float) -> RValue:
        child.send(pack(request))
        answer = fields(unpack(self._receive(child, doing, seconds)))
        if "error" in answer:
            raise CouldNotCheck(f"R failed while {doing}: {answer['error'].values[0].strip()}")
        return answer["value"]

    def _receive(self, child: Child, doing: str, seconds: float) -> Any:
        try:
            return child.receive(None if seconds == math.inf else seconds)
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

    def version(self, package: str) -> str | None:
        """Return the version of the loaded namespace, or None if the package is not installed."""
        found = self.ask(f"loading {package}", "installed_version", package, seconds=self._patience)
        return next(iter(found.values), None)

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
            request = ["choose_in_script", str(self.folder), str(function.script.resolve()), function.name]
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
