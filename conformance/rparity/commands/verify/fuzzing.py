"""`verify --fuzz`: look for mismatches that the known causes do not predict, and keep them as fixtures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from rparity.commands.verify.claim import Scope, found_path
from rparity.commands.verify.trial import Trial, is_refusal
from rparity.core.case import Case
from rparity.core.notation import counted
from rparity.core.progress import tracked
from rparity.core.traits import kinds_of, oddities
from rparity.diagnosis.hypothesis import Observation
from rparity.inputs.fuzzing import find_failures
from rparity.oracles.project import path_in_project, private_folder
from rparity_fixtures import CouldNotCheck, Fixture, read_fixtures, write_fixtures

_MOST_KEPT = 20
_BATCH = 1000


class Fuzzed(NamedTuple):
    observations: list[Observation]
    kept: list[Case]  # The shrunk ones that are new fixtures.
    summary: str


def _tagged(case: Case) -> Case:
    return replace(case, tags=("fuzz", *sorted(kinds_of(case) | (oddities(case) or {"clean"}))))


def _batches(trial: Trial, scope: Scope, count: int, seed: int) -> Iterator[list[Case]]:
    """Take from each source in turn. The first, which is like the shipped fixtures, has every other turn."""
    if not (sources := trial.oracle.fuzz_sources(seed)):
        raise CouldNotCheck(f"rparity cannot generate inputs for the parameters of {trial.oracle.name}.")
    first, *others = sources
    turns, data = (
        cycle([source for other in others for source in (first, other)] or [first]),
        trial.oracle.signature.data,
    )
    for start in tracked(range(0, count, _BATCH), "Fuzzing"):
        batch = []
        for number, source in zip(range(start, min(start + _BATCH, count)), turns, strict=False):
            if candidate := next(source.candidates, None):
                own = tuple(name for name in data if name in candidate.arguments)
                case = _tagged(
                    Case(
                        f"fuzz-{number}",
                        candidate.arguments,
                        own,
                        source=source.source,
                        private=source.private,
                    )
                )
                if scope.is_wanted(case):
                    batch.append(replace(case, source="fuzz"))
        yield batch


def _keep(cases: Sequence[Case], options: Sequence[str], path: Path) -> list[Case]:
    """Add cases to a fixture file, without the pinned options, and return those that it did not have."""
    fixtures = {fixture.id: fixture for fixture in (read_fixtures(path) if path.exists() else ())}
    new = [case for case in {case.id: case for case in cases}.values() if case.id not in fixtures]
    for case in new:
        inputs = {name: value for name, value in case.arguments.items() if name not in options}
        fixtures[case.id] = Fixture(case.id, inputs, case.tags, "Found by fuzzing")
    if new:
        write_fixtures(path, fixtures.values())
    return new


def fuzz(
    trial: Trial,
    scope: Scope,
    known: Sequence[Observation],
    options: Sequence[str],
    count: int,
    seed: int,
    root: Path,
) -> Fuzzed:
    if not count:
        return Fuzzed([], [], "")
    diagnosis = trial.diagnose(known)
    met = {
        cause
        for seen in known
        for cause in trial.judge(seen, diagnosis, {}).causes
        if diagnosis.causes[cause].acceptable
    }
    failures: dict[Case, Observation] = {}

    def is_new(seen: Observation) -> bool:
        if seen.agrees or is_refusal(seen):
            return False
        if seen.expected.error is not None and seen.case.arguments.keys() - {*seen.case.data, *options}:
            return False  # R refuses a made-up option.
        return not met.issuperset(diagnosis.causes_of(seen))

    def fails(cases: Sequence[Case]) -> list[bool]:
        answered = trial.oracle.answerable(cases)
        failures.update((seen.case, seen) for seen in trial.observe(answered) if is_new(seen))
        return [case in failures for case in cases]

    def still_fails(cases: Sequence[Case]) -> list[bool]:
        tagged = list(map(_tagged, cases))
        new = {seen.case for seen in trial.observe(trial.oracle.answerable(tagged)) if is_new(seen)}
        return [case in new and scope.has_wanted_tags(case) for case in tagged]

    def kind(case: Case) -> object:
        return case.tags, failures[case].got.error is None, failures[case].expected.error is None

    tried, failing, shrunk = find_failures(
        _batches(trial, scope, count, seed), fails, still_fails, kind, _MOST_KEPT
    )
    if not tried:
        raise CouldNotCheck("No generated input is left after --only and --skip.")
    kept, places = [], []
    for private in (False, True):
        found = [
            replace(_tagged(case), id=f"found-{case.hash[:8]}", source="found")
            for case in shrunk
            if case.private == private
        ]
        if found:
            if private:
                private_folder(root)
            kept += _keep(found, options, path := found_path(root, trial.oracle.name, private))
            places.append(path_in_project(path, root))
    scope_text = counted(tried, "input") + (f" (of {count:,} before narrowing)" if tried < count else "")
    outcome = (
        f"{counted(len(kept), 'new fixture')} kept in {' and '.join(places)}" if failing else "nothing new"
    )
    observations = [*trial.observe(kept), *(failures[case] for case in failing)]
    return Fuzzed(observations, kept, f"{scope_text} from seed {seed}; {outcome}")
