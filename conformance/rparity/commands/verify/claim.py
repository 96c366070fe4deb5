"""What a pair claims: its options, the user's own cases, and which other cases are within it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from rparity.catalogue.reference import Options
from rparity.commands.verify.settings import Pair
from rparity.core.case import R_ONLY_TAGS, Case
from rparity.core.machine import tags_set_aside
from rparity.core.notation import plain_name
from rparity.core.traits import TAGS
from rparity.inputs.captured import Captured, has_captures, read_captured
from rparity.inputs.own import DataFile, as_cases, from_data, scripts_results
from rparity.inputs.privacy import is_private
from rparity.oracles.oracle import Oracle
from rparity.oracles.project import captured_folder, name_in_project, parse_function, path_in_project, slug
from rparity.oracles.saved import Key
from rparity.ports.binding import Binding
from rparity.ports.forms import FORMS
from rparity_fixtures import Outcome, RValue, read_fixtures
from rparity_fixtures.errors import CouldNotCheck, suggestion

OWN_TAGS = ("data", "captured", "cases")
_COLUMN_SUITES = ("pairs", "vectors", "scores", "labels", "ratings", "kappas")


def key_of(pair: Pair, folder: Path, root: Path) -> Key:
    """Return what names the recording of a pair whose reference is not built in."""

    def digest(*settings: object) -> str:
        return (
            hashlib.sha256(msgspec.json.encode(settings, order="sorted")).hexdigest()[:12]
            if any(settings)
            else ""
        )

    def relative(name: str) -> str:
        return path_in_project((folder / name).resolve(), root)

    file, _, function = pair.port.rpartition(":")
    options = {plain_name(name): value for name, value in (pair.options | pair.r_options).items()}
    columns = (pair.actual, pair.predicted, pair.by, pair.columns, pair.sheet, pair.decimal)
    return Key(
        name_in_project(parse_function(pair.against, folder), root),
        f"{relative(file)}:{function}" if file.endswith(".py") else pair.port,
        digest(options, pair.r_call),
        digest(pair.data and relative(pair.data), *columns, list(map(relative, pair.cases))),
        digest(sorted(pair.only), sorted(pair.skip), pair.call, sorted(pair.port_options)),
    )


def own_names(options: Options, oracle: Oracle) -> Options:
    """Return options under the reference's own spelling, or refuse one that it does not have."""
    signature = oracle.signature
    known = {plain_name(name): name for name in signature.names if name not in signature.data}
    for name in options:
        if plain_name(name) not in known and "..." not in signature.names:
            has = f"It has: {', '.join(known.values())}." if known else "It has none; use --port-option."
            raise CouldNotCheck(
                f"{oracle.name} has no option {name!r}.{suggestion(name, known.values())} {has}"
            )
    return {known.get(plain_name(name), name): value for name, value in options.items()}


def found_path(root: Path, reference: str, private: bool) -> Path:
    """Return the file for the fixtures that fuzzing found."""
    return (captured_folder(root) if private else root / "parity") / "fixtures" / slug(reference)


@dataclass(frozen=True)
class CaseFile:
    name: str  # What the ids of its cases begin with.
    tag: str
    path: Path
    content: Captured


def read_case_files(pair: Pair, reference: str, folder: Path, root: Path) -> list[CaseFile]:
    files = [CaseFile(name, "cases", folder / name, read_captured(folder / name)) for name in pair.cases]
    if has_captures(captured := captured_folder(root) / slug(reference)):
        files.append(CaseFile("captured", "captured", captured, read_captured(captured)))
    return files


def private_files(pair: Pair, folder: Path, root: Path) -> dict[str, bool]:
    """Return each file that the settings take cases from, and whether git would leave it out."""
    paths = [folder / name for name in (pair.data, *pair.cases) if name]
    return {path_in_project(path.resolve(), root): is_private(path, root) for path in paths}


@dataclass
class OwnCases:
    cases: list[Case] = field(default_factory=list)
    found: list[Case] = field(default_factory=list)
    scripts_results: list[tuple[str, Outcome]] = field(default_factory=list)  # By the hash of the input.
    dropped: list[str] = field(default_factory=list)  # The captured calls that could not be kept.
    other_captures: list[str] = field(default_factory=list)  # Of a function with the same name elsewhere.
    notes: list[str] = field(default_factory=list)


def _not_shared(captured: list[Case], others: Sequence[Case], skip: Sequence[str]) -> list[Case]:
    """Leave out the captured calls that already run from a file of cases, so that each counts once."""
    shared = {case.hash for case in others if "cases" in case.tags and set(skip).isdisjoint(case.tags)}
    return [case for case in captured if case.hash not in shared]


def gather_own(
    pair: Pair,
    files: Sequence[CaseFile],
    privacy: dict[str, bool],
    oracle: Oracle,
    binding: Binding,
    folder: Path,
    root: Path,
) -> OwnCases:
    own, name, signature = OwnCases(), oracle.name, oracle.signature
    options = own_names(pair.options | pair.r_options, oracle)

    def is_kept_from_git(path: Path) -> bool:
        return privacy.get(path_in_project(path.resolve(), root), False)

    if pair.data:
        if oracle.reference and oracle.reference.suite not in _COLUMN_SUITES:
            raise CouldNotCheck(f"{name} does not take columns of numbers. Bring cases with --cases.")
        columns = {
            role: column
            for role, column in (("actual", pair.actual), ("predicted", pair.predicted))
            if column
        }
        data = DataFile(
            pair.data, folder / pair.data, columns | pair.columns, pair.by, pair.sheet, pair.decimal
        )
        numbers_only = oracle.is_version_1 or bool(oracle.reference and oracle.reference.suite != "labels")
        fixtures, own.notes = from_data(
            data, name, signature, options, numbers_only, lambda name: bool(binding.counterpart(name))
        )
        own.cases += as_cases(fixtures, name, signature, options, "data", "own", is_kept_from_git(data.path))
    for file in files:
        fixtures = [fixture._replace(id=f"{file.name}/{fixture.id}") for fixture in file.content.fixtures]
        private = file.tag == "captured" or is_kept_from_git(file.path)
        cases = as_cases(fixtures, name, signature, options, file.tag, "own", private)
        own.cases += _not_shared(cases, own.cases, pair.skip) if file.tag == "captured" else cases
        own.scripts_results += scripts_results(file.content, signature)
        if file.tag not in pair.skip:
            own.dropped += file.content.dropped
    for private in (False, True):
        if (path := found_path(root, name, private)).exists():
            own.found += as_cases(read_fixtures(path), name, signature, options, "", "found", private)
    namesakes = captured_folder(root).glob(f"*--{slug(name.rpartition(':')[2])}")
    own.other_captures = sorted(path.name for path in namesakes if path.name != slug(name))
    return own


class Scope:
    """Decides which cases a verdict is about."""

    def __init__(
        self,
        only: Sequence[str],
        skip: Sequence[str],
        options: Options,
        binding: Binding,
        own: Sequence[Case],
    ) -> None:
        known = {*TAGS, *OWN_TAGS, "fuzz", *FORMS, *(tag for case in own for tag in case.tags)}
        for tag in (*only, *skip):
            if tag not in known:
                raise CouldNotCheck(
                    f"There is no tag {tag!r}.{suggestion(tag, known)} The tags are: {', '.join(TAGS)}."
                )
        self._only, self.skipped = set(only), {*skip, *(f"from-{tag}" for tag in skip)}
        self._pinned = {name: RValue.of_option(value) for name, value in options.items()}
        self._binding, self._set_aside = binding, tags_set_aside()
        self._own_values = {
            (name, value if value.scalar else None) for case in own for name, value in case.arguments.items()
        }

    def _may_have(self, case: Case, name: str, value: RValue) -> bool:
        if case.source == "derived" and (name, value if value.scalar else None) in self._own_values:
            return True
        if name in self._pinned:
            return value == self._pinned[name]
        return (
            name in case.data or self._binding.must_take(name) or self._binding.counterpart(name) is not None
        )

    def is_in_claim(self, case: Case) -> bool:
        """Made-up calls keep to the options that are pinned, and to the parameters that the port has."""
        if not case.is_made_up:
            return True
        return self._pinned.keys() <= case.arguments.keys() and all(
            self._may_have(case, *item) for item in case.arguments.items()
        )

    def has_wanted_tags(self, case: Case) -> bool:
        tags = set(case.tags)
        if tags & self.skipped or (case.source != "own" and tags & self._set_aside):
            return False
        return case.source == "own" or (
            bool(tags & self._only or not self._only) and tags & R_ONLY_TAGS <= self._only
        )

    def is_wanted(self, case: Case) -> bool:
        return self.has_wanted_tags(case) and self.is_in_claim(case)
