"""Write up a check: the verdict, why it failed and what to do, then a line for each package."""

from collections import Counter
from collections.abc import Sequence

from rparity.commands.atlas.glossary import prefixes
from rparity.commands.check import figures
from rparity.commands.check.expectations import Answered
from rparity.commands.check.run import Evidence
from rparity.core import notation
from rparity.core.result import Result
from rparity.core.tolerance import POLICY
from rparity.reports.causes import cause_blocks, findings
from rparity.reports.document import Block, Heading, Inline, Items, Mono, Paragraph, Table
from rparity.reports.report import Report

_FAULTS_SHOWN, _FAULTS_SHOWN_IF_VERBOSE = 3, 50


def _owner(evidence: Evidence, result: Result) -> Answered:
    """Return the reference that a result is about. Its name is a part of every id."""
    return next(evidence.answered[part] for part in result.id.split("/") if part in evidence.answered)


def _headline(evidence: Evidence, mismatches: Sequence[Result]) -> str:
    scope = f"{len(evidence.results):,} cases of {notation.counted(len(evidence.answered), 'function')}"
    faults = [f"{len(mismatches):,} of {scope} differ"] if mismatches else []
    if evidence.problems:
        faults.append(f"no case shows {notation.counted(len(evidence.problems), 'declared difference')}")
    live = sum(answered.live for answered in evidence.answered.values())
    source = f"{live} live, {len(evidence.answered) - live} recorded" if live else "recorded answers"
    return f"{'; '.join(faults) or f'all {scope} agree'} ({source})."


def _most_telling_first(evidence: Evidence, mismatches: Sequence[Result]) -> list[Result]:
    """Order mismatches so that each function's plainest comes before any function's second."""

    def obscurity(result: Result) -> tuple[bool, bool, int]:
        return result.group != "fuzz", "clean" not in result.case.tags, result.case.size

    seen = Counter[str]()
    rank: dict[str, tuple[int, int]] = {}
    for result in sorted(mismatches, key=obscurity):
        name = _owner(evidence, result).reference.name
        rank[result.id] = seen[name], len(rank)
        seen[name] += 1
    return sorted(mismatches, key=lambda result: rank[result.id])


def _why(evidence: Evidence, drift: Sequence[Result], wrong: Sequence[Result], verbose: bool) -> list[Block]:
    most = _FAULTS_SHOWN_IF_VERBOSE if verbose else _FAULTS_SHOWN
    blocks: list[Block] = []
    if moved := findings(drift, evidence.drift_causes):
        blocks.append(Heading("What moved since the recordings", anchor="moved"))
        blocks += cause_blocks(moved if verbose else moved[:1], ("recorded", "live"), drift=True)
    if lines := [*(result.describe() for result in wrong[:most]), *evidence.problems[:most]]:
        blocks += [Heading("Why it failed", anchor="mismatches"), Items(lines)]
    return blocks


def _what_next(evidence: Evidence, drift: Sequence[Result], wrong: Sequence[Result]) -> list[Block]:
    steps: list[Inline] = []
    if drift:
        record = Mono(f"rparity record {_owner(evidence, drift[0]).reference.name}")
        steps.append(["Install the version that was recorded, or keep the new answers with ", record, "."])
    if wrong:
        first = _owner(evidence, wrong[0])
        name = first.reference.name
        if first.live or first.reference.pinned:
            steps.append(f"Correct errmetrics, or what rparity's catalogue declares of {name}.")
        else:
            ask = Mono(f"rparity check {name} --live")
            steps.append(["Run ", ask, " to learn whether Python or the recording is wrong."])
    if evidence.problems:
        steps.append("Add a fixture that shows each such difference, or take it out of the declaration.")
    steps.append([Mono("--verbose"), " shows more of the faults, and ", Mono("--format json"), " all."])
    return [Heading("What to do next", anchor="next"), Items(steps)]


def _tally(evidence: Evidence, title: str, groups: dict[str, list[Answered]]) -> list[Block]:
    """Count the cases of each group of references. Groups that fail come first."""
    group_of = {item.reference.name: group for group, members in groups.items() for item in members}
    cases, differing = Counter[str](), Counter[str]()
    for result in evidence.results:
        group = group_of[_owner(evidence, result).reference.name]
        cases[group] += 1
        differing[group] += result.status == "mismatch"
    rows: list[list[Inline]] = []
    for group in sorted(groups, key=lambda group: not differing[group]):
        first = groups[group][0]
        source = f"{first.answers.header.versions()}, {'live' if first.live else 'recorded'}"
        rows.append([group, f"{cases[group]:,}", f"{differing[group]:,}", source])
    return [
        Heading(f"{title}s", anchor=f"{title.lower()}s"),
        Table([title, "Cases", "Differing", "Answers from"], rows),
    ]


def _packages(evidence: Evidence) -> list[Block]:
    packages: dict[str, list[Answered]] = {}
    for answered in evidence.answered.values():
        packages.setdefault(answered.reference.label, []).append(answered)
    explained = prefixes(answered.reference for answered in evidence.answered.values())
    return [*_tally(evidence, "Package", packages), *map(Paragraph, explained)]


def _details(evidence: Evidence) -> list[Block]:
    return [
        *figures.worked_examples(evidence),
        *_tally(evidence, "Function", {name: [answered] for name, answered in evidence.answered.items()}),
        *figures.every_difference(evidence),
        Heading("Tolerance", anchor="tolerance"),
        Paragraph(POLICY),
    ]


def _notes(evidence: Evidence) -> list[str]:
    notes = list(evidence.notes)
    if tally := evidence.fuzzing:
        notes.append(
            f"Fuzzing: {tally.inputs:,} inputs, {notation.counted(tally.mismatched, 'mismatch')}; "
            f"{tally.identical:,} of {tally.numeric:,} numeric results "
            f"({tally.identical / max(tally.numeric, 1):.2%}) are bit-identical."
        )
    return notes


def summarise(evidence: Evidence, verbose: bool = False) -> Report:
    mismatches = [result for result in evidence.results if result.status == "mismatch"]
    failed, notes = bool(mismatches or evidence.problems), _notes(evidence)
    blocks: list[Block] = [Items(notes)] if notes else []
    if failed:
        drift = [result for result in mismatches if result.group == "recording"]
        wrong = _most_telling_first(evidence, [item for item in mismatches if item.group != "recording"])
        blocks += _why(evidence, drift, wrong, verbose)
        blocks += _what_next(evidence, drift, wrong)
    blocks += _packages(evidence)
    if verbose:
        blocks += [*figures.highlights(evidence), *_details(evidence)]
    elif not failed:
        blocks += figures.highlights(evidence)
        blocks.append(Paragraph([Mono("--verbose"), " adds every function, difference and worked example."]))
    sources = {
        name: {"versions": item.answers.header.versions(), "live": item.live}
        for name, item in evidence.answered.items()
    }
    return Report(
        "rparity check",
        _headline(evidence, mismatches),
        evidence.results,
        list(evidence.drift_causes.values()),
        blocks,
        {"notes": notes, "sources": sources, "tolerance": POLICY},
        evidence.problems,
    )
