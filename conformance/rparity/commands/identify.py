"""`rparity identify`: which metric and conventions a Python function follows, judged as a black box."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from errmetrics.r.convention import TEXTBOOK
from errmetrics.r.model import Model
from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import make_cases
from rparity.catalogue.choices import all_differences
from rparity.catalogue.definitions import DEFINITIONS, Definition
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.prediction import convention_for, predict
from rparity.catalogue.reference import ACTUAL_FIRST, Options, Reference
from rparity.commands.atlas.glossary import about_names, formula_facts
from rparity.commands.resemblance import FURTHEST, LONG_INPUTS, distance
from rparity.core import notation
from rparity.core.case import R_ONLY_TAGS, Case
from rparity.core.comparison import agree
from rparity.core.result import Cause
from rparity.diagnosis.diagnosis import Diagnosis
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.predictors import Modelled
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
    reference: Reference,
    cases: Sequence[Case],
    expected: Sequence[Outcome],
    got: Sequence[Outcome],
    known: Sequence[Cause] | None = None,
) -> _Fit:
    """With its departures from the textbook `known`, only those and the reference's own are searched."""
    observations = list(map(Observation, cases, expected, got))
    predictor = Modelled(reference, convention_for(reference, cases[0]))
    if known is not None:
        ids = {id_ for cause in known for id_ in (cause.id, *cause.ties)}
        departures = [*all_differences(reference), *(item for item in predictor.changes if item.id in ids)]
        # Broadcasting shows differently in each library's formula, so lengths are always searched.
        fields = {"lengths", *(choice.field for choice in departures)}
        predictor.changes = [item for item in predictor.changes if item.field in fields]
    diagnosis = Diagnosis(observations, lambda _: predictor, names=("It", "the textbook"))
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


def textbooks() -> list[Reference]:
    formulas = {
        item.metric: item.model.formula
        for item in REFERENCES.values()
        if item.suite == "pairs" and item.has_model
    }
    return [
        Reference(metric, metric, Model(formula, TEXTBOOK), ACTUAL_FIRST)
        for metric, formula in formulas.items()
    ]


def _best_fit(got: Mapping[Case, Outcome]) -> _Fit | None:
    """Diagnose the function against the metrics that it resembles, the nearest first."""

    def fit(textbook: Reference, cases: Sequence[Case]) -> _Fit:
        expected = [predict(textbook, case) for case in cases]
        return _fit(textbook, cases, expected, [got[case] for case in cases])

    few = [case for case in got if case.id in _SCREENING]
    if len({got[case].values for case in few}) < len(few) - 1:
        return None  # Nearly constant answers fit any metric, once it is rounded coarsely enough.
    on_long_inputs = {case: answer for case, answer in got.items() if case.id in LONG_INPUTS}
    distances = {textbook: round(distance(textbook, on_long_inputs), 5) for textbook in textbooks()}
    fits, furthest = [], FURTHEST
    for textbook in sorted(distances, key=distances.__getitem__):
        if distances[textbook] > furthest:
            break
        if (
            fit(textbook, few).explains_ordinary_input
            and (full := fit(textbook, [*got])).explains_ordinary_input
        ):
            fits.append(full)
            furthest = distances[textbook]  # Only a metric that is as near can do better.
    return min(
        fits, key=lambda fit: (len(fit.unexplained), len(fit.causes), len(fit.differing)), default=None
    )


def _definitions(got: Mapping[Case, Outcome]) -> list[Definition]:
    """Return the known definitions that give its answer on every ordinary input where they have a value."""

    def fits(definition: Definition) -> bool:
        pairs = [
            (Outcome.of([definition.function(*(vector.values for vector in case.vectors))]), answer)
            for case, answer in got.items()
            if "clean" in case.tags
        ]
        verdicts = [agree(value, answer) for value, answer in pairs if value.has_value]
        return len(verdicts) >= len(LONG_INPUTS) and all(verdicts)

    return [definition for definition in DEFINITIONS if fits(definition)]


def _departure(cause: Cause) -> str:
    tie = f" (Or {' or '.join(cause.ties)}: a tie.)" if cause.ties else ""
    return f"{cause.id}: {cause.sentence}{tie}"


def _implementations(best: _Fit, fixtures: Sequence[Fixture], got: Sequence[Outcome]) -> list[Block]:
    compared: list[tuple[int, Reference, Options, list[Case], list[Outcome]]] = []
    for reference in (item for item in REFERENCES.values() if item.metric == best.reference.metric):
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

    equal = [entry for entry in compared if entry[0] == len(got)]
    closest = compared[len(equal) :][:_CLOSEST_SHOWN]
    rows: list[list[Inline]] = []
    for agreeing, reference, options, cases, theirs in closest:
        fit = _fit(reference, cases, theirs, got, None if best.unexplained else best.causes)
        apart = [cause.id for cause in fit.causes]
        if fit.unexplained:
            apart.append("unexplained")
        rows.append([Mono(name(reference, options)), f"{agreeing} of {len(got)}", ", ".join(apart)])
    blocks: list[Block] = [
        Heading(f"Equals, on all {len(got)} inputs"),
        Items(
            [name(reference, options) for _, reference, options, *_ in equal] or ["no known implementation"]
        ),
    ]
    if rows:
        blocks += [Heading("Comes closest to"), Table(["Implementation", "Agrees on", "Set apart by"], rows)]
    return [*blocks, *about_names(reference for _, reference, *_ in (*equal, *closest))]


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
        got = dict(zip(cases, port.answer([binding.call(case) for case in cases]), strict=True))
    made = ("Call", Mono(binding.describe(cases[0], ACTUAL_FIRST)))
    best = _best_fit(got)
    if not best and (definitions := _definitions(got)):  # Such as MASE with a season that it does not name.
        return [
            Heading(f"{port.name} computes {definitions[0].phrase}", 1),
            Facts([made, *formula_facts(definitions[0].metric)]),
            Paragraph("This holds on ordinary input. Its edge cases were not examined."),
        ], True
    if not best:
        case = next(case for case in cases if case.id == "four-points")
        example: Inline = [Mono(notation.inputs(case.arguments)), f" gives {notation.outcome(got[case])}"]
        return [
            Heading(f"{port.name} follows no metric that rparity knows", 1),
            Facts([made, ("Example", example)]),
        ], False
    metric = METRICS[best.reference.metric]
    blocks: list[Block] = [
        Heading(f"{port.name} is {best.reference.metric} ({metric.title})", 1),
        Facts([made, *formula_facts(best.reference.metric)]),
        Heading("Where it departs from the textbook"),
        Items([*map(_departure, best.causes)] or ["nowhere that these inputs show"]),
    ]
    if best.unexplained:
        blocks.append(
            Paragraph(f"Unexplained: its answers on {', '.join(case.id for case in best.unexplained)}.")
        )
    return blocks + _implementations(best, fixtures, list(got.values())), True
