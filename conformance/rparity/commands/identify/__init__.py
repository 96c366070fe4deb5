"""`rparity identify`: which metric and conventions a Python function follows, judged as a black box."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import make_cases
from rparity.catalogue.definitions import DEFINITIONS
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.reference import ACTUAL_FIRST
from rparity.commands.atlas.glossary import formula_facts
from rparity.commands.identify.fits import best_fit
from rparity.commands.identify.implementations import implementations, likeness
from rparity.commands.identify.resemblance import LONG_INPUTS
from rparity.core import notation
from rparity.core.case import R_ONLY_TAGS, Case
from rparity.core.comparison import agree
from rparity.core.result import Cause
from rparity.core.roles import Signature
from rparity.ports.binding import Binding
from rparity.ports.port import Port
from rparity.reports.document import Block, Fact, Facts, Heading, Items, Mono, Paragraph
from rparity_fixtures import Fixture, Outcome, suite

_CLASSIFIER_SUITES = ("scores", "labels", "ratings")


class _Answers(NamedTuple):
    """What the function gave on a suite's fixtures."""

    fixtures: Sequence[Fixture]
    got: Mapping[Case, Outcome]


class _Finding(NamedTuple):
    metric: str
    definition: str
    blocks: list[Block]


def _ask(port: Port, binding: Binding, name: str) -> _Answers:
    fixtures = [fixture for fixture in suite(name) if R_ONLY_TAGS.isdisjoint(fixture.tags)]
    cases = make_cases(fixtures, ACTUAL_FIRST, {})
    return _Answers(fixtures, dict(zip(cases, port.answer([*map(binding.call, cases)]), strict=True)))


def _definition(metric: str, got: Mapping[Case, Outcome]) -> str:
    """Name the first definition that gives these answers, ordinary ones and wherever else it has a value."""
    for definition in (item for item in DEFINITIONS if item.metric == metric):
        ours = {case: Outcome.of([definition.function(*(v.values for v in case.vectors))]) for case in got}
        telling = [
            case for case in got if "clean" in case.tags or (ours[case].has_value and got[case].has_value)
        ]
        if all(agree(ours[case], got[case]) for case in telling):
            return definition.phrase
    return ""


def _departure(cause: Cause) -> str:
    tie = f" (Or {' or '.join(cause.ties)}: a tie.)" if cause.ties else ""
    return f"{cause.id}: {cause.sentence}{tie}"


def _as_error_metric(answers: _Answers) -> _Finding | None:
    fixtures, got = answers
    if not (best := best_fit(got)):
        return None
    textbook, departures = best
    metric = textbook.reference.metric
    blocks: list[Block] = [
        Heading("Where it departs from the textbook"),
        Items([*map(_departure, departures.causes)] or ["nowhere that these inputs show"]),
    ]
    if unexplained := ", ".join(case.id for case in departures.unexplained):
        blocks.append(Paragraph(f"Unexplained: its answers on {unexplained}."))
    known = list(implementations(metric, fixtures, [*got.values()], textbook.value))
    definition = _definition(metric, {case: got[case] for case in got if case.id in LONG_INPUTS})
    return _Finding(metric, definition or textbook.called, [*blocks, *likeness(known, len(got), departures)])


def _as_classifier_score(name: str, answers: _Answers) -> _Finding | None:
    """It must give the ordinary answers of an implementation or of a definition."""
    fixtures, got = answers
    found: list[tuple[int, str, str]] = []
    metrics = dict.fromkeys(item.metric for item in REFERENCES.values() if item.suite == name)
    known = {metric: list(implementations(metric, fixtures, [*got.values()])) for metric in metrics}
    for metric, candidates in known.items():
        definition = _definition(metric, got)
        found += [
            (item.agreeing, metric, definition)
            for item in candidates
            if definition
            or all(agree(seen.expected, seen.got) for seen in item.observations if "clean" in seen.case.tags)
        ]
    if not found or len({got[case].values for case in got if "clean" in case.tags}) < 3:
        return None  # Too few distinct answers prove nothing.
    _, metric, definition = max(found)
    return _Finding(metric, definition, likeness(known[metric], len(got)))


def identify(
    port_name: str,
    call: str | None = None,
    options: Mapping[str, Any] | None = None,
    timeout: float | None = None,
) -> tuple[list[Block], bool]:
    """Return the findings, and whether any metric fits."""
    with Port(port_name, Path(), timeout) as port:
        binding = Binding(
            port.name, port.parameters, Signature((*ACTUAL_FIRST,), ACTUAL_FIRST), call, options
        )
        on_pairs = _ask(port, binding, "pairs")
        finding = _as_error_metric(on_pairs)
        for name in _CLASSIFIER_SUITES:
            finding = finding or _as_classifier_score(name, _ask(port, binding, name))
    example = next(case for case in on_pairs.got if case.id == "four-points")
    facts: list[Fact] = [("Call", Mono(binding.describe(example, ACTUAL_FIRST)))]
    if not finding:
        gives = f" gives {notation.outcome(on_pairs.got[example])}"
        facts.append(("Example", [Mono(notation.inputs(example.arguments)), gives]))
        return [Heading(f"{port.name} follows no metric that rparity knows", 1), Facts(facts)], False
    if finding.definition:
        facts.append(("Definition", f"It computes {finding.definition}."))
    title = Heading(f"{port.name} is {finding.metric} ({METRICS[finding.metric].title})", 1)
    return [title, Facts([*facts, *formula_facts(finding.metric)]), *finding.blocks], True
