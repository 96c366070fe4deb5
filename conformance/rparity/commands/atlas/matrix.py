"""Which implementations agree on which kinds of input, and the evidence for each cell."""

from collections.abc import Sequence
from string import ascii_uppercase

from errmetrics.r.convention import TEXTBOOK
from rparity.catalogue.metrics import METRICS, TEXTBOOK_METRICS
from rparity.catalogue.recipes import execute, textbook_call
from rparity.commands.atlas.survey import KINDS, Survey, function_link, metric_link, of_metric
from rparity.core import notation
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.reports.document import Block, Facts, Heading, Inline, Link, Mono, Paragraph, Span, Table, joined
from rparity_fixtures import Outcome


class Agreement:
    """For one metric and kind of input: the implementations in groups that agree on every case."""

    def __init__(self, survey: Survey, metric: str, kind: str) -> None:
        references = of_metric(metric)
        self.cases = survey.of_kind(references[0], kind)
        textbook = execute(textbook_call(metric, TEXTBOOK) or "", references[0], self.cases)
        answers: dict[Span, list[Outcome]] = {Mono(f"errmetrics.{metric}"): textbook}
        answers |= {
            function_link(item): [survey.answers(item)[case.id][1] for case in self.cases]
            for item in references
        }
        self.groups: dict[str, list[Outcome]] = {}
        self.letters: dict[Span, str] = {}
        for name, outcomes in answers.items():
            known = (letter for letter, others in self.groups.items() if self._same(outcomes, others))
            self.letters[name] = letter = next(known, ascii_uppercase[len(self.groups)])
            self.groups.setdefault(letter, outcomes)

    def _same(self, ones: Sequence[Outcome], others: Sequence[Outcome]) -> bool:
        return all(agree(x, y) for x, y in zip(ones, others, strict=True))

    def input_of(self, case: Case) -> Mono:
        return Mono(notation.inputs(dict(zip(("actual", "predicted"), case.vectors, strict=True))))


def _evidence(metric: str, kinds: dict[str, Agreement]) -> list[Block]:
    blocks: list[Block] = [
        Heading(f"Evidence: {METRICS[metric].title.lower()}", 1),
        Paragraph(
            ["Every answer behind the ", Link("matrix", "matrix", metric), " of ", metric_link(metric), "."]
        ),
    ]
    for kind, found in kinds.items():
        members: list[tuple[str, Inline]] = [
            (f"Group {letter}", joined([name for name, own in found.letters.items() if own == letter]))
            for letter in found.groups
        ]
        rows: list[list[Inline]] = [
            [
                found.input_of(case),
                *(notation.outcome(outcomes[place], message=False) for outcomes in found.groups.values()),
            ]
            for place, case in enumerate(found.cases)
        ]
        blocks += [
            Heading(KINDS[kind], anchor=kind),
            Facts(members),
            Table(["Input", *found.groups], rows, grid=True),
        ]
    return blocks


def matrix_pages(survey: Survey) -> dict[str, list[Block]]:
    matrix: list[Block] = [
        Heading("Who agrees with whom", 1),
        Paragraph(
            "Within a column, implementations with the same letter give the same answer on every fixture "
            "of that kind, with default options. A is the textbook. A letter leads to the answers themselves."
        ),
        Paragraph(joined([Link(metric, "matrix", metric) for metric in TEXTBOOK_METRICS], " · ")),
    ]
    pages = {"matrix": matrix}
    for metric in TEXTBOOK_METRICS:
        kinds = {kind: Agreement(survey, metric, kind) for kind in KINDS}
        rows: list[list[Inline]] = [
            [name, *(Link(found.letters[name], f"evidence-{metric}", kind) for kind, found in kinds.items())]
            for name in kinds["clean"].letters
        ]
        matrix += [
            Heading(f"{METRICS[metric].title} ({metric})", anchor=metric),
            Table(["Implementation", *KINDS.values()], rows, grid=True),
        ]
        pages[f"evidence-{metric}"] = _evidence(metric, kinds)
    return pages
