"""Gather the answers, recorded or live, and hold Python and every claim against them."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from errmetrics.r import arithmetic
from rparity.answers import Live, Recorded
from rparity.cases import recorded_cases
from rparity.catalogue import OPTIONAL, select
from rparity.catalogue.examples import Example
from rparity.catalogue.reference import Reference
from rparity.check import expectations
from rparity.check.expectations import Answered
from rparity.progress import tracked
from rparity.reports.report import Cause, Result
from rparity.witnesses import Witness, find_witnesses
from rparity_fixtures import CouldNotCheck
from rparity_reference.recording import SHIPPED

if TYPE_CHECKING:
    from rparity.check.fuzzing import Tally


@dataclass
class Evidence:
    answered: dict[str, Answered] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    witnesses: list[Witness] = field(default_factory=list)
    examples: list[tuple[Example, list[Result]]] = field(default_factory=list)
    drift_causes: dict[str, Cause] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fuzzing: "Tally | None" = None

    def add(self, answered: Answered) -> None:
        reference, cases, outcomes = answered.reference, answered.cases, answered.answers.outcomes
        self.answered[reference.name] = answered
        self.results += expectations.parity(reference, cases, outcomes)
        self.results += expectations.textbook(answered)
        for difference, witness in find_witnesses(reference, cases, outcomes).items():
            if witness:
                self.witnesses.append(witness)
            else:
                self.problems.append(f"{reference.name} declares {difference.id}, but no case shows it.")

    def note(self, text: str) -> None:
        self.notes += [text] * (text not in self.notes)


def _ask_live(recorded: Answered, live: Live, evidence: Evidence) -> Answered:
    """Return the live answers, having noted how they differ from the recorded ones."""
    from rparity.drift import moved

    reference, cases = recorded.reference, recorded.cases
    answers = live.answer(reference, cases)
    then, now = recorded.answers.header.packages, answers.header.packages
    names = ("Live R", "the recording")
    evidence.results += moved(
        reference,
        cases,
        recorded.answers.outcomes,
        answers.outcomes,
        names,
        evidence.drift_causes,
        f"{reference.name}/recording/",
    )
    for package, version in now.items():
        if reference.package and then.get(package) != version:
            evidence.note(
                f"{package} {version} is installed, and the recordings are from {then.get(package)}."
            )
    return Answered(reference, cases, answers, live=True)


def _is_left_out(reference: Reference, names: Sequence[str], live: Live) -> bool:
    return not names and (bool(reference.pinned) or reference.label in OPTIONAL) and not live.has(reference)


def gather(
    names: Sequence[str] = (),
    live: bool = False,
    library: Path | None = None,
    fuzz: int = 0,
    seed: int = 0,
    timeout: float | None = None,
    recordings: Path = SHIPPED,
) -> Evidence:
    """Check the packages or references named, or all of them."""
    if not live and (fuzz or library):
        raise CouldNotCheck(f"--{'fuzz' if fuzz else 'r-library'} needs R: add --live.")
    references, evidence = select(names), Evidence()
    with ExitStack() as stack:
        source = None
        if live:
            from rparity.check import fuzzing
            from rparity.record import held_by
            from rparity_reference.session import RSession

            source = Live(stack.enter_context(RSession(library, timeout)))
            evidence.fuzzing = fuzzing.Tally() if fuzz else None
            if library:
                held_by(library, references)
        for reference in tracked(references, "Checking"):
            cases = recorded_cases(reference)
            answered = Answered(reference, cases, Recorded(recordings).answer(reference, cases))
            if source and not _is_left_out(reference, names, source):
                answered = _ask_live(answered, source, evidence)
                if evidence.fuzzing:
                    fuzzing.fuzz(reference, source, fuzz, seed, evidence.fuzzing)
            elif source and reference.pinned:
                evidence.note(
                    f"{reference.label} is recorded only: it is not installed. --r-library can name it."
                )
            elif source:
                evidence.note(f"{reference.label} is not installed, and was not checked.")
                continue
            evidence.add(answered)
    evidence.examples = expectations.examples(evidence.answered)
    evidence.results += [result for _, results in evidence.examples for result in results]
    evidence.results += evidence.fuzzing.witnesses if evidence.fuzzing else []
    if np.finfo(arithmetic.Extended).nmant != 63:
        _set_aside_last_bits(evidence)
    return evidence


def _set_aside_last_bits(evidence: Evidence) -> None:
    """The recordings come from x86-64. Where long double is another type, R's own answers to these differ."""
    tags = {"last-bit", "overflow"}
    evidence.results = [result for result in evidence.results if tags.isdisjoint(result.case.tags)]
    evidence.problems = [
        problem
        for problem in evidence.problems
        if not any(id_ in problem for id_ in ("-taken-first", "plain-sums"))
    ]
    evidence.note(
        "This machine lacks x86's 80-bit long double, so cases tagged last-bit or overflow were not checked."
    )
