"""Gather the answers, recorded or live, and hold Python and every claim against them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rparity.catalogue import select
from rparity.catalogue.cases import recorded_cases
from rparity.catalogue.examples import Example
from rparity.catalogue.witnesses import Witness, find_witnesses
from rparity.commands.check import expectations
from rparity.commands.check.expectations import Answered
from rparity.commands.check.fuzzing import Tally, fuzz
from rparity.core.machine import SET_ASIDE_NOTE, tags_set_aside
from rparity.core.progress import tracked
from rparity.core.result import Cause, Result
from rparity.oracles.answers import Live, Recorded, held_by
from rparity.oracles.mode import RECORDED, Mode
from rparity_reference.recording import SHIPPED


@dataclass
class Evidence:
    answered: dict[str, Answered] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    witnesses: list[Witness] = field(default_factory=list)
    examples: list[tuple[Example, list[Result]]] = field(default_factory=list)
    drift_causes: dict[str, Cause] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fuzzing: Tally | None = None
    set_aside: frozenset[str] = frozenset()  # The tags of cases that this machine cannot check.

    def add(self, answered: Answered) -> None:
        reference, cases, outcomes = answered.reference, answered.cases, answered.answers.outcomes
        self.answered[reference.name] = answered
        if not reference.has_model:
            return
        self.results += expectations.parity(reference, cases, outcomes)
        self.results += expectations.textbook(answered)
        for difference, witness in find_witnesses(reference, cases, outcomes).items():
            if witness:
                self.witnesses.append(witness)
            elif not any(case.id == difference.witness and self.set_aside & {*case.tags} for case in cases):
                self.problems.append(f"{reference.name} declares {difference.id}, but no case shows it.")

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def _ask_live(recorded: Answered, live: Live, evidence: Evidence) -> Answered:
    """Return the live answers, having noted how they differ from the recorded ones."""
    from rparity.commands.diff import moved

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


def gather(
    names: Sequence[str] = (), mode: Mode = RECORDED, timeout: float | None = None, recordings: Path = SHIPPED
) -> Evidence:
    """Check the packages or references named, or all of them."""
    references, evidence = select(names), Evidence()
    evidence.set_aside = tags_set_aside()
    if evidence.set_aside:
        evidence.note(SET_ASIDE_NOTE)
    with mode.session(timeout) as session:
        live = session and Live(session)
        if mode.r_library:
            held_by(mode.r_library, references)
        for reference in tracked(references, "Checking"):
            cases = recorded_cases(reference)
            answered = Answered(reference, cases, Recorded(recordings).answer(reference, cases))
            if live and (names or not live.can_do_without(reference)):
                answered = _ask_live(answered, live, evidence)
            elif live and reference.pinned:
                evidence.note(
                    f"{reference.label} is recorded only: it is not installed. --r-library can name it."
                )
            elif live:
                evidence.note(f"{reference.label} is not installed, and was not checked.")
                continue
            evidence.add(answered)
        if live and mode.fuzz:
            asked = [
                answered.reference
                for answered in evidence.answered.values()
                if answered.live and answered.reference.has_model
            ]
            evidence.fuzzing = fuzz(asked, live, mode.fuzz, mode.seed)
            evidence.results += evidence.fuzzing.witnesses
    evidence.examples = expectations.examples(evidence.answered)
    evidence.results += [result for _, results in evidence.examples for result in results]
    evidence.results = [item for item in evidence.results if evidence.set_aside.isdisjoint(item.case.tags)]
    return evidence
