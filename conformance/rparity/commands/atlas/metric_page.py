"""The page of one metric: its formula, its implementations by convention, and witnesses."""

import inspect

import errmetrics
from rparity.catalogue.choices import DIFFERENCES, choice_of
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.recipes import exact_call, textbook_call
from rparity.catalogue.reference import Reference
from rparity.catalogue.witnesses import best_witness
from rparity.commands.atlas.cards import (
    CONSTANT_FIELDS,
    ZERO_FIELDS,
    departures,
    order_of,
    scale_of,
    witness_table,
)
from rparity.commands.atlas.survey import Survey, difference_link, function_link, of_metric
from rparity.core import notation
from rparity.reports.document import Block, Formula, Heading, Inline, Mono, Paragraph, Table, joined
from rparity_fixtures import suite

_EXAMPLE = "four-points"


def _row(survey: Survey, reference: Reference) -> dict[str, Inline]:
    rules = reference.model.convention
    missing = choice_of(rules, "missing")
    words = missing.id.removeprefix("missing-").replace("-", " ")
    at_zero = [difference_link(choice) for choice in departures(rules, (*ZERO_FIELDS, *CONSTANT_FIELDS))]
    return {
        "Implementation": function_link(reference),
        "Order": order_of(reference),
        "Scale": scale_of(reference),
        "Missing values": difference_link(missing, words) if missing.kind else words,
        "Zeros and constants": joined(at_zero) if at_zero else "textbook",
        "Example": notation.outcome(survey.answers(reference)[_EXAMPLE][1]),
        "Use this call to match": Mono(textbook_call(reference.metric, rules) or exact_call(reference) or ""),
    }


def metric_page(survey: Survey, key: str, level: int = 1, witnesses: bool = True) -> list[Block]:
    metric, references = METRICS[key], of_metric(key)
    rows = [_row(survey, reference) for reference in references]
    dull = {"Scale": "as in the formula", "Zeros and constants": "textbook"}
    columns = [column for column in rows[0] if any(row[column] != dull.get(column) for row in rows)]
    example = next(fixture for fixture in suite("pairs") if fixture.id == _EXAMPLE)
    edge_cases = (
        (inspect.getdoc(getattr(errmetrics, key)) or "\n\n")
        .split("\n\n")[1]
        .replace("\n", " ")
        .replace("`", "")
    )
    blocks: list[Block] = [
        Heading(f"{metric.title} ({key})", level),
        Formula(metric.latex, metric.formula),
        Paragraph(["In ", Mono(f"errmetrics.{key}"), f": {edge_cases}"]),
        Heading("Implementations", level + 1),
        Paragraph(
            [
                "The example is ",
                Mono(notation.inputs(example.inputs)),
                ". Each call matches on ordinary input, with default options.",
            ]
        ),
        Table(columns, [[row[column] for column in columns] for row in rows]),
    ]
    if witnesses:
        every = [witness for reference in references for witness in survey.witnesses(reference)]
        best = [
            best_witness(same)
            for difference in DIFFERENCES.values()
            if (same := [w for w in every if w.difference is difference])
        ]
        table = witness_table(best)
        with_function = [
            [row[0], function_link(witness.reference), *row[2:]]
            for row, witness in zip(table.rows, best, strict=True)
        ]
        blocks += [
            Heading("Witnesses", level + 1),
            Table(["Difference", "Shown by", *table.columns[2:]], with_function),
        ]
    return blocks
