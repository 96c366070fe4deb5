"""The card of one function."""

from collections.abc import Sequence

from errmetrics.r.convention import TEXTBOOK, Convention
from rparity.catalogue.choices import Choice, choice_of
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.recipes import exact_call, textbook_call
from rparity.catalogue.reference import Reference
from rparity.commands.atlas import glossary, snippets
from rparity.commands.atlas.differences import differences_table, is_defect, known_defects
from rparity.commands.atlas.scale import scale_of
from rparity.commands.atlas.survey import KINDS, Survey, metric_link, shown_inputs
from rparity.core import notation
from rparity.reports.document import Block, Fact, Facts, Heading, Paragraph, Span

ZERO_FIELDS = ("zeros", "undefined", "all_zero")
CONSTANT_FIELDS = (
    "flat",
    "constant-counts-matches",
    "any-constants-are-perfect",
    "equal-spread-taken-for-constant",
)
# For each topic: the fields that bear on it, and the fixtures that might show it.
_TOPICS = {
    "Missing values": (
        ("missing", "unpaired_kept", "divisor"),
        ("na-crossed", "na-among-many", "na-actual", "na-score", "na-rating", "na"),
    ),
    "Zeros": (ZERO_FIELDS, ("zero-actual", "zeros", "certain")),
    "Constants": (
        CONSTANT_FIELDS,
        ("constant-actual", "constant", "one-class", "constant-both", "no-positive-actual"),
    ),
}


def departures(rules: Convention, fields: Sequence[str]) -> list[Choice]:
    return [choice_of(rules, field) for field in fields if rules.value_of(field) != TEXTBOOK.value_of(field)]


def _topic(
    survey: Survey, reference: Reference, fields: Sequence[str], fixtures: Sequence[str]
) -> list[Span]:
    model, answers = reference.model, survey.answers(reference)
    said: list[Span] = [f"It {choice.does}. " for choice in departures(model.convention, fields)]
    for words, rules in (("With na.rm", model.with_na_rm), ("Without na_rm", model.without_na_rm)):
        if rules:
            changed = [field for field in fields if rules.value_of(field) != model.convention.value_of(field)]
            said += [f"{words} it {choice_of(rules, field).does}. " for field in changed]
    if shown := next((answers[fixture] for fixture in fixtures if fixture in answers), None):
        said += [
            "By default, ",
            shown_inputs(reference, shown[0]),
            f" gives {notation.outcome(shown[1], message=False)}.",
        ]
    return said


def _arguments(reference: Reference) -> str:
    named = []
    for name, role in reference.parameters.items():
        shown = "..." if name == "..1" else name
        named.append(shown if name == role else f"{shown} ({role})")
    options = f"; also {', '.join(reference.options)}" if reference.options else ""
    return ", then ".join(named) + options


def _behaviour(survey: Survey, reference: Reference) -> Facts:
    facts: list[Fact] = [
        *glossary.formula_facts(reference.metric),
        ("Arguments", _arguments(reference)),
        ("Scale", scale_of(reference)),
        *((topic, _topic(survey, reference, *about)) for topic, about in _TOPICS.items()),
        ("Recorded from", survey.versions(reference)),
    ]
    return Facts([(label, text) for label, text in facts if text])


def _programs(survey: Survey, reference: Reference) -> list[Block]:
    example, calls = snippets.example_of(survey, reference), []
    if exact := exact_call(reference):
        calls.append(snippets.Call(exact, example.answer, "The exact call gives its answer on every input."))
    if call := textbook_call(reference.metric, reference.model.convention):
        apart = [KINDS[kind].lower() for kind in survey.kinds_apart(reference, call)]
        edges = f"but differs on some edges: {', '.join(apart)}" if apart else "and on every kind of edge"
        calls.append(
            snippets.Call(call, example.answer, f"The textbook call matches on ordinary input, {edges}.")
        )
    blocks: list[Block] = [] if reference.python else [Heading("In R"), snippets.in_r(example)]
    if calls:
        blocks += [Heading("The same number in Python"), snippets.in_python(example.inputs, calls)]
    return blocks


def function_card(survey: Survey, reference: Reference) -> list[Block]:
    if not reference.has_model:
        said = f"rparity has no model of it, only a recording from {survey.versions(reference)}."
        return [Heading(reference.name, 1), Paragraph(said)]
    metric, witnesses = METRICS[reference.metric], survey.witnesses(reference)
    blocks: list[Block] = [
        Heading(reference.name, 1),
        Paragraph(
            [f"{metric.title} (", metric_link(reference.metric), ")."] if metric.latex else f"{metric.title}."
        ),
        *map(Paragraph, glossary.prefixes([reference])),
        *known_defects(witnesses),
        Heading("What it computes"),
        _behaviour(survey, reference),
        *_programs(survey, reference),
    ]
    if others := [witness for witness in witnesses if not is_defect(witness)]:
        blocks += [Heading("Differences from the textbook"), *differences_table(others)]
    return blocks
