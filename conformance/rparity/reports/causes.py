"""Show mismatches grouped by cause, the most serious first."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rparity.core import notation
from rparity.core.case import FORMS_GROUP, ORDINARY, OWN_DATA
from rparity.core.result import Cause, Result
from rparity.reports.document import Block, Facts, Heading, Inline, Mono

_NO_ODDITY = {"clean", "real", "seeded", "data", "captured", "cases", "fuzz"}
SMALL_WITNESS = 16  # Values; a larger one is shrunk where that can be done.


class Finding(NamedTuple):
    cause: Cause
    results: list[Result]
    witness: Result


def _seriousness(finding: Finding) -> tuple[bool | int, ...]:
    groups = {result.group for result in finding.results}
    return (
        OWN_DATA not in groups,
        groups == {FORMS_GROUP},
        ORDINARY not in groups,
        finding.witness.got.fault is None,
        not (finding.witness.got.has_value and finding.witness.expected.error is None),  # A wrong number.
        not finding.witness.got.has_value,
        -len(finding.results),
    )


def _clarity(result: Result) -> tuple[bool | int, ...]:
    """Among small inputs prefer one cause, one oddity and a number on some side; then the smallest."""
    oddities = len({*result.case.tags} - _NO_ODDITY)
    numbers = result.got.has_value or result.expected.has_value
    large = result.case.size > SMALL_WITNESS
    return result.group == FORMS_GROUP, large, len(result.causes), oddities, not numbers, result.case.size


def findings(results: Iterable[Result], causes: Mapping[str, Cause]) -> list[Finding]:
    by_cause: dict[str, list[Result]] = {}
    for result in results:
        for cause in result.causes:
            by_cause.setdefault(cause, []).append(result)
    found = [Finding(causes[id_], group, min(group, key=_clarity)) for id_, group in by_cause.items()]
    return sorted(found, key=_seriousness)


def cause_blocks(
    found: Sequence[Finding],
    names: tuple[str, str],
    reasons: Mapping[str, str] | None = None,
    drift: bool = False,
) -> list[Block]:
    """`names` are those of the side that was expected and of the side that was checked.

    An accepted cause shows its reason in place of a fix, and drift shows the functions that moved.
    """
    blocks: list[Block] = []
    for number, (cause, results, witness) in enumerate(found, start=1):
        expected, got = witness.contrast()
        others = [id_ for id_ in witness.causes if id_ != cause.id]
        shown = f": {names[0]} {expected}, {names[1]} {got} ({witness.id}"
        shown += f", with {', '.join(others)})" if others else ")"
        facts: list[tuple[str, Inline]] = [
            ("Cause", cause.sentence),
            ("Witness", [Mono(notation.inputs(witness.case.arguments)), shown]),
        ]
        if cause.ties:
            facts.append(("Tie", f"These outcomes fit {' or '.join(cause.ties)} just as well."))
        if drift:
            facts.append(("In", ", ".join(dict.fromkeys(result.id.partition("/")[0] for result in results))))
        elif reasons:
            facts.append(("Reason", reasons[cause.id]))
        else:
            facts.append(("Fix", cause.fix))
        blocks += [
            Heading(f"{number}. {cause.id} ({notation.counted(len(results), 'case')})", 3),
            Facts(facts),
        ]
    return blocks
