"""What pages say of differences: known defects, tables of examples, and the card of one difference."""

from collections.abc import Sequence

from rparity.catalogue.choices import Choice, alternative
from rparity.catalogue.rulings import Kind
from rparity.catalogue.witnesses import Witness, best_witness
from rparity.commands.atlas.glossary import about_names
from rparity.commands.atlas.survey import Survey, difference_link, function_link, shown_inputs
from rparity.reports.document import (
    Block,
    Facts,
    Heading,
    Inline,
    Items,
    Paragraph,
    Span,
    Table,
    joined,
)

_SHOWN = ["Input", "Gives", "Without it"]


def is_defect(witness: Witness) -> bool:
    return witness.ruling.kind == "upstream defect"


def _classed(witness: Witness) -> str:
    return f"{witness.ruling.kind.capitalize()}. {witness.ruling.reason}"


def _shown(witness: Witness) -> list[Inline]:
    return [shown_inputs(witness.reference, witness.case), *witness.values()]


def _sentence(witness: Witness) -> list[Span]:
    theirs, otherwise = witness.values()
    shown = shown_inputs(witness.reference, witness.case)
    return [shown, f" gives {theirs}; without this difference, {otherwise}."]


def _described(difference: Choice) -> list[Span]:
    return [difference_link(difference), f": it {difference.does}."]


def known_defects(witnesses: Sequence[Witness], level: int = 2) -> list[Block]:
    items: list[Inline] = [
        [
            function_link(witness.reference),
            f" {witness.difference.does} (",
            difference_link(witness.difference),
            "). ",
            *_sentence(witness),
            f" {witness.ruling.reason}",
        ]
        for witness in witnesses
        if is_defect(witness)
    ]
    return [Heading("Known defects", level), Items(items) if items else Paragraph("None known.")]


def differences_table(witnesses: Sequence[Witness]) -> Table:
    """Show each difference of one function."""
    rows = [[_described(item.difference), _classed(item), *_shown(item)] for item in witnesses]
    return Table(["Difference", "Kind", *_SHOWN], rows)


def examples_table(witnesses: Sequence[Witness]) -> Table:
    """Show each difference of several functions once."""
    rows: list[list[Inline]] = []
    for difference in dict.fromkeys(witness.difference for witness in witnesses):
        best = best_witness([witness for witness in witnesses if witness.difference is difference])
        rows.append([_described(difference), function_link(best.reference), *_shown(best)])
    return Table(["Difference", "Shown by", *_SHOWN], rows)


def _facts(witnesses: Sequence[Witness]) -> list[tuple[str, Inline]]:
    best = best_witness(witnesses)
    difference = best.difference
    what = f"The function {difference.does}."
    if usual := alternative(difference):
        what += f" Without this difference it {usual.does}."
    return [
        ("Kind", ", ".join(dict.fromkeys(witness.ruling.kind for witness in witnesses))),
        ("What", what),
        ("Example", [function_link(best.reference), " on ", *_sentence(best)]),
        ("To match it", difference.fix),
    ]


def difference_card(survey: Survey, difference: Choice) -> list[Block]:
    witnesses = survey.witnesses_of(difference)
    rows = [[function_link(witness.reference), _classed(witness), *_shown(witness)] for witness in witnesses]
    return [
        Heading(difference.id, 1),
        Facts(_facts(witnesses)),
        Heading("Where it is found"),
        Table(["Function", "Kind", *_SHOWN], rows),
        *about_names(witness.reference for witness in witnesses),
    ]


def difference_entry(survey: Survey, difference: Choice, kind: Kind) -> list[Block]:
    """Describe a difference briefly, in the functions where it is of this kind."""
    witnesses = [witness for witness in survey.witnesses_of(difference) if witness.ruling.kind == kind]
    found_in = joined([function_link(witness.reference) for witness in witnesses])
    settled = ("Help page", best_witness(witnesses).ruling.reason)
    return [Heading(difference.id, 3), Facts([*_facts(witnesses), settled, ("Found in", found_in)])]
