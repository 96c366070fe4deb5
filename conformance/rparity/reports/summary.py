"""Several pairs at a glance, the worst first; and their report on a terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rparity.core.tolerance import POLICY
from rparity.reports.document import (
    Banner,
    Block,
    Facts,
    Heading,
    Inline,
    Items,
    Mono,
    Paragraph,
    Table,
)
from rparity.reports.report import Report, Verdict
from rparity.reports.tally import Tally

_WORST_FIRST = (Verdict.MISMATCH, Verdict.COULD_NOT_CHECK, Verdict.PARITY)
_CAUSES_NAMED = 3


def unique(names: Iterable[str]) -> list[str]:
    """Number the second and later of equal names."""
    taken: dict[str, None] = {}
    counts = Counter[str]()
    for name in names:
        numbered = name
        while numbered in taken:
            counts[name] += 1
            numbered = f"{name} #{counts[name] + 1}"
        taken[numbered] = None
    return list(taken)


def worst_first(reports: Sequence[Report]) -> list[tuple[int, Report]]:
    """Return each report with the number of its pair in pyproject.toml."""
    return sorted(
        enumerate(reports, start=1),
        key=lambda item: (_WORST_FIRST.index(item[1].verdict), not item[1].rests_on_acceptances),
    )


def banner(reports: Sequence[Report]) -> Banner:
    counts = Counter(report.verdict for report in reports)
    accepted = sum(report.rests_on_acceptances for report in reports)
    parts = [f"{counts[Verdict.PARITY]} of {len(reports)} pairs are at parity"]
    if accepted:
        parts[0] += f" ({accepted} with accepted differences)"
    if differing := counts[Verdict.MISMATCH]:
        parts.append(f"{differing} {'has' if differing == 1 else 'have'} a mismatch")
    if unchecked := counts[Verdict.COULD_NOT_CHECK]:
        parts.append(f"{unchecked} could not be checked")
    worst = min(counts, key=_WORST_FIRST.index)
    return Banner(worst.label, "; ".join(parts) + ".", accepted=worst is Verdict.PARITY and accepted > 0)


def _some(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _CAUSES_NAMED} more" if len(ids) > _CAUSES_NAMED else ""
    return ", ".join(ids[:_CAUSES_NAMED]) + more


def finding(report: Report) -> str:
    """Sum up a pair in a cell of a table."""
    if not (done := report.verification):
        return "It did not run."
    parts = [str(Tally.of(done.results))]
    if done.own_results and not Tally.of(done.own_results).compared:
        parts.append("none of your own compared")
    if done.open_findings:
        parts.append(_some([item.cause.id for item in done.open_findings]))
    if done.open_gaps:
        parts.append(f"too little evidence: {_some([gap.id for gap in done.open_gaps])}")
    if report.problems:
        parts.append("an acceptance does not apply")
    if done.accepted_gaps:
        parts.append(f"accepted: {_some([gap.id for gap in done.accepted_gaps])}")
    return "; ".join(parts)


def pair_cell(report: Report) -> Inline:
    if not report.pair:
        return report.subject
    port, against, settings = report.pair
    return [Mono(port), " against ", Mono(against), f" ({report.pair.variant})" if settings else ""]


def one_level_down(blocks: Iterable[Block]) -> list[Block]:
    return [Heading(item.text, item.level + 1) if isinstance(item, Heading) else item for item in blocks]


def _notes(reports: Sequence[Report]) -> list[str]:
    """Say each note once, with the pairs that it is about."""
    pairs: dict[str, list[str]] = {}
    for number, report in enumerate(reports, start=1):
        for note in report.verification.notes if report.verification else ():
            pairs.setdefault(note, []).append(str(number))
    return [
        f"{'Pair' if len(numbers) == 1 else 'Pairs'} {', '.join(numbers)}: {note}"
        for note, numbers in pairs.items()
    ]


def on_a_terminal(reports: Sequence[Report]) -> Iterator[Block]:
    rows: list[list[Inline]] = [
        [str(number), report.banner.title, finding(report), pair_cell(report)]
        for number, report in worst_first(reports)
    ]
    yield from (banner(reports), Table(["Pair", "Verdict", "Cases", "Port and reference"], rows))
    for number, report in worst_first(reports):
        if report.verbose or not report.passed:
            yield Heading(f"Pair {number}: {report.full_name}")
            yield from one_level_down(report.document(alone=False))
    if notes := _notes(reports):
        yield from (Heading("Notes"), Items(notes))
    yield from (Heading("Limits of these verdicts"), Facts([("Tolerance", POLICY)]))
    if not reports[0].verbose:
        yield Paragraph("--verbose shows every pair, with what was accepted and what was not tested.")
