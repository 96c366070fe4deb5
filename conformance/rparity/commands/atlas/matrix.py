"""Which implementations agree on which kinds of input, what each group does, and the answers behind it."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from errmetrics.r.convention import TEXTBOOK
from rparity.catalogue.metrics import METRICS, TEXTBOOK_METRICS, textbook_name
from rparity.catalogue.recipes import execute, textbook_call
from rparity.catalogue.reference import Reference
from rparity.commands.atlas.glossary import about_names
from rparity.commands.atlas.reasons import reasons
from rparity.commands.atlas.scale import FACTORS, on_textbook_scale, rescaling
from rparity.commands.atlas.survey import KINDS, Survey, function_link, metric_link, of_metric, shown_inputs
from rparity.core import notation
from rparity.core.comparison import agree
from rparity.reports.document import Block, Fact, Facts, Heading, Inline, Link, Paragraph, Span, Table, joined
from rparity_fixtures import Outcome

_TEXTBOOK_GROUP = "A"
_SCALE_SET_ASIDE = (
    "Scale is set aside: an answer in percent, halved or of the opposite sign is first brought to the "
    "textbook's scale."
)


class _Group(NamedTuple):
    answers: Sequence[Outcome]
    members: list[Reference]


class _Agreement:
    """For one metric and kind of input: the implementations, in lettered groups that agree on every case."""

    def __init__(self, survey: Survey, metric: str, kind: str) -> None:
        references = of_metric(metric)
        self._survey = survey
        self.cases = survey.of_kind(references[0], kind)
        textbook = execute(textbook_call(metric, TEXTBOOK) or "", references[0], self.cases)
        self.groups = {_TEXTBOOK_GROUP: _Group(textbook, [])}
        self.letters: dict[Reference, str] = {}
        for reference in references:
            answers = [
                on_textbook_scale(reference, survey.answers(reference)[case.id][1]) for case in self.cases
            ]
            known = (
                letter for letter, group in self.groups.items() if all(map(agree, answers, group.answers))
            )
            self.letters[reference] = letter = next(known, ascii_uppercase[len(self.groups)])
            self.groups.setdefault(letter, _Group(answers, [])).members.append(reference)
        self.words = {letter: self._words(letter) for letter in self.groups}

    def _does(self, reference: Reference) -> str:
        cases, answers = zip(*(self._survey.answers(reference)[case.id] for case in self.cases), strict=True)
        said = [choice.does for choice in reasons(reference, cases, answers) if choice.field not in FACTORS]
        return ", and ".join(said) or "follows a formula of its own here"

    def _words(self, letter: str) -> str:
        if letter == _TEXTBOOK_GROUP:
            return "gives the textbook's answers."
        ways = dict.fromkeys(map(self._does, self.groups[letter].members))
        return f"{'. Or, to the same effect, it '.join(ways)}."


def _named(reference: Reference) -> list[Span]:
    scale = rescaling(reference)
    return [function_link(reference), f" ({scale})"] if scale else [function_link(reference)]


def _evidence(metric: str, kinds: dict[str, _Agreement]) -> list[Block]:
    matrix = Link("the matrix", "matrix", metric)
    blocks: list[Block] = [
        Heading(f"Evidence: {METRICS[metric].title}", 1),
        Paragraph(["Every answer behind ", matrix, " of ", metric_link(metric), f". {_SCALE_SET_ASIDE}"]),
    ]
    for kind, found in kinds.items():
        members: list[Fact] = [
            (f"Group {letter}", [f"It {found.words[letter]} ", *joined([*map(function_link, group.members)])])
            for letter, group in found.groups.items()
        ]
        rows: list[list[Inline]] = [
            [
                shown_inputs(of_metric(metric)[0], case),
                *(notation.outcome(group.answers[place], message=False) for group in found.groups.values()),
            ]
            for place, case in enumerate(found.cases)
        ]
        table = Table(["Input", *(f"Group {letter}" for letter in found.groups)], rows)
        blocks += [Heading(KINDS[kind], anchor=kind), Facts(members), table]
    return [*blocks, *about_names(of_metric(metric))]


def _cell(letter: str, page: str, kind: str) -> Span:
    """Only a departure from the textbook is a link, so that it stands out."""
    return letter if letter == _TEXTBOOK_GROUP else Link(letter, page, kind)


def _matrix(metric: str, kinds: dict[str, _Agreement]) -> list[Block]:
    evidence = f"evidence-{metric}"
    rows: list[list[Inline]] = [
        [
            _named(reference),
            *(_cell(found.letters[reference], evidence, kind) for kind, found in kinds.items()),
        ]
        for reference in of_metric(metric)
    ]
    legend: list[Fact] = [
        (
            "Every A",
            [
                f"It gives the answers of errmetrics.{textbook_name(metric)}, the textbook. ",
                Link("See every answer", evidence),
                ".",
            ],
        )
    ]
    legend += [
        (f"{KINDS[kind]}, {letter}", f"It {words}")
        for kind, found in kinds.items()
        for letter, words in found.words.items()
        if letter != _TEXTBOOK_GROUP
    ]
    return [
        Heading(f"{METRICS[metric].title} ({metric})", anchor=metric),
        Table(["Function", *KINDS.values()], rows, grid=True),
        Facts(legend),
    ]


def matrix_pages(survey: Survey) -> dict[str, list[Block]]:
    matrix: list[Block] = [
        Heading("Who agrees with whom", 1),
        Paragraph(
            "Each column is a kind of input. Within a column, implementations with the same letter give the "
            "same answer on every input of that kind, with default options. The list under each table says "
            f"what each group does, and leads to the answers themselves. {_SCALE_SET_ASIDE}"
        ),
        Paragraph(joined([Link(metric, "matrix", metric) for metric in TEXTBOOK_METRICS], " · ")),
    ]
    pages = {"matrix": matrix}
    for metric in TEXTBOOK_METRICS:
        kinds = {kind: _Agreement(survey, metric, kind) for kind in KINDS}
        matrix += _matrix(metric, kinds)
        pages[f"evidence-{metric}"] = _evidence(metric, kinds)
    matrix += about_names(reference for metric in TEXTBOOK_METRICS for reference in of_metric(metric))
    return pages
