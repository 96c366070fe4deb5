"""`rparity identify`: which metric and conventions a Python function follows, judged as a black box."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from errmetrics.r.convention import TEXTBOOK
from errmetrics.r.model import Model
from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import make_cases
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.prediction import predict
from rparity.catalogue.reference import ACTUAL_FIRST, Options, Reference
from rparity.core import notation
from rparity.core.case import R_ONLY_TAGS, Case
from rparity.core.comparison import agree
from rparity.core.result import Cause
from rparity.diagnosis.diagnosis import Diagnosis
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.predictors import modelled
from rparity.oracles.answers import Recorded
from rparity.ports.binding import Binding, Signature
from rparity.ports.port import Port
from rparity.reports.document import Block, Facts, Heading, Inline, Items, Mono, Paragraph, Table
from rparity_fixtures import Fixture, Outcome, suite

_SCREENING = ("two-points", "three-points", "four-points", "decimals", "skewed", "poor-fit")
_CLOSEST_SHOWN = 4


class _Fit(NamedTuple):
    """How well a reference, with the causes found, accounts for a function's outcomes."""

    reference: Reference
    differing: list[Case]
    unexplained: list[Case]
    causes: list[Cause]

    @property
    def explains_ordinary_input(self) -> bool:
        return not any("clean" in case.tags for case in self.unexplained)


def _fit(
    reference: Reference, cases: Sequence[Case], expected: Sequence[Outcome], got: Sequence[Outcome]
) -> _Fit:
    observations = list(map(Observation, cases, expected, got))
    diagnosis = Diagnosis(observations, modelled(reference), names=("It", "the textbook"))
    found = {
        seen.case: diagnosis.causes_of(seen) for seen in observations if not agree(seen.expected, seen.got)
    }
    unexplained = [case for case, ids in found.items() if not diagnosis.causes[ids[0]].acceptable]
    return _Fit(
        reference,
        list(found),
        unexplained,
        [cause for cause in diagnosis.causes.values() if cause.acceptable],
    )


def _textbook_fits(cases: Sequence[Case], got: Mapping[str, Outcome]) -> Iterator[_Fit]:
    def fit(reference: Reference, some: Sequence[Case]) -> _Fit:
        return _fit(
            reference, some, [predict(reference, case) for case in some], [got[case.id] for case in some]
        )

    formulas = {item.metric: item.model.formula for item in REFERENCES.values() if item.suite == "pairs"}
    textbooks = [
        Reference(metric, metric, Model(formula, TEXTBOOK), ACTUAL_FIRST)
        for metric, formula in formulas.items()
    ]
    few = [case for case in cases if case.id in _SCREENING]
    if len({got[case.id].values for case in few}) < len(few) - 1:
        return  # Nearly constant answers fit any metric, once it is rounded coarsely enough.
    for textbook in textbooks:
        if (
            fit(textbook, few).explains_ordinary_input
            and (full := fit(textbook, cases)).explains_ordinary_input
        ):
            yield full


def _implementations(metric: str, fixtures: Sequence[Fixture], got: Sequence[Outcome]) -> list[Block]:
    compared: list[tuple[int, Reference, Options, list[Case], list[Outcome]]] = []
    for reference in (item for item in REFERENCES.values() if item.metric == metric):
        for options in ({}, *reference.variants):
            cases = make_cases(fixtures, reference.parameters, options)
            theirs = Recorded().answer(reference, cases).outcomes
            agreeing = sum(map(agree, theirs, got))
            compared.append((agreeing, reference, options, cases, theirs))
    compared.sort(key=lambda entry: -entry[0])

    def name(reference: Reference, options: Options) -> str:
        return reference.name + "".join(
            f" with {key}={notation.option_text(value)}" for key, value in options.items()
        )

    equal = [
        name(reference, options) for agreeing, reference, options, *_ in compared if agreeing == len(got)
    ]
    rows: list[list[Inline]] = []
    for agreeing, reference, options, cases, theirs in compared[len(equal) :][:_CLOSEST_SHOWN]:
        fit = _fit(reference, cases, theirs, got)
        apart = [cause.id for cause in fit.causes] + ["unexplained"] * bool(fit.unexplained)
        rows.append([Mono(name(reference, options)), f"{agreeing} of {len(got)}", ", ".join(apart)])
    blocks: list[Block] = [
        Heading(f"Equals, on all {len(got)} inputs"),
        Items(equal or ["no known implementation"]),
    ]
    return blocks + [
        Heading("Comes closest to"),
        Table(["Implementation", "Agrees on", "Set apart by"], rows),
    ] * bool(rows)


def identify(
    port_name: str,
    call: str | None = None,
    options: Mapping[str, Any] | None = None,
    timeout: float | None = None,
) -> tuple[list[Block], bool]:
    """Return the findings, and whether any metric fits."""
    fixtures = [fixture for fixture in suite("pairs") if R_ONLY_TAGS.isdisjoint(fixture.tags)]
    cases = make_cases(fixtures, ACTUAL_FIRST, {})
    with Port(port_name, Path(), timeout) as port:
        binding = Binding(port.name, port.parameters, Signature([*ACTUAL_FIRST], ACTUAL_FIRST), call, options)
        got = {
            case.id: outcome
            for case, outcome in zip(cases, port.answer([binding.call(case) for case in cases]), strict=True)
        }
    made = ("Call", Mono(binding.describe(cases[0], ACTUAL_FIRST)))
    fits = sorted(
        _textbook_fits(cases, got),
        key=lambda fit: (len(fit.unexplained), len(fit.causes), len(fit.differing)),
    )
    if not fits:
        case = next(case for case in cases if case.id == "four-points")
        example: Inline = [Mono(notation.inputs(case.arguments)), f" gives {notation.outcome(got[case.id])}"]
        return [
            Heading(f"{port.name} follows no metric that rparity knows", 1),
            Facts([made, ("Example", example)]),
        ], False
    best, metric = fits[0], METRICS[fits[0].reference.metric]
    conventions = [
        f"{cause.id}: {cause.sentence.partition('; ')[0].rstrip('.')}."
        + f" (Or {' or '.join(cause.ties)}: a tie.)" * bool(cause.ties)
        for cause in best.causes
    ]
    blocks: list[Block] = [
        Heading(f"{port.name} is {best.reference.metric} ({metric.title})", 1),
        Facts([made, ("Formula", metric.formula)]),
        Heading("Where it departs from the textbook"),
        Items(conventions or ["nowhere that these inputs show"]),
    ]
    if best.unexplained:
        blocks.append(
            Paragraph(f"Unexplained: its answers on {', '.join(case.id for case in best.unexplained)}.")
        )
    return blocks + _implementations(best.reference.metric, fixtures, list(got.values())), True
