"""Write up a verification."""

from collections import Counter
from collections.abc import Sequence

from rparity.commands.verify.settings import Pair, as_toml
from rparity.core import notation
from rparity.core.result import Result
from rparity.core.tolerance import POLICY
from rparity.reports.causes import EDGES, FORMS_GROUP, ORDINARY, OWN_DATA, Finding, cause_blocks
from rparity.reports.document import Block, Code, Facts, Heading, Inline, Items, Mono, Paragraph, Table
from rparity.reports.report import Report
from rparity_fixtures.errors import suggestion

_OWN_ROWS_SHOWN = 10


def _both_stop(result: Result) -> bool:
    return result.group == OWN_DATA and result.status == "match" and result.expected.error is not None


def _headline(results: Sequence[Result], problems: Sequence[str]) -> str:
    counts: Counter[tuple[str, str]] = Counter((result.group, result.status) for result in results)
    parts = []
    for group in (OWN_DATA, ORDINARY, EDGES, FORMS_GROUP):
        total = sum(count for (of, _), count in counts.items() if of == group)
        others = [
            f"{counts[group, word]:,} {word}" for word in ("accepted", "refused") if counts[group, word]
        ]
        if total:
            agreeing = (
                f"{counts[group, 'match']:,} of {total:,} agree"
                if counts[group, "match"] < total
                else f"all {total:,} agree"
            )
            if group == OWN_DATA and (stopped := sum(map(_both_stop, results))):
                agreeing += f" ({stopped:,} because both sides stop)"
            parts.append(f"{group}: {', '.join([agreeing, *others])}")
    failing = {group for group, status in counts if status == "mismatch"}
    lead = ""
    if failing and failing <= {EDGES, FORMS_GROUP} and any(group == ORDINARY for group, _ in counts):
        lead = "only beyond ordinary inputs. "
    elif problems and not failing:
        lead = "an acceptance no longer applies. "
    text = "; ".join(parts) + "."
    if not any(result.expected.has_value for result in results):
        text += " No number was compared."
    return lead + (text[0].upper() + text[1:] if lead else text)


def _stale_acceptances(pair: Pair, found: Sequence[Finding]) -> list[str]:
    causes = {finding.cause.id: finding.cause for finding in found}
    problems = []
    for id_, reason in pair.accept.items():
        if id_ not in causes:
            problems.append(
                f"{id_} is accepted ({reason}), but no case shows it. Remove it.{suggestion(id_, causes)}"
            )
        elif not causes[id_].acceptable:
            problems.append(
                f"{id_} cannot be accepted, because it predicts no outcome. Fix it, or --skip its inputs."
            )
    return problems


def _own_failures(results: Sequence[Result], runtime: str) -> list[Block]:
    failed = [result for result in results if result.group == OWN_DATA and result.status == "mismatch"]
    if not failed:
        return []
    rows: list[list[Inline]] = [
        [
            Mono(result.id),
            *notation.contrast(result.expected, result.got, message=False),
            ", ".join(result.causes),
        ]
        for result in failed[:_OWN_ROWS_SHOWN]
    ]
    blocks: list[Block] = [
        Heading("On your data", anchor="data"),
        Table(["Case", runtime, "Port", "Causes"], rows),
    ]
    if len(failed) > len(rows):
        blocks.append(Paragraph(f"And {len(failed) - len(rows):,} more; --format json lists them all."))
    return blocks


def sign_off(
    pair: Pair,
    results: Sequence[Result],
    found: Sequence[Finding],
    facts: dict[str, str],
    not_tested: list[str],
    runtime: str,
) -> Report:
    """`facts` say what was called and who answered; `runtime` is the reference's short name."""
    problems = _stale_acceptances(pair, found)
    accepted = [item for item in found if item.cause.id in pair.accept and item.cause.acceptable]
    open_ = [item for item in found if item not in accepted]
    narrowing = [
        f"{word} {', '.join(tags)}" for word, tags in (("only", pair.only), ("without", pair.skip)) if tags
    ]
    headline = _headline(results, problems) + (f" Narrowed: {'; '.join(narrowing)}." if narrowing else "")
    shown: list[tuple[str, Inline]] = [
        (label, Mono(text) if label == "Call" else text) for label, text in facts.items()
    ]
    blocks: list[Block] = [Facts(shown), *_own_failures(results, runtime)]
    if problems:
        blocks += [Heading("Acceptances that do not apply", anchor="stale"), Items(problems)]
    if open_:
        blocks += [Heading("Causes", anchor="causes"), *cause_blocks(open_, (runtime, "port"))]
    if accepted:
        blocks += [
            Heading("Accepted differences", anchor="accepted"),
            *cause_blocks(accepted, (runtime, "port"), pair.accept),
        ]
    if acceptable := [item.cause.id for item in open_ if item.cause.acceptable]:
        blocks += [
            Heading("Intended?", anchor="accept"),
            Paragraph("To accept a difference, paste its line into pyproject.toml and give the reason."),
            Code(as_toml(pair, acceptable)),
        ]
    if refused := [result.case.form for result in results if result.status == "refused"]:
        not_tested = [f"forms that the port refuses ({', '.join(refused)})", *not_tested]
    blocks += [
        Heading("Limits of this verdict", anchor="limits"),
        Facts([("Not tested", f"{'; '.join(not_tested)}."), ("Tolerance", POLICY)]),
    ]
    machine_facts = {
        **{label.lower(): text for label, text in facts.items()},
        "only": pair.only,
        "skip": pair.skip,
        "accepted": pair.accept,
        "not_tested": not_tested,
        "tolerance": POLICY,
    }
    return Report(
        str(pair), headline, results, [item.cause for item in found], blocks, machine_facts, problems
    )
