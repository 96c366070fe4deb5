"""Show mismatches grouped by cause, the most serious first."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rparity.core import notation
from rparity.core.case import FORMS_GROUP, ORDINARY, OWN_DATA
from rparity.core.result import Cause, Result
from rparity.reports.document import Block, Fact, Facts, Heading, Inline, Mono, with_code

_NO_ODDITY = {"clean", "real", "seeded", "data", "captured", "cases", "fuzz"}
_PLACES_SHOWN = 3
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


def _sentence(cause: Cause) -> Inline:
    if cause.place and cause.sentence.startswith(cause.place):
        return [Mono(cause.place, quoted=True), *with_code(cause.sentence.removeprefix(cause.place))]
    return with_code(cause.sentence)


def _witness_facts(witness: Result, cause: Cause, names: tuple[str, str]) -> Iterator[Fact]:
    """Show the inputs and both answers. Where a result has parts, each part that differs gets a line."""
    inputs = Mono(notation.inputs(witness.case.arguments))
    others = [id_ for id_ in witness.causes if id_ != cause.id]
    source = f"({witness.id}, with {', '.join(others)})" if others else f"({witness.id})"
    places = witness.places()
    if any(place.path for place in places):
        yield "Witness", [inputs, f" {source}"]
        for _, path, expected, got in places[:_PLACES_SHOWN]:
            yield "", f"At {path or 'the whole result'}: {names[0]} {expected}, {names[1]} {got}"
        if len(places) > _PLACES_SHOWN:
            yield "", "More places differ."
    else:
        expected, got = witness.contrast()
        yield "Witness", [inputs, f": {names[0]} {expected}, {names[1]} {got} {source}"]
    if aside := witness.aside():
        yield "", aside


def cause_blocks(
    found: Sequence[Finding],
    names: tuple[str, str],
    reasons: Mapping[str, str] | None = None,
    drift: bool = False,
    witnesses: bool = True,
) -> list[Block]:
    """`names` are those of the side that was expected and of the side that was checked.

    An accepted cause shows its reason in place of a fix, and drift shows the functions that moved.
    """
    blocks: list[Block] = []
    for number, (cause, results, witness) in enumerate(found, start=1):
        facts: list[Fact] = [("Cause", _sentence(cause))]
        if witnesses:
            facts += _witness_facts(witness, cause, names)
        if cause.ties:
            facts.append(("Tie", f"These outcomes fit {' or '.join(cause.ties)} just as well."))
        if drift:
            facts.append(("In", ", ".join(dict.fromkeys(result.id.partition("/")[0] for result in results))))
        elif reasons:
            facts.append(("Reason", reasons[cause.id]))
        else:
            facts.append(("Fix", with_code(cause.fix)))
        blocks += [
            Heading(f"{number}. {cause.id} ({notation.counted(len(results), 'case')})", 3),
            Facts(facts),
        ]
    return blocks
