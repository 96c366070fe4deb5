"""Every expectation of the suite, as results with stable ids."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rparity.catalogue.cases import make_cases
from rparity.catalogue.examples import EXAMPLES, Example, Figure
from rparity.catalogue.prediction import python_answers
from rparity.catalogue.recipes import execute, textbook_call
from rparity.catalogue.reference import Reference
from rparity.catalogue.witnesses import reproduces
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.result import Result
from rparity.oracles.answers import Answers
from rparity_fixtures import Fixture, Outcome


class Answered(NamedTuple):
    reference: Reference
    cases: Sequence[Case]
    answers: Answers
    live: bool = False

    def by_id(self) -> dict[str, tuple[Case, Outcome]]:
        return {
            case.id: (case, outcome) for case, outcome in zip(self.cases, self.answers.outcomes, strict=True)
        }


def _result(id_: str, group: str, case: Case, expected: Outcome, got: Outcome, agrees: bool) -> Result:
    return Result(id_, group, case, expected, got, "match" if agrees else "mismatch")


def parity(reference: Reference, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> Iterator[Result]:
    """Python, under the reference's declared differences, gives its answer on every case."""
    for case, answer, ours in zip(cases, outcomes, python_answers(reference, cases), strict=True):
        yield _result(
            f"{reference.name}/{case.id}",
            "parity",
            case,
            answer,
            ours,
            reproduces(reference, answer, ours),
        )


def textbook(answered: Answered) -> Iterator[Result]:
    """The textbook call that is said to match a reference does so on ordinary input."""
    reference = answered.reference
    if call := textbook_call(reference.metric, reference.model.convention):
        clean = [
            (case, answer)
            for case, answer in answered.by_id().values()
            if "clean" in case.tags and not case.has_options
        ]
        for (case, answer), ours in zip(
            clean, execute(call, reference, [case for case, _ in clean]), strict=True
        ):
            agrees = agree(answer, ours)
            yield _result(f"{reference.name}/textbook/{case.id}", "textbook", case, answer, ours, agrees)


def figure_result(example: Example, figure: Figure, answered: Answered) -> Result:
    """The stated figure is R's answer. That it is Python's too is among the `parity` results."""
    [named] = make_cases([Fixture(figure.on, {})], {}, figure.options)
    case, answer = answered.by_id()[named.id]
    stated = figure.stated()
    if figure.starts and answer.error is None:
        answer = Outcome.of(answer.value.values[: len(stated.values)])
    agrees = agree(answer, stated)
    return _result(f"{example.id}/{figure.of}/{case.id}", "example", case, stated, answer, agrees)


def examples(answered: Mapping[str, Answered]) -> list[tuple[Example, list[Result]]]:
    """Return each worked example with the results of those figures whose reference answered."""
    worked = [
        (
            example,
            [
                figure_result(example, figure, answered[figure.of])
                for figure in example.figures
                if figure.of in answered
            ],
        )
        for example in EXAMPLES
    ]
    return [(example, results) for example, results in worked if results]
