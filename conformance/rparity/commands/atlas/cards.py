"""A card for a function, and one for a difference."""

from collections.abc import Sequence

from errmetrics.r.convention import TEXTBOOK, Convention
from rparity.catalogue.choices import CHOICES, Choice, choice_of
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.recipes import exact_call, textbook_call
from rparity.catalogue.reference import Reference
from rparity.catalogue.witnesses import Witness, best_witness
from rparity.commands.atlas.survey import KINDS, Survey, difference_link, function_link, metric_link
from rparity.core import notation
from rparity.reports.document import Block, Facts, Heading, Inline, Mono, Paragraph, Span, Table

ZERO_FIELDS = ("zeros", "undefined", "all_zero")
CONSTANT_FIELDS = ("flat", "constants_are_perfect", "equal_sds_compare_means")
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
    return [choice_of(rules, field) for field in fields if getattr(rules, field) != getattr(TEXTBOOK, field)]


def scale_of(reference: Reference) -> str:
    rules = reference.model.convention
    if reference.metric in ("nmae", "nrmse"):
        return f"over the {rules.normaliser}"
    if reference.metric == "bias":
        return "predicted − actual" if rules.negated else "actual − predicted"
    if reference.metric in ("mape", "smape", "wape", "ape", "percent_bias"):
        return ("percent" if rules.percent else "fraction") + ", halved" * rules.halved
    return "as in the formula"


def order_of(reference: Reference) -> str:
    return ", ".join(reference.parameters.values())


def witness_table(witnesses: Sequence[Witness], by_function: bool = False) -> Table:
    rows: list[list[Inline]] = [
        [
            function_link(witness.reference) if by_function else difference_link(witness.difference),
            *([] if by_function else [witness.difference.kind or ""]),
            Mono(notation.inputs(witness.case.arguments)),
            *witness.values(),
        ]
        for witness in witnesses
    ]
    return Table(
        [*(["Function"] if by_function else ["Difference", "Kind"]), "Input", "Gives", "Without it"], rows
    )


def _topic(
    survey: Survey, reference: Reference, fields: Sequence[str], fixtures: Sequence[str]
) -> list[Span]:
    model, answers = reference.model, survey.answers(reference)
    said: list[Span] = [f"It {choice.does}. " for choice in departures(model.convention, fields)]
    for words, rules in (("With na.rm", model.with_na_rm), ("Without na_rm", model.without_na_rm)):
        changed = [
            field for field in fields if rules and getattr(rules, field) != getattr(model.convention, field)
        ]
        said += [f"{words} it {choice_of(rules, field).does}. " for field in changed if rules]
    if shown := next((answers[fixture] for fixture in fixtures if fixture in answers), None):
        said += [
            Mono(notation.inputs(shown[0].arguments)),
            f" gives {notation.outcome(shown[1], message=False)}.",
        ]
    return said


def _reproduction(survey: Survey, reference: Reference) -> list[tuple[str, Inline]]:
    facts: list[tuple[str, Inline]] = []
    if exact := exact_call(reference):
        facts.append(("Exact call", [Mono(exact), " gives its answer on every input."]))
    if call := textbook_call(reference.metric, reference.model.convention):
        apart = [KINDS[kind].lower() for kind in survey.kinds_apart(reference, call)]
        where = f"but differs on some edges: {', '.join(apart)}" if apart else "and on every kind of edge"
        facts.append(("Textbook call", [Mono(call), f" matches on ordinary input, {where}."]))
    return facts


def function_card(survey: Survey, reference: Reference) -> list[Block]:
    metric = METRICS[reference.metric]
    facts: list[tuple[str, Inline]] = [
        (
            "Metric",
            [f"{metric.title} (", metric_link(reference.metric), ")"] if metric.latex else metric.title,
        ),
        ("Textbook", metric.formula),
        ("Call", [Mono(reference.signature), f", taking {order_of(reference)}"]),
        *([("R code", Mono(reference.r_code))] if reference.r_code else []),
        ("Scale", scale_of(reference)),
        *((topic, said) for topic, about in _TOPICS.items() if (said := _topic(survey, reference, *about))),
        *_reproduction(survey, reference),
        ("Recorded from", survey.versions(reference)),
    ]
    blocks: list[Block] = [Heading(reference.name, 1), Facts(facts)]
    witnesses = survey.witnesses(reference)
    defects = [witness for witness in witnesses if witness.difference.kind == "upstream defect"]
    if defects:
        blocks.append(Heading("Known defects"))
    for witness in defects:
        theirs, otherwise = witness.values()
        shown = Mono(notation.inputs(witness.case.arguments))
        does = f": it {witness.difference.does}. "
        blocks.append(
            Paragraph(
                [difference_link(witness.difference), does, shown, f" gives {theirs}, not {otherwise}."]
            )
        )
    if others := [witness for witness in witnesses if witness not in defects]:
        blocks += [Heading("Differences from the textbook"), witness_table(others)]
    return blocks


def difference_card(
    survey: Survey, difference: Choice, level: int = 1, every_function: bool = True
) -> list[Block]:
    witnesses = [witness for witness in survey.evidence.witnesses if witness.difference is difference]
    best = best_witness(witnesses)
    theirs, otherwise = best.values()
    usual = difference.field and next(
        (
            choice
            for choice in CHOICES.values()
            if choice.setting == {difference.field: getattr(TEXTBOOK, difference.field)}
        ),
        None,
    )
    facts: list[tuple[str, Inline]] = [
        ("Kind", difference.kind or ""),
        ("What", f"The function {difference.does}." + (f" The textbook {usual.does}." if usual else "")),
        (
            "Witness",
            [
                function_link(best.reference),
                " on ",
                Mono(notation.inputs(best.case.arguments)),
                f" gives {theirs}; without this difference, {otherwise}.",
            ],
        ),
        ("To match it", difference.fix),
    ]
    if not every_function:
        return [
            Heading(difference.id, level),
            Facts([*facts, ("Found in", ", ".join(w.reference.name for w in witnesses))]),
        ]
    return [
        Heading(difference.id, level),
        Facts(facts),
        Heading("Where it is found", level + 1),
        witness_table(witnesses, by_function=True),
    ]
