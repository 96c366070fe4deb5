"""All that a report of one pair can say."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rparity.core.case import GROUPS, OWN_DATA
from rparity.core.evidence import Evidence, Gap
from rparity.core.result import Result
from rparity.core.to_python import Container
from rparity.reports.causes import Finding
from rparity.reports.identity import Identity


class PairName(NamedTuple):
    """`settings` tell apart the pairs of one port and one reference."""

    port: str
    against: str
    settings: Sequence[str] = ()

    @property
    def variant(self) -> str:
        return ", ".join(self.settings)


class Calls(NamedTuple):
    """Each side's call, and the parameters of each that take the same values in another order, if any do."""

    port: str
    reference: str
    port_order: Sequence[str] = ()
    reference_order: Sequence[str] = ()


@dataclass(frozen=True)
class Verification:
    name: PairName
    only: Sequence[str]
    skip: Sequence[str]
    reasons: Mapping[str, str]  # Why each accepted cause or gap is accepted.
    results: Sequence[Result]
    findings: Sequence[Finding]
    evidence: Evidence
    calls: Calls
    reference: str  # Who answered.
    runtime: str  # The reference's short name.
    container: Container
    fuzzing: str
    notes: Sequence[str]
    entry: Callable[[list[str]], str]  # Writes the pair for pyproject.toml, with these ids to accept.
    identify: Callable[[], Identity]  # Slow, so it is called only for the formats that show fingerprints.

    @cached_property
    def identity(self) -> Identity:
        return self.identify()

    @cached_property
    def groups(self) -> dict[str, list[Result]]:
        groups: dict[str, list[Result]] = {group: [] for group in GROUPS}
        for result in self.results:
            groups[result.group].append(result)
        return {group: members for group, members in groups.items() if members}

    @property
    def own_results(self) -> list[Result]:
        return self.groups.get(OWN_DATA, [])

    def _is_accepted(self, finding: Finding) -> bool:
        return finding.cause.id in self.reasons and finding.cause.acceptable

    @property
    def accepted_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if self._is_accepted(finding)]

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if not self._is_accepted(finding)]

    @property
    def accepted_gaps(self) -> list[Gap]:
        return [gap for gap in self.evidence.gaps if gap.id in self.reasons]

    @property
    def open_gaps(self) -> list[Gap]:
        return [gap for gap in self.evidence.gaps if gap.id not in self.reasons]

    @property
    def accepted_ids(self) -> list[str]:
        return [*(item.cause.id for item in self.accepted_findings), *(gap.id for gap in self.accepted_gaps)]

    @property
    def narrowing(self) -> str:
        tags = {"only": self.only, "without": self.skip}
        return "; ".join(f"{word} {', '.join(names)}" for word, names in tags.items() if names)
