"""Write up a verification."""

import platform
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np

from rparity.commands.verify.settings import Pair, as_toml
from rparity.core.case import EDGES, FORMS_GROUP, GROUPS, ORDINARY, OWN_DATA
from rparity.core.evidence import Evidence, Gap
from rparity.core.result import Result
from rparity.core.to_python import CONTAINER_WORDS, Container
from rparity.core.tolerance import POLICY
from rparity.reports.causes import Finding, cause_blocks
from rparity.reports.document import Block, Code, Facts, Heading, Inline, Items, Mono, Paragraph, Table
from rparity.reports.report import Report
from rparity_fixtures.errors import suggestion

_OWN_ROWS_SHOWN = 10
_NEAR_MISSES_SHOWN = 10
_SHARING = (
    "This pair needs cases that git ignores, so it will not replay in CI. To share them, commit the data "
    "file, or run rparity capture with --output DIR and name that file under `cases`; then record again."
)


@dataclass(frozen=True)
class Verification:
    """Everything that a report of one pair says."""

    pair: Pair
    results: Sequence[Result]
    findings: Sequence[Finding]
    evidence: Evidence
    port_call: str
    reference_call: str
    reference: str  # Who answered.
    runtime: str  # The reference's short name.
    container: Container
    fuzzing: str
    notes: Sequence[str]
    not_passed: Sequence[str]  # Optional arguments of the user's calls that the port lacks.
    needs_private_cases: bool
    lacks_private_cases: bool


def _tally(results: Sequence[Result]) -> str:
    """Only compared values count as agreement."""
    counts = Counter(
        "apart" if result.status == "match" and not result.compared else result.status for result in results
    )
    total = len(results) - counts["apart"] - counts["refused"]
    if counts["match"] < total:
        parts = [f"{counts['match']:,} of {total:,} agree"]
    else:
        parts = [f"all {total:,} agree" if total else "none compared"]
    parts += [f"{counts[word]:,} {word}" for word in ("accepted", "refused") if counts[word]]
    return ", ".join([*parts, *([f"{counts['apart']:,} without a value"] if counts["apart"] else [])])


def _headline(pair: Pair, results: Sequence[Result], problems: Sequence[str], gaps: Sequence[Gap]) -> str:
    groups: dict[str, list[Result]] = {group: [] for group in GROUPS}
    for result in results:
        groups[result.group].append(result)
    text = "; ".join(f"{group}: {_tally(members)}" for group, members in groups.items() if members) + "."
    failing = {result.group for result in results if result.status == "mismatch"}
    lead = ""
    if gaps and (not failing or gaps[0].outweighs_mismatch):
        lead = f"too little evidence ({', '.join(gap.id for gap in gaps)}). "
    elif failing and failing <= {EDGES, FORMS_GROUP} and groups[ORDINARY]:
        lead = "only beyond ordinary inputs. "
    elif problems and not failing:
        lead = "an acceptance no longer applies. "
    narrowing = [
        f"{word} {', '.join(tags)}" for word, tags in (("only", pair.only), ("without", pair.skip)) if tags
    ]
    return (
        lead
        + (text[0].upper() + text[1:] if lead else text)
        + (f" Narrowed: {'; '.join(narrowing)}." if narrowing else "")
    )


def _stale_acceptances(done: Verification) -> Iterator[str]:
    """An acceptance may be for private cases, and is let be where those are absent."""
    causes = {finding.cause.id: finding.cause for finding in done.findings}
    gaps = {gap.id for gap in done.evidence.gaps}
    for id_, reason in done.pair.accept.items():
        if id_ in causes and not causes[id_].acceptable:
            yield f"{id_} cannot be accepted, because it predicts no outcome. Fix it, or --skip its inputs."
        elif id_ not in causes and id_ not in gaps and not done.lacks_private_cases:
            close = suggestion(id_, [*causes, *gaps])
            yield f"{id_} is accepted ({reason}), but no case shows it. Remove it.{close}"


def _own_failures(results: Sequence[Result], runtime: str) -> list[Block]:
    failed = [result for result in results if result.group == OWN_DATA and result.status == "mismatch"]
    if not failed:
        return []
    rows: list[list[Inline]] = [
        [Mono(result.id), *result.contrast(message=False), ", ".join(result.causes)]
        for result in failed[:_OWN_ROWS_SHOWN]
    ]
    blocks: list[Block] = [
        Heading("On your data", anchor="data"),
        Table(["Case", runtime, "Port", "Causes"], rows),
    ]
    if len(failed) > len(rows):
        blocks.append(Paragraph(f"And {len(failed) - len(rows):,} more; --format json lists them all."))
    return blocks


def _gap_blocks(gaps: Sequence[Gap], reasons: dict[str, str]) -> Iterator[Block]:
    for gap in gaps:
        yield Heading(gap.id, 3)
        yield Facts(
            [("Gap", gap.sentence), ("Reason", reasons[gap.id]) if gap.id in reasons else ("Fix", gap.fix)]
        )


def _strength(evidence: Evidence) -> Iterator[tuple[str, Inline]]:
    if evidence.near_misses:
        caught = evidence.near_misses - len(evidence.not_caught)
        yield (
            "Near misses",
            f"{caught:,} of {evidence.near_misses:,} small changes to the R code would have been caught.",
        )
    elif evidence.no_near_misses:
        yield (
            "Near misses",
            f"None were tried, and no options were made up, because {evidence.no_near_misses}.",
        )
    for number, miss in enumerate(evidence.not_caught[:_NEAR_MISSES_SHOWN]):
        yield "" if number else "Not caught", f"{miss.place}: a port that {miss.does}"
    if (more := len(evidence.not_caught) - _NEAR_MISSES_SHOWN) > 0:
        yield "", f"And {more:,} more; --format json lists them all."
    listed = {
        "R not run": "; ".join(map(str, evidence.r_not_run)),
        "Port not run": ", ".join(evidence.port_not_run),
        "Not compared": ", ".join(evidence.not_compared),
        "Not tested": f"{'; '.join(evidence.not_tested)}.",
        "Tolerance": POLICY,
    }
    yield from ((label, text) for label, text in listed.items() if text)


def _notes(done: Verification) -> list[str]:
    notes = list(done.notes)
    if done.not_passed:
        notes.append(
            f"Your calls set {', '.join(done.not_passed)}, which the port does not take. Only R got that."
        )
    return [*notes, *([_SHARING] if done.needs_private_cases else [])]


def sign_off(done: Verification) -> Report:
    pair, results, evidence, names = done.pair, done.results, done.evidence, (done.runtime, "port")
    problems, notes = list(_stale_acceptances(done)), _notes(done)
    accepted = [item for item in done.findings if item.cause.id in pair.accept and item.cause.acceptable]
    open_ = [item for item in done.findings if item not in accepted]
    gaps = [gap for gap in evidence.gaps if gap.id not in pair.accept]
    python = f"Python {platform.python_version()}, NumPy {np.__version__}, rparity {version('rparity')}"
    facts = {
        "Call": f"{done.port_call} against {done.reference_call}",
        "Reference": done.reference,
        "Port": f"{pair.port}: {python}; given {CONTAINER_WORDS[done.container]}",
        **({"Fuzzing": done.fuzzing} if done.fuzzing else {}),
    }
    blocks: list[Block] = [
        Facts([(label, Mono(text) if label == "Call" else text) for label, text in facts.items()])
    ]
    if notes:
        blocks.append(Items(notes))
    if gaps:
        blocks += [Heading("Gaps in the evidence", anchor="gaps"), *_gap_blocks(gaps, {})]
    blocks += _own_failures(results, done.runtime)
    if problems:
        blocks += [Heading("Acceptances that do not apply", anchor="stale"), Items(problems)]
    if open_:
        blocks += [Heading("Causes", anchor="causes"), *cause_blocks(open_, names)]
    if (accepted_gaps := [gap for gap in evidence.gaps if gap.id in pair.accept]) or accepted:
        blocks += [
            Heading("Accepted differences", anchor="accepted"),
            *cause_blocks(accepted, names, pair.accept),
        ]
        blocks += _gap_blocks(accepted_gaps, pair.accept)
    if acceptable := [*(item.cause.id for item in open_ if item.cause.acceptable), *(gap.id for gap in gaps)]:
        blocks += [
            Heading("Intended?", anchor="accept"),
            Paragraph("To accept a difference, paste its line into pyproject.toml and give the reason."),
            Code(as_toml(pair, acceptable)),
        ]
    blocks += [Heading("Limits of this verdict", anchor="limits"), Facts(list(_strength(evidence)))]
    machine_facts = {
        **{label.lower(): text for label, text in facts.items()},
        "container": done.container,
        "only": pair.only,
        "skip": pair.skip,
        "accepted": pair.accept,
        "notes": notes,
        "gaps": [
            {"id": gap.id, "sentence": gap.sentence, "fix": gap.fix, "accepted": gap.id in pair.accept}
            for gap in evidence.gaps
        ],
        "near_misses": {
            "tried": evidence.near_misses,
            "not_caught": [
                {"id": miss.id, "place": miss.place.where, "code": miss.place.code, "does": miss.does}
                for miss in evidence.not_caught
            ],
        },
        "not_run": {"reference": list(map(str, evidence.r_not_run)), "port": evidence.port_not_run},
        "not_compared": evidence.not_compared,
        "not_tested": evidence.not_tested,
        "tolerance": POLICY,
    }
    causes = [item.cause for item in done.findings]
    return Report(
        str(pair),
        _headline(pair, results, problems, gaps),
        results,
        causes,
        blocks,
        machine_facts,
        problems,
        gaps,
    )
