"""Live R: one child process, started on first use and reused."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from rparity_fixtures import Arguments, CouldNotCheck, Outcome, RValue
from rparity_reference.installation import start_up_file
from rparity_reference.packing import fields
from rparity_reference.process import RProcess
from rparity_reference.recording import Header
from rparity_reference.scripts.loading import Script, Seen, way_to_accept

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


class InstalledPackage(NamedTuple):
    version: str
    library: Path
    is_direct: bool  # The user's code names it, as against another package.


class RSession:
    """R without the user's workspace, locale or home profile. It may be silent for `timeout` seconds.

    Each function of a user's starts as in a new R. `script` and `seen` say what the chosen one has used.
    """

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
        self.script: Script | None = None
        self.accepted: Collection[str] = ()  # The ids that the next function's pair accepts.
        self.seen: Seen = defaultdict(set)
        self._process: RProcess | None = None
        self._runtime: tuple[str, str] | None = None
        self._seen_in_profile: dict[str, set[str]] = {}
        self._function: RFunction | None = None  # It outlasts a crash of R, and so does what it has used.
        self._parameters: dict[str, RValue] | None = None  # Of that function, while R has it loaded.
        self._is_clean = True  # No code of the user's has run, but the profile.
        self._resets_for: Path | None = None  # The script whose functions can follow without a new R.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = self._runtime = self._parameters = self._resets_for = None
        self._is_clean = True

    def forget(self) -> None:
        """Make the next function start afresh, even if it is the same function."""
        self._function = self._parameters = self.script = None
        if not self._is_clean and not self._resets_for:
            self.close()

    def start_up_file(self, name: str) -> Path | None:
        return start_up_file(name, self.folder, self.project) if self.project else None

    def start(self) -> RProcess:
        """Let R start in the background, and return at once. The first question waits for it."""
        self._process = self._process or RProcess(self.start_up_file(".Renviron"), self._quiet)
        return self._process

    def runtime(self) -> tuple[str, str]:
        """Wait until R has started, and return its version and platform."""
        if self._runtime:
            return self._runtime
        try:
            self._runtime = self.start().wait_for_start(self._patience)
            if profile := self.start_up_file(".Rprofile"):
                doing = f"running {profile}"
                answer = self._exchange(doing, ["run_profile", profile.as_posix()], self._patience)
                _value(doing, answer)
                self._seen_in_profile = _news(answer)
            if self.library:
                self.ask("setting its library", "use_library", str(self.library.resolve()))
        except BaseException:
            self.close()
            raise
        return self._runtime

    @property
    def time_limit(self) -> float:
        return self.timeout or DEFAULT_TIMEOUT

    @property
    def _patience(self) -> float:
        """The seconds allowed for starting R or loading code, which a short `timeout` does not cut."""
        return max(self.time_limit, _START_UP_SECONDS)

    def _ask_patiently(self, doing: str, function: str, *arguments: object) -> RValue:
        return _value(doing, self._exchange(doing, [function, *arguments], self._patience))

    def _exchange(self, doing: str, request: list[object], seconds: float) -> dict[str, RValue]:
        self.runtime()
        process = self.start()
        try:
            answer = process.exchange(doing, request, seconds)
        finally:
            if process.is_closed:
                self.close()
        for kind, words in _news(answer).items():
            self.seen[kind] |= words
        return answer

    def ask(self, doing: str, function: str, *arguments: object, seconds: float | None = None) -> RValue:
        """Call a function of the files in R/ on arguments that `pack` takes. `doing` words a failure.

        If the chosen function uses a global that was not loaded, that is loaded and R is asked again.
        """
        request, seconds = [function, *arguments], seconds or self.time_limit
        answer = self._exchange(doing, request, seconds)
        while self.script and self.script.has_missed_a_name():
            self._load(self.script)
            answer = self._exchange(doing, request, seconds)
        if deeds := self.seen.get("refused"):
            raise CouldNotCheck(
                f"Calling {self._function} would {min(deeds)}. Checking changes nothing, so it stopped. "
                "Move that step out of the function, or write to a tempfile() with base R."
                + way_to_accept(self.seen)
            )
        return _value(doing, answer)

    def version(self, package: str) -> str | None:
        """Return the version of the loaded namespace, or None if the package is not installed."""
        return next(
            iter(self._ask_patiently(f"loading {package}", "installed_version", package).values), None
        )

    def choose(self, function: RFunction) -> dict[str, RValue]:
        """Make `function` the one that R calls, and return its parameters."""
        if function != self._function:
            self._begin(function)
        if self._parameters is None:
            self._parameters = (
                self._choose_in_script(self.script) if self.script else self._choose_other(function)
            )
        return self._parameters

    def _begin(self, function: RFunction) -> None:
        if not (function.script and function.script.resolve() == self._resets_for):
            self._resets_for = None
        self.forget()
        self.start()
        self.seen = defaultdict(set, {kind: set(words) for kind, words in self._seen_in_profile.items()})
        if function.script:
            profile = self.start_up_file(".Rprofile")
            self.script = Script(function.script, function.name, self.folder, profile, self.seen)
        self._function = function

    def _choose_in_script(self, script: Script) -> dict[str, RValue]:
        parameters, left_over = self._load(script)
        if left_over and not self._would_load(left_over):
            self.close()
            parameters, _ = self._load(script)
        return parameters

    def _load(self, script: Script) -> tuple[dict[str, RValue], list[str]]:
        """Return the function's parameters, and the packages that earlier functions have left loaded."""
        ask = partial(self._ask_patiently, f"loading {self._function}")
        self.runtime()
        self._is_clean, self._resets_for, self._parameters = False, None, None
        ask("allow", sorted(self.accepted))
        left_over = script.load(ask)
        self._parameters = fields(ask("choose_global", script.needs.name))
        profile_has_state = self._seen_in_profile.keys() & {"shared", "stateful"}
        if not profile_has_state and not script.needs.effects.leaves_a_trace(script.needs.uses):
            self._resets_for = (self.folder / script.needs.script).resolve()
        return self._parameters, left_over

    def _would_load(self, packages: Sequence[str]) -> bool:
        """A loaded package's methods apply to all code, so one that only an earlier function uses must go."""
        others = sorted(set(packages) - self.packages().keys())
        return len(self.ask("listing packages", "standard_packages", others)) == len(others)

    def _choose_other(self, function: RFunction) -> dict[str, RValue]:
        if function.code:
            return fields(self.ask(f"loading {function}", "choose_code", function.code))
        if self.project:
            self._is_clean = False
            doing = f"loading {function}"
            self.ask(doing, "allow", sorted(self.accepted))
            self.ask(doing, "watch_package", function.package, function.name, self.folder.as_posix())
        if not self.version(function.package):
            raise CouldNotCheck(
                f"The R package {function.package} is not installed. In R, run "
                f'install.packages("{function.package}"), '
                "or name its library with --r-library."
            )
        return fields(self.ask(f"loading {function}", "choose_export", function.package, function.name))

    def packages(self) -> dict[str, InstalledPackage]:
        """Return the packages that the chosen function uses, with those that they import."""
        named = (
            self.script.packages() if self.script else {self._function.package} if self._function else set()
        )
        spelt = named | self.script.needs.uses.strings if self.script else named
        found = self.ask(
            "listing packages", "describe_packages", sorted((named | self.seen["packages"]) - {""})
        )
        packages = {}
        for member in found.values:
            name, version, library, attached = member.values
            packages[name] = InstalledPackage(version, Path(library), bool(attached) or name in spelt)
        return dict(sorted(packages.items()))

    def header(self, function: RFunction) -> Header:
        """Describe `function`. For a script, that names the packages used so far."""
        chosen = self.choose(function)
        if function.script:
            versions = {
                name: package.version for name, package in self.packages().items() if package.is_direct
            }
        elif function.package in ("", "base", "stats"):
            versions = {}
        else:
            versions = {function.package: self.version(function.package) or ""}
        return Header(
            str(function), *self.runtime(), versions, chosen["parameters"].values, chosen["required"].values
        )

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


def _news(answer: dict[str, RValue]) -> dict[str, set[str]]:
    news = fields(answer["news"]) if "news" in answer else {}
    return {kind: set(words.values) for kind, words in news.items()}


def _value(doing: str, answer: dict[str, RValue]) -> RValue:
    if "error" in answer:
        raise CouldNotCheck(f"R failed while {doing}: {answer['error'].values[0].strip()}")
    return answer["value"]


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
