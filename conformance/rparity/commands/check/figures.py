"""The documented differences and worked examples of a check, with the figures that the run gave."""

from typing import NamedTuple

from rparity.catalogue.choices import DIFFERENCES
from rparity.catalogue.witnesses import best_witness
from rparity.commands.check.run import Evidence
from rparity.core import notation
from rparity.reports.document import Block, Heading, Inline, Mono, Paragraph, Table
from rparity_fixtures import Outcome


class _Highlight(NamedTuple):
    function: str
    case: str
    label: str


_HIGHLIGHTS = {
    "Fraction or percent": [
        _Highlight("Metrics::mape", "seeded-rounding", "as a fraction"),
        _Highlight("ie2misc::mape", "seeded-rounding", "in percent"),
    ],
    "na.rm": [
        _Highlight("ie2misc@0.8.6::mae", "seeded-rounding-gap", "one pair missing, by default"),
        _Highlight("ie2misc@0.8.6::mae", "seeded-rounding-gap[na.rm=TRUE]", "one pair missing, na.rm = TRUE"),
        _Highlight("ie2misc::mae", "seeded-rounding-gap[na.rm=TRUE]", "one pair missing, na.rm = TRUE"),
    ],
    "Which range": [
        _Highlight("DTWBI::compute.nmae", "seeded-rejection", "over the actuals' range (new sampler)"),
        _Highlight(
            "DTWBI::compute.nmae", "seeded-rejection-swapped", "over the predictions' range (new sampler)"
        ),
    ],
    "The sampler": [
        _Highlight("Metrics::mape", "seeded-rounding", "old sampler, before R 3.6"),
        _Highlight("Metrics::mape", "seeded-rejection", "new sampler, since R 3.6"),
    ],
}


def _figure(outcome: Outcome) -> str:
    """Write a figure as it is quoted: to four digits, with any trailing zero of a rounded value."""
    if len(outcome.values) == 1 and isinstance(value := outcome.values[0], float) and 0 < abs(value) < 1000:
        return f"{value:.4g}" if abs(float(f"{value:.4g}") - value) < 1e-12 else f"{value:#.4g}"
    return notation.outcome(outcome, 4, message=False)


def highlights(evidence: Evidence) -> list[Block]:
    """Show the four differences that people meet first, as far as their functions were checked."""
    results = {result.id: result for result in evidence.results}
    rows: list[list[Inline]] = []
    for topic, wanted in _HIGHLIGHTS.items():
        title = topic
        for function, case, label in wanted:
            if result := results.get(f"{function}/{case}"):
                rows.append([title, Mono(function), label, _figure(result.expected), _figure(result.got)])
                title = ""
    if not rows:
        return []
    return [
        Heading("Documented differences between R's functions", anchor="highlights"),
        Table(["Difference", "Function", "Case", "R", "Python"], rows),
        Paragraph("The data are 100 pairs drawn with seeds 123 and 321, by the old sampler unless stated."),
    ]


def worked_examples(evidence: Evidence) -> list[Block]:
    compared = {result.id: result for result in evidence.results}
    rows: list[list[Inline]] = []
    for example, results in evidence.examples:
        claim = f"{example.id}: {example.claim}"
        figures = [figure for figure in example.figures if figure.of in evidence.answered]
        for figure, result in zip(figures, results, strict=True):
            if parity := compared.get(f"{figure.of}/{result.case.id}"):
                both = [_figure(parity.expected), _figure(parity.got)]
                rows.append([claim, Mono(figure.of), result.case.id, *both])
                claim = ""
    if not rows:
        return []
    return [
        Heading("Worked examples", anchor="examples"),
        Table(["Claim", "Function", "Case", "Reference", "Python"], rows),
    ]


def every_difference(evidence: Evidence) -> list[Block]:
    rows: list[list[Inline]] = []
    for id_ in DIFFERENCES:
        if witnesses := [witness for witness in evidence.witnesses if witness.difference.id == id_]:
            best = best_witness(witnesses)
            rows.append([Mono(id_), best.reference.name, *best.values()])
    if not rows:
        return []
    return [
        Heading("Every documented difference", anchor="differences"),
        Paragraph([Mono("rparity explain NAME"), " describes one, and shows the input behind its figures."]),
        Table(["Difference", "Function", "Gives", "Without it"], rows),
    ]
