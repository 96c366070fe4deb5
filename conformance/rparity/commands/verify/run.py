"""One verification, from settings to report."""

import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from rparity.catalogue import REFERENCES
from rparity.commands.verify.built_in import BuiltIn
from rparity.commands.verify.guards import require_evidence
from rparity.commands.verify.plan import Plan, kept_path
from rparity.commands.verify.settings import Pair, project_root
from rparity.commands.verify.sign_off import sign_off
from rparity.commands.verify.target import Target
from rparity.commands.verify.trial import Trial
from rparity.core.case import Case
from rparity.core.notation import option_text, outcome
from rparity.core.progress import tracked
from rparity.diagnosis.diagnosis import Diagnosis
from rparity.diagnosis.output import finite
from rparity.inputs.shrink import shrink
from rparity.oracles.answers import held_by
from rparity.oracles.mode import Mode
from rparity.ports.binding import Binding
from rparity.ports.port import Port
from rparity.reports.causes import SMALL_WITNESS, Finding, findings
from rparity.reports.report import Report
from rparity_fixtures import CouldNotCheck


@contextmanager
def open_target(pair: Pair, folder: Path, mode: Mode) -> Iterator[Target]:
    with mode.session(pair.timeout, folder) as session:
        if reference := REFERENCES.get(pair.against):
            if pair.r_call:
                raise CouldNotCheck(f"The call of {pair.against} is known. Use --call to arrange the port's.")
            if mode.r_library:
                held_by(mode.r_library, [reference])
            yield BuiltIn(reference, session)
        else:
            from rparity.commands.verify.in_house import InHouse, parse_function

            options = list(pair.options | pair.r_options)
            yield InHouse(
                parse_function(pair.against, folder), project_root(folder), session, pair.r_call, options
            )


def _with_small_witness(finding: Finding, trial: Trial, diagnosis: Diagnosis) -> Finding:
    witness = finding.witness
    if (
        witness.case.size <= SMALL_WITNESS
        or witness.got.fault
        or witness.case.form
        or not trial.target.takes_new_input
    ):
        return finding

    def same_causes(cases: Sequence[Case]) -> list[bool]:
        return [
            bool(finite(seen.expected)) == bool(finite(witness.expected))
            and trial.judge(seen, diagnosis, {}).causes == witness.causes
            for seen in trial.observe(cases)
        ]

    if (small := shrink(witness.case, same_causes)) is witness.case:
        return finding
    [seen] = trial.observe([small])
    return finding._replace(witness=trial.judge(seen, diagnosis, {})._replace(id=f"shrunk from {witness.id}"))


def _calls(binding: Binding, target: Target, plan: Plan) -> str:
    """Write the call that each side gets on the first case."""
    first = plan.cases[0]
    given = {name: target.parameters.get(name, name) for name in first.arguments}
    given |= {name: option_text(value) for name, value in plan.options.items()}
    theirs = ", ".join(value if name.startswith("..") else f"{name}={value}" for name, value in given.items())
    return f"{binding.describe(first, given)} against {target.name.rpartition(':')[2]}({theirs})"


def _python_versions() -> str:
    return f"Python {platform.python_version()}, NumPy {np.__version__}, rparity {version('rparity')}"


def run(pair: Pair, folder: Path, mode: Mode, function: Callable[..., Any] | None = None) -> Report:
    """Verify `pair`, whose paths start from `folder`. `function`, if given, is the port itself."""
    root = project_root(folder)
    with Port(function or pair.port, folder, pair.timeout) as port, open_target(pair, folder, mode) as target:
        plan = Plan(pair, target, folder, root)
        withheld = list(target.own_names(pair.r_options))
        binding = Binding(
            port.name, port.parameters, target.signature, pair.call, pair.port_options, withheld
        )
        trial = Trial(port, binding, target)
        forms = [case for case in plan.cases if case.form]
        observations = trial.observe([case for case in plan.cases if not case.form])
        if forms:
            port.prepare_forms()
        require_evidence(observations or trial.observe(forms), target, plan)
        facts = {}
        if mode.fuzz:
            from rparity.commands.verify.hunt import hunt

            new, facts["Fuzzing"] = hunt(trial, plan, observations, mode, kept_path(root, target))
            observations += new
        target.finish([*(seen.case for seen in observations if not seen.case.id.startswith("fuzz-")), *forms])
        diagnosis = trial.diagnose(observations)
        results = [trial.judge(seen, diagnosis, pair.accept) for seen in tracked(observations, "Comparing")]
        results += [trial.judge(seen, diagnosis, pair.accept) for seen in trial.observe(forms)]
        if all(result.status == "refused" for result in results):
            raise CouldNotCheck(f"The port refused every case that was left: {outcome(results[0].got)}")
        found = [_with_small_witness(item, trial, diagnosis) for item in findings(results, diagnosis.causes)]
        facts = {
            "Call": _calls(binding, target, plan),
            "Reference": f"{target.name}: {target.provenance()}",
            "Port": f"{port.name}: {_python_versions()}",
            **facts,
        }
        return sign_off(pair, results, found, facts, plan.not_tested(), target.runtime)


def run_or_explain(pair: Pair, folder: Path, mode: Mode) -> Report:
    try:
        return run(pair, folder, mode)
    except CouldNotCheck as error:
        return Report.could_not_check(str(pair), error)
