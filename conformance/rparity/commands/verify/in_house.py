"""Any other R function: live, with a recording saved under parity/, or replayed from that."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from rparity.catalogue import REFERENCES
from rparity.commands.verify.target import CAPTURED, Target, captured_folder, private_folder, slug
from rparity.core.case import Case
from rparity.core.progress import tracked
from rparity.diagnosis.predictors import Predictor, Probed, probes
from rparity.oracles.sources import current_header, why_stale
from rparity.ports.binding import Signature, parse_call, role_of
from rparity_fixtures import Outcome
from rparity_fixtures.errors import CouldNotCheck, suggestion
from rparity_reference.recording import Entry, Header, Recording
from rparity_reference.session import RFunction, RSession

_ROLES = ("actual", "predicted")
_PROBED_UP_TO = 1000  # Of the user's own cases, the smallest this many get probes recorded.
_AGAIN = "Record it again: run the same command with --live."


def parse_function(against: str, folder: Path) -> RFunction:
    package, separator, name = against.partition("::")
    if separator and package and name:
        return RFunction(name, package)
    file, _, name = against.rpartition(":")
    if not (file.lower().endswith(".r") and name):
        raise CouldNotCheck(f"Name the reference as package::function or file.R:function, not {against!r}.")
    if not (folder / file).is_file():
        raise CouldNotCheck(f"There is no R file {folder / file}.")
    return RFunction(name, script=folder / file)


def name_in_project(function: RFunction, root: Path) -> str:
    return (
        f"{os.path.relpath(function.script.resolve(), root)}:{function.name}"
        if function.script
        else str(function)
    )


def _roles(header: Header, r_call: str | None, options: Sequence[str]) -> tuple[dict[str, str], bool]:
    """Return the parameters that take the data, and whether their names or the user said which is which."""
    if r_call:
        places = parse_call(r_call, {role: role for role in _ROLES})
        names = [name for name in header.parameters if name != "..."]
        return {
            place
            if isinstance(place, str)
            else names[place]
            if place < len(names)
            else f"..{place + 1}": role
            for role, place in places.items()
        }, True
    free = [name for name in header.required if name not in options]
    free = [name for name in free if name != "..."] or ["..1"] * len(free)
    named = {
        role: name for name in reversed(header.parameters) if (role := role_of(name)) and name not in options
    }
    others = iter(name for name in free if name not in named.values())
    chosen = {named.get(role) or next(others, None): role for role in _ROLES}
    roles = {name: role for name, role in chosen.items() if name}
    if len(roles) == 1:
        roles = dict.fromkeys(roles, "actual")
    return roles, bool(named)


class InHouse(Target):
    def __init__(
        self,
        function: RFunction,
        root: Path,
        session: RSession | None,
        r_call: str | None,
        options: Sequence[str],
    ) -> None:
        self._function, self._root, self._session = function, root, session
        self.name = name_in_project(function, root)
        self._path = root / "parity" / slug(self.name)
        self._private_path = captured_folder(root) / "answers" / slug(self.name)
        self._known: dict[str, Outcome] = {}
        self._header = session.header(function) if session else self._replay()
        self._predictor = Probed(self._look_up)
        spelt = [
            name for name in self._header.parameters if name.replace(".", "_") in options or name in options
        ]
        self.parameters, named = _roles(self._header, r_call, spelt)
        self.signature = Signature(
            [*self._header.parameters] or [*self.parameters], self.parameters if named else {}
        )
        unfilled = [name for name in self._header.required if name not in {*self.parameters, *spelt, "..."}]
        self.suite = (
            None if unfilled or not self.parameters else ("vectors", "pairs")[len(self.parameters) - 1]
        )

    def _replay(self) -> Header:
        paths = [path for path in (self._path, self._private_path) if path.exists()]
        if not paths:
            close = "" if self._function.script else suggestion(self.name, REFERENCES)
            raise CouldNotCheck(
                f"{self.name} is not built in, and there is no recording of it at {self._path}.{close} "
                "To record it, run the same command with --live."
            )
        try:
            recordings = {path: Recording.read(path) for path in paths}
        except CouldNotCheck as error:
            raise CouldNotCheck(f"{error} {_AGAIN}") from None
        header = recordings[paths[0]].header
        if header.call != self.name:
            raise CouldNotCheck(f"{paths[0]} is a recording of {header.call}, not of {self.name}. {_AGAIN}")
        if reason := why_stale(header, self._root):
            raise CouldNotCheck(f"{paths[0]} is stale: {reason} since it was recorded. {_AGAIN}")
        for recording in recordings.values():
            if self._is_same_code(recording.header, header):
                self._known |= recording.by_input()
        return header

    def _is_same_code(self, earlier: Header, now: Header) -> bool:
        """Other calls may have used other packages and files, so only what is known is compared."""
        return (
            (earlier.call, earlier.runtime, earlier.parameters) == (now.call, now.runtime, now.parameters)
            and all(now.packages.get(name, version) == version for name, version in earlier.packages.items())
            and not why_stale(earlier, self._root)
        )

    @property
    def takes_new_input(self) -> bool:
        return self._session is not None

    def answer(self, cases: Sequence[Case]) -> list[Outcome]:
        new = list({case.hash: case for case in cases if case.hash not in self._known}.values())
        if new and not self._session:
            raise CouldNotCheck(
                f"{self._private_path if CAPTURED in new[0].tags else self._path} is stale: the input of "
                f"{new[0].id!r} is new or has changed. {_AGAIN}"
            )
        if self._session:
            outcomes = self._session.answer(self._function, [case.arguments for case in new])
            self._known |= zip(
                (case.hash for case in new), tracked(outcomes, "Asking R", len(new)), strict=True
            )
        return [self._known[case.hash] for case in cases]

    def _look_up(self, case: Case) -> Outcome | None:
        return self.answer([case])[0] if self._session else self._known.get(case.hash)

    def predictor(self, case: Case) -> Predictor:
        return self._predictor

    def finish(self, cases: Sequence[Case]) -> None:
        if not self._session:
            return
        plain = [case for case in cases if not case.form]
        probed = sorted(plain, key=lambda case: case.size)[:_PROBED_UP_TO]
        recorded = [*cases, *(probe for case in probed for probe in probes(case))]
        self.answer(recorded)
        self._header = current_header(self._session, self._function, self._root)
        if private := [case for case in recorded if CAPTURED in case.tags]:
            private_folder(self._root)
            self._save(self._private_path, private)
        self._save(self._path, [case for case in recorded if CAPTURED not in case.tags])

    def _save(self, path: Path, cases: Sequence[Case]) -> None:
        """Write the answers, beside those that other pairs recorded from the same code."""
        entries = {case.id: Entry(case.hash, self._known[case.hash]) for case in cases}
        try:
            earlier = Recording.read(path)
        except CouldNotCheck:
            earlier = Recording(self._header, {})
        header = self._header
        if self._is_same_code(earlier.header, header):
            kept = {
                id_: Entry(old.input, self._known.get(old.input, old.outcome))
                for id_, old in earlier.entries.items()
            }
            entries = kept | entries
            packages, sources = (
                earlier.header.packages | header.packages,
                earlier.header.sources | header.sources,
            )
            header = msgspec.structs.replace(header, packages=packages, sources=sources)
        if entries:
            Recording(header, entries).write(path)
        else:
            path.unlink(missing_ok=True)

    def provenance(self) -> str:
        path = os.path.relpath(self._path if self._path.exists() else self._private_path, self._root)
        return f"{self._header.versions()}, {'live; saved' if self._session else 'recorded'} in {path}"
