"""The parts of a pair's report that the terminal and the sign-off page share."""

from collections.abc import Iterator, Mapping, Sequence

from rparity.core import notation
from rparity.core.comparison import arranged_like
from rparity.core.evidence import Gap
from rparity.core.result import Result
from rparity.reports.document import Block, Fact, Facts, Heading, Inline, Mono, Paragraph, Table, with_code
from rparity.reports.verification import Verification

_AGREEING_DIGITS = 8
_SERIOUSNESS = {"mismatch": 0, "accepted": 1, "match": 2, "refused": 3}


def labelled(label: str, lines: Sequence[Inline]) -> list[Fact]:
    """Put several lines under one label."""
    return [("" if number else label, line) for number, line in enumerate(lines)]


def call_facts(done: Verification) -> Iterator[Fact]:
    calls = done.calls
    yield "Port call", Mono(calls.port)
    yield f"{done.runtime} call", Mono(calls.reference)
    if calls.port_order:
        theirs, ours = ", ".join(calls.reference_order), ", ".join(calls.port_order)
        yield "Order", f"The parameter order differs: ({theirs}) in {done.runtime}, ({ours}) in the port."


def _own_row(result: Result) -> list[Inline]:
    causes = ", ".join(result.causes)
    if result.status in ("mismatch", "accepted"):
        word = "differs" if result.status == "mismatch" else "accepted"
        return [Mono(result.id), *result.contrast(), f"{word}: {causes}"]
    sides = result.expected, arranged_like(result.expected, result.got)
    numbers = [notation.contents(side, _AGREEING_DIGITS) for side in sides]
    return [Mono(result.id), *numbers, "agrees" if result.compared else "not compared"]


def own_numbers(results: Sequence[Result], runtime: str, most: int) -> list[Block]:
    """Set the two sides' answers to the user's own cases side by side, the worst first."""
    shown = sorted(results, key=lambda result: _SERIOUSNESS[result.status])[:most]
    blocks: list[Block] = [Table(["Case", runtime, "Port", "Result"], list(map(_own_row, shown)))]
    if len(results) > most:
        blocks.append(Paragraph(f"And {len(results) - most:,} more; --format json lists them all."))
    return blocks


def gap_blocks(gaps: Sequence[Gap], reasons: Mapping[str, str]) -> Iterator[Block]:
    for gap in gaps:
        last = ("Reason", reasons[gap.id]) if gap.id in reasons else ("Fix", gap.fix)
        yield Heading(gap.id, 3)
        yield Facts([("Gap", with_code(gap.sentence)), last])


def limit_facts(done: Verification, most_near_misses: int | None = None) -> Iterator[Fact]:
    """Say how strong the evidence is, and what it leaves out."""
    evidence = done.evidence
    if evidence.near_misses:
        caught = evidence.near_misses - len(evidence.not_caught)
        changes = f"{evidence.near_misses:,} small changes to the R code"
        yield "Near misses", f"{caught:,} of {changes} would have been caught."
    elif evidence.no_near_misses:
        why = evidence.no_near_misses
        yield "Near misses", f"None were tried, and no options were made up, because {why}."
    missed = [f"{miss.place}: a port that {miss.does}" for miss in evidence.not_caught[:most_near_misses]]
    if more := len(evidence.not_caught) - len(missed):
        missed.append(f"And {more:,} more; --verbose lists them all.")
    yield from labelled("Not caught", list(map(with_code, missed)))
    listed = {
        "Fuzzing": done.fuzzing,
        "R not run": "; ".join(map(str, evidence.r_not_run)),
        "Port not run": ", ".join(evidence.port_not_run),
        "Not compared": ", ".join(evidence.not_compared),
        "Not tested": f"{'; '.join(evidence.not_tested)}.",
    }
    yield from ((label, with_code(text)) for label, text in listed.items() if text)
