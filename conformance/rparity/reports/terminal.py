"""One pair on a terminal: why it did not pass, what to do next, and the limits of the verdict."""

from collections.abc import Iterator, Sequence

from rparity.core.to_python import CONTAINER_WORDS
from rparity.core.tolerance import POLICY
from rparity.reports import sections
from rparity.reports.causes import cause_blocks
from rparity.reports.document import Block, Code, Fact, Facts, Heading, Items, Paragraph
from rparity.reports.verification import Verification

_OWN_ROWS, _OWN_ROWS_IF_VERBOSE = 5, 1000
_NEAR_MISSES = 10


def _sides(done: Verification, verbose: bool) -> Facts:
    facts: list[Fact] = [*sections.call_facts(done), ("Reference", done.reference)]
    if verbose or done.container != "arrays":
        facts.append(("Port", f"{done.name.port}: given {CONTAINER_WORDS[done.container]}"))
    return Facts(facts)


def _own_data(done: Verification, verbose: bool) -> Iterator[Block]:
    shown = [result for result in done.own_results if verbose or result.status == "mismatch"]
    if shown:
        yield Heading("On your data")
        yield from sections.own_numbers(shown, done.runtime, _OWN_ROWS_IF_VERBOSE if verbose else _OWN_ROWS)


def _why(done: Verification, problems: Sequence[str]) -> Iterator[Block]:
    if done.open_findings:
        yield Heading("Why they differ")
        yield from cause_blocks(done.open_findings, (done.runtime, "port"))
    if problems:
        yield from (Heading("Acceptances that do not apply"), Items(problems))


def _what_next(done: Verification) -> Iterator[Block]:
    causes = [item.cause for item in done.open_findings]
    gaps = [gap.id for gap in done.open_gaps]
    if not (causes or gaps):
        return
    step = "Fix each of these and run again."
    yield Heading("What to do next")
    if acceptable := [*(cause.id for cause in causes if cause.acceptable), *gaps]:
        yield Paragraph(f"{step} To accept one as it is, put its line, with a reason, in pyproject.toml:")
        yield Code(done.entry(acceptable))
    else:
        yield Paragraph(step)


def _accepted(done: Verification, verbose: bool) -> Iterator[Block]:
    if done.accepted_ids:
        yield Heading("Accepted differences")
        names = done.runtime, "port"
        yield from cause_blocks(done.accepted_findings, names, done.reasons, witnesses=verbose)
        yield from sections.gap_blocks(done.accepted_gaps, done.reasons)


def pair_blocks(done: Verification, problems: Sequence[str], verbose: bool, alone: bool) -> Iterator[Block]:
    """Unless the pair is `alone`, its notes and the tolerance are left for the summary of all pairs."""
    yield _sides(done, verbose)
    if alone and done.notes:
        yield Items(done.notes)
    if done.open_gaps:
        yield Heading("Gaps in the evidence")
        yield from sections.gap_blocks(done.open_gaps, {})
    yield from _own_data(done, verbose)
    yield from _why(done, problems)
    yield from _what_next(done)
    if alone or verbose:
        yield from _accepted(done, verbose)
        limits = list(sections.limit_facts(done, None if verbose else _NEAR_MISSES))
        if alone:
            limits.append(("Tolerance", POLICY))
        yield from (Heading("Limits of this verdict"), Facts(limits))
