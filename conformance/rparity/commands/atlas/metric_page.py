"""The page of one metric: its formula, known defects, its implementations, and the calls that match them."""

import inspect

import errmetrics
from rparity.catalogue.choices import choice_of
from rparity.catalogue.metrics import METRICS, textbook_name
from rparity.catalogue.recipes import exact_call, textbook_call
from rparity.catalogue.reference import Reference
from rparity.commands.atlas import glossary, snippets
from rparity.commands.atlas.cards import CONSTANT_FIELDS, ZERO_FIELDS, departures
from rparity.commands.atlas.differences import examples_table, known_defects
from rparity.commands.atlas.scale import scale_of
from rparity.commands.atlas.snippets import Example
from rparity.commands.atlas.survey import Survey, difference_link, function_link, metric_link, of_metric
from rparity.core import notation
from rparity.reports.document import Block, Code, Formula, Heading, Inline, Mono, Paragraph, Table, joined


def _row(example: Example) -> dict[str, Inline]:
    reference = example.reference
    rules = reference.model.convention
    at_zero = [difference_link(choice) for choice in departures(rules, (*ZERO_FIELDS, *CONSTANT_FIELDS))]
    return {
        "Implementation": function_link(reference),
        "Order": ", ".join(reference.parameters.values()),
        "Scale": scale_of(reference),
        "Missing values": choice_of(rules, "missing").does,
        "Zeros and constants": joined(at_zero),
        "Example": notation.outcome(example.answer),
    }


def _implementations(examples: list[Example]) -> Table:
    """A column in which no implementation has anything to say is left out."""
    rows = [_row(example) for example in examples]
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    return Table(columns, [[row[column] or "as the textbook" for column in columns] for row in rows])


def _matching_call(reference: Reference) -> str | None:
    return textbook_call(reference.metric, reference.model.convention) or exact_call(reference)


def _matching_calls(examples: list[Example]) -> Code:
    by_call: dict[str, list[Example]] = {}
    for example in examples:
        if call := _matching_call(example.reference):
            by_call.setdefault(call, []).append(example)
    calls = [
        snippets.Call(call, same[0].answer, ", ".join(example.reference.name for example in same))
        for call, same in by_call.items()
    ]
    return snippets.in_python(examples[0].inputs, calls)


def _help_text(key: str) -> Paragraph:
    """Quote what `help()` says of the function, up to its examples."""
    prose = (inspect.getdoc(getattr(errmetrics, textbook_name(key))) or "").partition(">>>")[0]
    return Paragraph(" ".join(prose.replace("`", "").split()))


def _namesake(key: str) -> Paragraph:
    metric = METRICS[key]
    link = metric_link(key) if metric.latex else function_link(of_metric(key)[0])
    return Paragraph([f"Another metric goes by the same name: {metric.title} (", link, ")."])


def metric_summary(survey: Survey, key: str, level: int) -> list[Block]:
    metric, references = METRICS[key], of_metric(key)
    examples = [snippets.example_of(survey, reference) for reference in references]
    inputs = Mono(notation.inputs(dict(sorted(examples[0].inputs.items()))))
    return [
        Heading(f"{metric.title} ({key})", level),
        Formula(metric.latex, metric.formula),
        glossary.symbols(key),
        *map(_namesake, glossary.namesakes(key)),
        *known_defects(survey.witnesses(*references), level + 1),
        Heading("Implementations", level + 1),
        Paragraph(["Each has its default options. The example is ", inputs, "."]),
        _implementations(examples),
        Heading("The same numbers in Python", level + 1),
        Paragraph("On ordinary input, each call matches the implementations that are named above it."),
        _matching_calls(examples),
        Heading(f"What errmetrics.{textbook_name(key)} does", level + 1),
        _help_text(key),
    ]


def metric_page(survey: Survey, key: str) -> list[Block]:
    return [
        *metric_summary(survey, key, 1),
        Heading("Differences from the textbook"),
        Paragraph("The card of a function, or of a difference, cites the help page that settles each kind."),
        *examples_table(survey.witnesses(*of_metric(key))),
    ]
