"""What pages say of differences: known defects, tables of examples, and the card of one difference."""

from collections.abc import Sequence

from rparity.catalogue.choices import Choice, alternative
from rparity.catalogue.rulings import MEANINGS, Kind
from rparity.catalogue.witnesses import Witness, best_witness
from rparity.commands.atlas.glossary import about_names
from rparity.commands.atlas.survey import Survey, difference_link, function_link, shown_inputs
from rparity.reports.document import (
    Block,
    Fact,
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


def _with_key(table: Table, witnesses: Sequence[Witness]) -> list[Block]:
    """Follow a table with the meaning of each kind of difference in it."""
    kinds = {witness.ruling.kind for witness in witnesses}
    key = Facts([(kind.capitalize(), meaning) for kind, meaning in MEANINGS.items() if kind in kinds])
    return [table, key] if witnesses else [Paragraph("None.")]


def defects_list(witnesses: Sequence[Witness]) -> Block:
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
    return Items(items) if items else Paragraph("None known.")


def known_defects(witnesses: Sequence[Witness], level: int = 2) -> list[Block]:
    return [Heading("Known defects", level), defects_list(witnesses)]


def differences_table(witnesses: Sequence[Witness]) -> list[Block]:
    """Show each difference of one function."""
    rows = [[_described(item.difference), _classed(item), *_shown(item)] for item in witnesses]
    return _with_key(Table(["Difference", "Kind, by its help page", *_SHOWN], rows), witnesses)


def _functions_by_kind(witnesses: Sequence[Witness]) -> list[Span]:
    said: list[Span] = []
    for kind in MEANINGS:
        if functions := [function_link(item.reference) for item in witnesses if item.ruling.kind == kind]:
            said += [f"{kind.capitalize()}: ", *joined(functions), ".\n"]
    return said


def examples_table(witnesses: Sequence[Witness]) -> list[Block]:
    """Show each difference of several functions once, with one example."""
    rows: list[list[Inline]] = []
    for difference in dict.fromkeys(witness.difference for witness in witnesses):
        showing = [witness for witness in witnesses if witness.difference is difference]
        best = best_witness(showing)
        example: Inline = [function_link(best.reference), " on ", *_sentence(best)]
        rows.append([_described(difference), _functions_by_kind(showing), example])
    return _with_key(Table(["Difference", "Kind, by each function's help page", "Example"], rows), witnesses)


def _facts(witnesses: Sequence[Witness]) -> list[Fact]:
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
        *_with_key(Table(["Function", "Kind, by its help page", *_SHOWN], rows), witnesses),
        *about_names(witness.reference for witness in witnesses),
    ]


def difference_entry(survey: Survey, difference: Choice, kind: Kind) -> list[Block]:
    """Describe a difference briefly, in the functions where it is of this kind."""
    witnesses = [witness for witness in survey.witnesses_of(difference) if witness.ruling.kind == kind]
    by_reason: dict[str, list[Span]] = {}
    for witness in witnesses:
        by_reason.setdefault(witness.ruling.reason, []).append(function_link(witness.reference))
    found_in: list[Fact] = [
        ("Found in", [*joined(functions), f". {reason}"]) for reason, functions in by_reason.items()
    ]
    return [Heading(difference.id, 3), Facts([*_facts(witnesses), *found_in])]
