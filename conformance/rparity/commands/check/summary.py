"""Write up a check."""

from collections import Counter

from rparity.catalogue.choices import DIFFERENCES
from rparity.catalogue.witnesses import Witness, best_witness
from rparity.commands.check.run import Evidence
from rparity.core import notation
from rparity.core.comparison import POLICY
from rparity.core.result import Result
from rparity.reports.causes import cause_blocks, findings
from rparity.reports.document import Block, Facts, Heading, Inline, Items, Mono, Paragraph, Table
from rparity.reports.report import Report
from rparity_fixtures import Outcome

_MISMATCHES_SHOWN = 20


def _figure(outcome: Outcome) -> str:
    """Write a figure as it is quoted: to four digits, with any trailing zero of a rounded value."""
    if len(outcome.values) == 1 and isinstance(value := outcome.values[0], float) and 0 < abs(value) < 1000:
        return f"{value:.4g}" if abs(float(f"{value:.4g}") - value) < 1e-12 else f"{value:#.4g}"
    return notation.outcome(outcome, 4, message=False)


def _examples(evidence: Evidence) -> list[Block]:
    rows: list[list[Inline]] = [
        [Mono(example.id), ", ".join(_figure(result.got) for result in results), example.claim]
        for example, results in evidence.examples
        if not example.id.startswith("quirk/") and not example.id.endswith("/vectors")
    ]
    return (
        [
            Heading("Worked examples, with each figure the same in R and in Python", anchor="examples"),
            Table(["Expectation", "Figures", "Claim"], rows),
        ]
        if rows
        else []
    )


def _functions(evidence: Evidence) -> list[Block]:
    totals = Counter(result.id.partition("/")[0] for result in evidence.results)
    failed = Counter(
        result.id.partition("/")[0] for result in evidence.results if result.status == "mismatch"
    )
    packages: dict[str, list[str]] = {}
    sources: dict[str, str] = {}
    for name, answered in evidence.answered.items():
        verdict = f"{failed[name]}\xa0FAIL" if failed[name] else "ok"
        packages.setdefault(answered.reference.label, []).append(
            f"{answered.reference.function}\xa0{totals[name]}\xa0{verdict}"
        )
        sources[answered.reference.label] = (
            f"{answered.answers.header.versions()}, {'live' if answered.live else 'recorded'}"
        )
    facts: list[tuple[str, Inline]] = [
        (label, f"({sources[label]}) {', '.join(of)}") for label, of in packages.items()
    ]
    return [Heading("Functions, with their cases", anchor="functions"), Facts(facts)]


def _difference(witness: Witness) -> list[Inline]:
    theirs, otherwise = witness.values()
    return [Mono(witness.difference.id), witness.reference.name, theirs, otherwise]


def _differences(evidence: Evidence) -> list[Block]:
    by_difference: dict[str, list[Witness]] = {}
    for witness in evidence.witnesses:
        by_difference.setdefault(witness.difference.id, []).append(witness)
    rows = [_difference(best_witness(by_difference[id_])) for id_ in DIFFERENCES if id_ in by_difference]
    return [
        Heading(
            "Documented differences, on their witnesses (rparity explain NAME shows one)",
            anchor="differences",
        ),
        Table(["Difference", "Function", "Gives", "Without it"], rows),
    ] * bool(rows)


def _failures(evidence: Evidence, mismatches: list[Result]) -> list[Block]:
    blocks: list[Block] = []
    if drift := [result for result in mismatches if result.group == "recording"]:
        moved = findings(drift, evidence.drift_causes)
        blocks += [
            Heading("What moved since the recordings", anchor="moved"),
            *cause_blocks(moved, ("recorded", "live"), drift=True),
        ]
    others = sorted(
        (r for r in mismatches if r.group != "recording"), key=lambda r: (r.group != "fuzz", r.case.size)
    )
    lines = [result.describe() for result in others[:_MISMATCHES_SHOWN]] + evidence.problems[
        :_MISMATCHES_SHOWN
    ]
    if lines:
        blocks += [Heading("Mismatches", anchor="mismatches"), Items(lines)]
    if len(others) > _MISMATCHES_SHOWN:
        blocks.append(
            Paragraph(f"And {len(others) - _MISMATCHES_SHOWN:,} more; --format json lists them all.")
        )
    return blocks


def summarise(evidence: Evidence) -> Report:
    mismatches = [result for result in evidence.results if result.status == "mismatch"]
    scope = f"{len(evidence.results):,} cases of {notation.counted(len(evidence.answered), 'function')}"
    headline = f"{len(mismatches):,} of {scope} differ" if mismatches else f"all {scope} agree"
    if evidence.problems:
        headline += f"; {notation.counted(len(evidence.problems), 'declared difference')} without a witness"
    live = sum(answered.live for answered in evidence.answered.values())
    headline += (
        f" ({live} live, {len(evidence.answered) - live} recorded)." if live else " (recorded answers)."
    )
    notes = list(evidence.notes)
    if tally := evidence.fuzzing:
        notes.append(
            f"Fuzzing: {tally.inputs:,} inputs, {notation.counted(tally.mismatched, 'mismatch')}; "
            f"{tally.identical:,} of {tally.numeric:,} numeric results "
            f"({tally.identical / max(tally.numeric, 1):.2%}) are bit-identical."
        )
    blocks = [
        *([Items(notes)] if notes else []),
        *_failures(evidence, mismatches),
        *_examples(evidence),
        *_functions(evidence),
        *_differences(evidence),
        Heading("Tolerance", anchor="tolerance"),
        Paragraph(POLICY),
    ]
    sources = {
        name: {"versions": item.answers.header.versions(), "live": item.live}
        for name, item in evidence.answered.items()
    }
    facts = {"notes": notes, "sources": sources, "tolerance": POLICY}
    return Report(
        "rparity check",
        headline,
        evidence.results,
        list(evidence.drift_causes.values()),
        blocks,
        facts,
        evidence.problems,
    )
