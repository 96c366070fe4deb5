"""The implementations of each metric, in groups that agree, with the reason for each group's value."""

from collections.abc import Iterable

from rparity.catalogue.metrics import METRICS, TEXTBOOK_METRICS
from rparity.catalogue.reference import Reference
from rparity.commands.atlas.glossary import MODELLED, prefixes
from rparity.commands.atlas.reasons import reasons
from rparity.commands.compare.values import Value, describe, metrics_named, values_of
from rparity.core import notation
from rparity.core.comparison import agree
from rparity.core.progress import tracked
from rparity.reports.document import Block, Fact, Facts, Heading, Paragraph
from rparity_fixtures import Arguments, Outcome


def _why(group: list[Value]) -> str:
    if group[0].reference is None:
        dropped = ", with incomplete pairs dropped" if group[0].drops_gaps else ""
        return f"it is what the textbook gives{dropped}"
    choices = [
        choice
        for value in group
        if value.reference
        for choice in reasons(value.reference, [value.case], [value.outcome])
    ]
    return "; ".join(f"{choice.id}: {choice.does}" for choice in dict.fromkeys(choices)) or "its own formula"


def _shown(outcome: Outcome) -> str:
    if any(value != value for value in outcome.values):
        return "NA or NaN"
    return notation.outcome(outcome, 8, message=False)


def _agreeing(values: Iterable[Value]) -> list[list[Value]]:
    groups: list[list[Value]] = []
    for value in values:
        for group in groups:
            if agree(value.outcome, group[0].outcome):
                group.append(value)
                break
        else:
            groups.append([value])
    return groups


def compare(inputs: Arguments, metric: str | None = None) -> list[Block]:
    blocks: list[Block] = [Heading(f"Each implementation on {describe(inputs)}", 1)]
    shown: set[Reference] = set()
    for key in tracked(TEXTBOOK_METRICS if metric is None else metrics_named(metric), "Comparing"):
        groups = _agreeing(values_of(inputs, key))
        shown.update(value.reference for group in groups for value in group if value.reference)
        facts: list[Fact] = []
        for group in groups:
            facts.append((_shown(group[0].outcome), ", ".join(value.name for value in group)))
            facts.append(("", f"Why: {_why(group)}."))
        blocks += [Heading(f"{METRICS[key].title} ({key})"), Facts(facts)]
    return [*blocks, Heading("Sources"), Paragraph(MODELLED), *map(Paragraph, prefixes(shown))]
