"""One verification: settings, cases, two outcomes each, results, causes, report."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rparity.catalogue import REFERENCES
from rparity.commands.verify import guards
from rparity.commands.verify.claim import key_of
from rparity.commands.verify.evidence import Grounds, find_gaps, weigh
from rparity.commands.verify.fingerprints import Checked
from rparity.commands.verify.fuzzing import fuzz
from rparity.commands.verify.plan import Place, Plan, form_cases, make_plan
from rparity.commands.verify.settings import Pair, configured_pairs
from rparity.commands.verify.sign_off import name_of_pair, sign_off
from rparity.commands.verify.trial import Trial
from rparity.core.case import Case
from rparity.core.progress import tracked
from rparity.core.result import Result
from rparity.core.to_python import Container, fits_container
from rparity.core.traits import traits
from rparity.diagnosis.diagnosis import Diagnosis
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.output import finite
from rparity.inputs.shrink import shrink
from rparity.oracles import saved
from rparity.oracles.mode import Mode, Sessions
from rparity.oracles.project import path_in_project, project_root
from rparity.ports.hosts import Hosts
from rparity.ports.port import Port
from rparity.reports.causes import SMALL_WITNESS, Finding, findings
from rparity.reports.report import Report
from rparity_fixtures import CouldNotCheck


def _with_small_witness(finding: Finding, trial: Trial, diagnosis: Diagnosis) -> Finding:
    witness = finding.witness
    if (
        witness.case.size <= SMALL_WITNESS
        or witness.got.fault
        or witness.case.form
        or finding.cause.largest_gap is not None  # A smaller input might have a larger gap.
        or not trial.oracle.takes_new_input
    ):
        return finding

    def same_causes(cases: Sequence[Case]) -> list[bool]:
        same = {
            seen.case
            for seen in trial.observe(trial.oracle.answerable(cases))
            if bool(finite(seen.expected)) == bool(finite(witness.expected))
            and ("empty" in traits(seen.case)) <= ("empty" in traits(witness.case))
            and (seen.expected.error is None) == (witness.expected.error is None)
            and trial.judge(seen, diagnosis, {}).causes == witness.causes
        }
        return [case in same for case in cases]

    start = replace(witness.case, tags=tuple(tag for tag in witness.case.tags if tag != "long"))
    if (small := shrink(start, same_causes)) is start:
        return finding
    [seen] = trial.observe([small])
    return finding._replace(witness=trial.judge(seen, diagnosis, {})._replace(id=f"shrunk from {witness.id}"))


def _require_the_users_r(plan: Plan, observations: Sequence[Observation]) -> None:
    oracle = plan.oracle
    guards.require_scripts_results(observations, oracle.name, plan.own.scripts_results)
    for option in plan.options:
        if option not in oracle.signature.names and oracle.takes_new_input:
            guards.require_effect(observations, oracle, option)


def _grounds(plan: Plan, results: Sequence[Result], offered: Sequence[Case]) -> Grounds:
    oracle, signature = plan.oracle, plan.oracle.signature
    free = (name for name in signature.names if name not in signature.roles and name not in plan.options)
    return Grounds(
        oracle.name,
        signature,
        results,
        [case for case in offered if plan.scope.is_in_claim(case)],
        oracle.answer,
        [name for name in free if plan.binding.counterpart(name)],
        plan.options,
        plan.offer.study,
        plan.own.dropped,
        oracle.is_version_1,
    )


def _needs_private_cases(plan: Plan, grounds: Grounds, accepted: Sequence[str]) -> bool:
    """Tell whether a checkout without the private files would fail to check the pair."""
    public = [result for result in grounds.results if not result.case.private]
    if plan.has_private_file or not public:
        return True
    if len(public) == len(grounds.results):
        return False
    ids = {case.id for case in grounds.offered if not case.private}
    branches = [saved.only_cases(branch, ids) for branch in grounds.study.branches]
    offered = [case for case in grounds.offered if not case.private]
    alone = replace(
        grounds, results=public, offered=offered, study=replace(grounds.study, branches=branches), dropped=()
    )
    known = {gap.id for gap in find_gaps(grounds)}
    return any(gap.id not in (*accepted, *known) for gap in find_gaps(alone))


def _cases_in(container: Container, plan: Plan) -> list[Case]:
    """Return the cases that a port can be given in this container. None of the user's own may be left out."""
    fitting = []
    for case in plan.cases:
        if fits_container(case.arguments, container):
            fitting.append(case)
        elif case.source == "own":
            raise CouldNotCheck(
                f"The port takes a factor's labels only as numbers, and those of {case.id} are text. Make it "
                "take a pandas Categorical."
            )
    return fitting


def _verify(pair: Pair, place: Place, port: Port, mode: Mode, sessions: Sessions, checked: Checked) -> Report:
    # From the settings to cases.
    plan = make_plan(pair, place, port, mode, sessions)
    oracle, trial = plan.oracle, Trial(port, plan.binding, plan.oracle)
    container = trial.choose_container(plan.cases, pair.container)
    cases, all_forms = _cases_in(container, plan), form_cases(plan.offer.cases, container)
    forms = [case for case in all_forms if plan.scope.is_wanted(case)]
    if not cases and not forms:
        raise CouldNotCheck(f"No case is left that a port can be given as {container}.")

    # Two outcomes for each.
    observations = trial.observe(cases)
    if forms:
        port.prepare_forms()
    _require_the_users_r(plan, observations or trial.observe(forms))
    fuzzed = fuzz(trial, plan.scope, observations, list(plan.options), mode.fuzz, mode.seed, place.root)
    observations += fuzzed.observations

    # Results, with the causes of each mismatch.
    diagnosis = trial.diagnose(observations, pair.accept)
    results = [trial.judge(seen, diagnosis, pair.accept) for seen in tracked(observations, "Comparing")]
    results += [trial.judge(seen, diagnosis, pair.accept) for seen in trial.observe(forms)]

    # What they are worth as evidence, which a recording keeps.
    offered = [case for case in plan.offer.cases if fits_container(case.arguments, container)]
    grounds = _grounds(plan, results, [*offered, *all_forms])
    not_run = [f"{path_in_project(Path(file), place.root)}:{line}" for file, line in port.lines_not_run()]
    untested = [f"the calls captured in {name}" for name in plan.own.other_captures]
    if len(cases) < len(plan.cases):
        untested.append("factors whose labels are not numbers")
    evidence = weigh(grounds, not_run, untested)
    if grounds.compared or "no-value-compared" in pair.accept:
        oracle.save(fuzzed.kept)

    # The report.
    is_recording_own = mode.live and not oracle.reference
    return sign_off(
        pair,
        plan,
        results,
        [_with_small_witness(item, trial, diagnosis) for item in findings(results, diagnosis.causes)],
        evidence,
        parameters=port.parameters,
        container=container,
        fuzzing=fuzzed.summary,
        needs_private_cases=is_recording_own and _needs_private_cases(plan, grounds, list(pair.accept)),
        identify=checked.identify,
    )


def _keys(pairs: Sequence[Pair], folder: Path, root: Path) -> Iterator[saved.Key]:
    for pair in pairs:
        if pair.against not in REFERENCES:
            try:
                yield key_of(pair, folder, root)
            except CouldNotCheck:  # Its own report says what is wrong with it.
                continue


def run_pairs(
    pairs: Sequence[Pair],
    folder: Path,
    mode: Mode,
    function: Callable[..., Any] | None = None,
    hosts: Hosts | None = None,
    report_file: Path | None = None,
) -> list[Report]:
    """Verify pairs whose paths start from `folder`. `function`, if given, is the port itself."""
    root, reports, recorded = project_root(folder), [], []
    configured = list(_keys(configured_pairs(root), root, root)) if mode.live else []
    began = time.time()
    with Sessions(mode) as sessions:
        for pair in pairs:
            keys = list(_keys([pair], folder, root))
            place, started = Place(folder, root, any(key in configured for key in keys)), time.time()
            try:
                with Port(function or pair.port, folder, pair.timeout, hosts) as port:
                    checked = Checked.of(pair, place, function, began, report_file)
                    report = _verify(pair, place, port, mode, sessions, checked)
                recorded += keys
            except CouldNotCheck as error:
                report = Report.could_not_check(str(pair), error)
            reports.append(replace(report, pair=name_of_pair(pair), seconds=time.time() - started))
    if mode.live and recorded:
        saved.tidy(root, recorded, configured)
    return reports
