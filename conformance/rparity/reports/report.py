"""A verdict, and the results that it rests on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING

from rparity.core.evidence import Gap
from rparity.core.result import Cause, Result
from rparity.reports import terminal, text
from rparity.reports.document import Banner, Block
from rparity.reports.verification import PairName, Verification
from rparity_fixtures import Outcome

if TYPE_CHECKING:
    import pandas as pd


class Verdict(IntEnum):
    """Its value is the exit status."""

    PARITY = 0
    MISMATCH = 1
    COULD_NOT_CHECK = 2

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


@dataclass(frozen=True, repr=False)
class Report:
    """`problems` fail the run though no case does. Without results, `headline` says why there are none."""

    subject: str
    headline: str
    results: Sequence[Result] = ()
    causes: Sequence[Cause] = ()
    blocks: Sequence[Block] = ()
    facts: Mapping[str, object] = field(default_factory=dict)
    problems: Sequence[str] = ()
    gaps: Sequence[Gap] = ()  # Those in the evidence that are not accepted.
    pair: PairName | None = None  # If it is a report of `verify`.
    verification: Verification | None = None  # If that pair ran. It takes the place of `blocks` and `facts`.
    seconds: float = 0.0
    verbose: bool = False

    @classmethod
    def could_not_check(cls, subject: str, reason: object) -> "Report":
        return cls(subject, str(reason))

    @property
    def mismatches(self) -> list[Result]:
        return [result for result in self.results if result.status == "mismatch"]

    @property
    def verdict(self) -> Verdict:
        if not self.results or any(gap.outweighs_mismatch for gap in self.gaps):
            return Verdict.COULD_NOT_CHECK
        if self.mismatches:
            return Verdict.MISMATCH
        if self.gaps:
            return Verdict.COULD_NOT_CHECK
        return Verdict.MISMATCH if self.problems else Verdict.PARITY

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.PARITY

    def __bool__(self) -> bool:
        """So that `assert report` can fail."""
        return self.passed

    @property
    def rests_on_acceptances(self) -> bool:
        return self.passed and self.verification is not None and bool(self.verification.accepted_ids)

    @property
    def full_name(self) -> str:
        """Its subject, with the settings that tell a pair from others."""
        return f"{self.subject} ({self.pair.variant})" if self.pair and self.pair.settings else self.subject

    @property
    def banner(self) -> Banner:
        return Banner(self.verdict.label, self.headline, self.rests_on_acceptances)

    def document(self, alone: bool = True) -> list[Block]:
        if self.verification:
            return [self.banner, *terminal.pair_blocks(self.verification, self.problems, self.verbose, alone)]
        return [self.banner, *self.blocks]

    def render(self, format: str = "html") -> str:
        """Return what `--format` would write: "html", "markdown", "json", "junit" or "text"."""
        from rparity.reports.formats import FORMATS

        if format not in FORMATS:
            raise ValueError(f"There is no format {format!r}. The formats are: {', '.join(FORMATS)}.")
        return FORMATS[format]([self])

    def __str__(self) -> str:
        return text.render(self.document())

    __repr__ = __str__

    def to_frame(self) -> "pd.DataFrame":
        """Return one row for each case. A value is a float, a tuple of them, or None after an error."""
        import pandas as pd

        table = {
            "case": [result.id for result in self.results],
            "group": [result.group for result in self.results],
            "tags": [result.case.tags for result in self.results],
            "status": [result.status for result in self.results],
            "causes": [result.causes for result in self.results],
            "expected": [_cell(result.expected) for result in self.results],
            "got": [_cell(result.got) for result in self.results],
            "expected_error": [result.expected.error for result in self.results],
            "got_error": [result.got.error for result in self.results],
        }
        return pd.DataFrame(table)


def _cell(outcome: Outcome) -> object:
    if outcome.error is not None:
        return None
    return outcome.values[0] if len(outcome.values) == 1 else outcome.values
