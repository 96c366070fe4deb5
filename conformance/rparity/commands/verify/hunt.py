"""`verify --fuzz`: look for mismatches that the known causes do not predict, and keep them as fixtures."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rparity.commands.verify.plan import Plan
from rparity.commands.verify.trial import Trial
from rparity.core.case import Case
from rparity.core.notation import counted
from rparity.core.progress import tracked
from rparity.core.traits import tags_of
from rparity.diagnosis.hypothesis import Observation
from rparity.inputs.generated import Generator
from rparity.inputs.shrink import shrink
from rparity.oracles.mode import Mode
from rparity_fixtures import CouldNotCheck, Fixture, read_fixtures, write_fixtures

_MOST_KEPT = 20
_BATCH = 1000


def hunt(
    trial: Trial, plan: Plan, known: Sequence[Observation], mode: Mode, path: Path
) -> tuple[list[Observation], str]:
    """Return the new mismatches and a line about the hunt. Shrunk ones join the fixtures at `path`."""
    if not (suite := trial.target.suite):
        raise CouldNotCheck(f"rparity cannot generate inputs for the parameters of {trial.target.name}.")
    diagnosis = trial.diagnose(known)
    met = {
        cause
        for seen in known
        for cause in trial.judge(seen, diagnosis, {}).causes
        if diagnosis.causes[cause].acceptable
    }

    def tagged(case: Case) -> Case:
        return replace(case, tags=("fuzz", *tags_of(case)))

    def is_new(seen: Observation) -> bool:
        return (
            plan.is_wanted(seen.case)
            and not trial.agrees(seen)
            and not met.issuperset(diagnosis.causes_of(seen))
        )

    generator, found, tried = Generator(str(mode.seed), r_only=False), list[Observation](), 0
    for start in tracked(range(0, mode.fuzz, _BATCH), "Fuzzing"):
        cases = map(tagged, plan.cases_of(generator.fixtures(suite, min(_BATCH, mode.fuzz - start))))
        wanted = list(filter(plan.is_wanted, cases))
        tried += len(wanted)
        found += filter(is_new, trial.observe(wanted))
    if not tried:
        raise CouldNotCheck("No generated input is left after --only and --skip.")
    smallest: dict[object, Case] = {}  # One of each kind: shrinking the rest would end in the same places.
    for seen in sorted(found, key=lambda seen: seen.case.size):
        smallest.setdefault((seen.case.tags, seen.got.error is None, seen.expected.error is None), seen.case)
    shrunk = [
        tagged(shrink(case, lambda cases: list(map(is_new, trial.observe(list(map(tagged, cases)))))))
        for case in list(smallest.values())[:_MOST_KEPT]
    ]
    fixtures = {fixture.id: fixture for fixture in (read_fixtures(path) if path.exists() else ())}
    had = set(fixtures)
    for case in shrunk:
        inputs = {
            role: case.arguments[name]
            for name, role in trial.target.parameters.items()
            if name in case.arguments
        }
        fixtures.setdefault(
            id_ := f"found-{case.hash[:8]}", Fixture(id_, inputs, case.tags, "Found by fuzzing")
        )
    added = [fixture for id_, fixture in fixtures.items() if id_ not in had]
    if added:
        write_fixtures(path, fixtures.values())
    scope = counted(tried, "input") + f" (of {mode.fuzz:,} before narrowing)" * (tried < mode.fuzz)
    yield_ = (
        f"{counted(len(added), 'new fixture')} kept in {os.path.relpath(path)}" if found else "nothing new"
    )
    return [*trial.observe(plan.cases_of(added)), *found], f"{scope} from seed {mode.seed}; {yield_}"
