"""Count a verification's cases, and put the counts in words. Only compared values count as agreement."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rparity.core.case import EDGES, FORMS_GROUP, ORDINARY
from rparity.core.notation import counted
from rparity.core.result import Result
from rparity.reports.verification import Verification


class Tally(NamedTuple):
    agree: int
    accepted: int
    differ: int
    no_value: int  # Both sides stop, or give only NA.
    refused: int  # The port need not take the input, and did not.

    @classmethod
    def of(cls, results: Iterable[Result]) -> "Tally":
        counts = Counter(
            "no value" if result.status == "match" and not result.compared else result.status
            for result in results
        )
        return cls(*(counts[key] for key in ("match", "accepted", "mismatch", "no value", "refused")))

    @property
    def compared(self) -> int:
        return self.agree + self.accepted + self.differ

    def __str__(self) -> str:
        if not self.compared:
            return "none compared"
        if self.agree == self.compared:
            return f"all {self.agree:,} agree"
        if self.accepted == self.compared:
            return f"all {self.accepted:,} differ as accepted"
        text = f"{self.agree:,} of {self.compared:,} agree" if self.differ else f"{self.agree:,} agree"
        if self.accepted:
            text += f", {self.accepted:,} {'differs' if self.accepted == 1 else 'differ'} as accepted"
        return text


def _lead(done: Verification, problems: Sequence[str]) -> str:
    """Say why the verdict is worse than the counts suggest, or the counts worse than the port."""
    failing = {result.group for result in done.results if result.status == "mismatch"}
    gaps = done.open_gaps
    if gaps and (not failing or gaps[0].outweighs_mismatch):
        return f"too little evidence ({', '.join(gap.id for gap in gaps)})."
    if failing and failing <= {EDGES, FORMS_GROUP} and ORDINARY in done.groups:
        return "only beyond ordinary inputs."
    if problems and not failing:
        return "an acceptance no longer applies."
    return ""


def _not_counted(done: Verification) -> str:
    whole, own = Tally.of(done.results), Tally.of(done.own_results)
    parts = []
    if whole.no_value:
        yours = f" ({own.no_value:,} from your data)" if own.no_value else ""
        parts.append(f"{counted(whole.no_value, 'case')} where both sides refuse the input or give NA{yours}")
    if whole.refused:
        parts.append(f"{counted(whole.refused, 'optional case')} that the port does not take")
    return f"Not counted: {', and '.join(parts)}." if parts else ""


def _narrowed(done: Verification) -> str:
    return f"Narrowed: {done.narrowing}." if done.narrowing else ""


def headline(done: Verification, problems: Sequence[str]) -> str:
    """Write the terminal's first line, which has a count for each group of cases."""
    counts = "; ".join(f"{group}: {Tally.of(members)}" for group, members in done.groups.items()) + "."
    if lead := _lead(done, problems):
        counts = counts[0].upper() + counts[1:]
    return " ".join(filter(None, [lead, counts, _not_counted(done), _narrowed(done)]))


def _totals(whole: Tally, runtime: str) -> str:
    cases = counted(whole.compared, "case")
    if not whole.compared:
        return f"0 cases were compared, so none can be said to agree with {runtime}."
    if whole.agree == whole.compared:
        return f"All {cases} compared agree with {runtime}."
    if whole.accepted == whole.compared:
        return f"All {cases} compared differ from {runtime} in a way that was accepted."
    parts = [f"{whole.agree:,} agree with {runtime}"]
    if whole.differ:
        parts.append(f"{whole.differ:,} differ")
    if whole.accepted:
        parts.append(f"{whole.accepted:,} differ in a way that was accepted")
    return f"Of {cases} compared, {', '.join(parts[:-1])} and {parts[-1]}."


def in_short(done: Verification, problems: Sequence[str]) -> str:
    """Write the sign-off page's first line, which has the totals."""
    lead = _lead(done, problems)
    sentences = [lead[:1].upper() + lead[1:], _totals(Tally.of(done.results), done.runtime)]
    if done.own_results and not Tally.of(done.own_results).compared:
        sentences.append("None of your own cases gave a value to compare.")
    if done.accepted_gaps:
        sentences.append(f"Accepted: {counted(len(done.accepted_gaps), 'gap')} in the evidence.")
    return " ".join(filter(None, [*sentences, _narrowed(done)]))
