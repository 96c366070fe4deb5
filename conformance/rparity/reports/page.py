"""The sign-off page: the verdicts, the user's numbers, the evidence, and exactly what was checked."""

from collections.abc import Iterator, Sequence

from rparity.core.case import EDGES, FORMS_GROUP, ORDINARY, OWN_DATA, VARIATIONS
from rparity.core.notation import counted
from rparity.core.to_python import CONTAINER_WORDS
from rparity.core.tolerance import POLICY
from rparity.reports import sections, summary
from rparity.reports.causes import cause_blocks
from rparity.reports.document import (
    Block,
    Fact,
    Facts,
    Heading,
    Inline,
    Items,
    Link,
    Mono,
    Paragraph,
    Signatures,
    Table,
)
from rparity.reports.identity import Checkout, Fingerprint
from rparity.reports.report import Report
from rparity.reports.tally import Tally, in_short
from rparity.reports.verification import Verification

_OWN_ROWS = 200
_DIGEST_SHOWN = 16
_MEANING = (
    "PARITY means that the port gave the reference's answer on every case compared, apart from any "
    "accepted differences; it does not mean that the formula is right, or that the two agree on inputs "
    "that were not tested."
)
_INPUTS = {
    OWN_DATA: "Your data",
    VARIATIONS: "Variations of your data",
    ORDINARY: "Ordinary inputs",
    EDGES: "Edges, such as missing values and zeros",
    FORMS_GROUP: "Python forms, such as lists and Series",
}


def _checkout(checkout: Checkout | None) -> Inline:
    if checkout is None:
        return "None. Git has no commit of this folder, or is not installed."
    if checkout.changes:
        return [Mono(checkout.commit), f", with uncommitted changes in {counted(checkout.changes, 'file')}"]
    return [Mono(checkout.commit), ", with no uncommitted changes"]


def _file(fingerprint: Fingerprint) -> Inline:
    if fingerprint.sha256 is None:
        return f"{fingerprint.name} has changed since the check began, so run the check again."
    return [Mono(fingerprint.sha256[:_DIGEST_SHOWN]), f" {fingerprint.name}"]


def _what_was_checked(done: Verification) -> Iterator[Fact]:
    identity = done.identity
    versions = ", ".join(f"{name} {version}" for name, version in identity.versions.items())
    yield "Port", f"{done.name.port}: {versions}; given {CONTAINER_WORDS[done.container]}"
    yield "Reference", done.reference
    yield from sections.call_facts(done)
    files = {
        "Port source": identity.port,
        "R code": identity.reference,
        "Recording": identity.recordings,
        "Data": identity.data,
    }
    for label, fingerprints in files.items():
        yield from sections.labelled(label, list(map(_file, fingerprints)))


def _evidence(done: Verification) -> Iterator[Block]:
    rows: list[list[Inline]] = []
    for group, results in done.groups.items():
        tally = Tally.of(results)
        counts = tally.agree, tally.differ, tally.accepted, tally.no_value + tally.refused
        rows.append([_INPUTS[group], *(f"{count:,}" for count in counts)])
    yield Heading("Strength of the evidence", anchor="evidence")
    yield Table(["Cases", "Agree", "Differ", "Accepted", "Not compared"], rows)
    yield Facts(list(sections.limit_facts(done)))
    if done.notes:
        yield Items(done.notes)


def _pair(done: Verification, problems: Sequence[str]) -> Iterator[Block]:
    names = done.runtime, "port"
    if done.own_results:
        yield Heading("Your numbers", anchor="data")
        yield from sections.own_numbers(done.own_results, done.runtime, _OWN_ROWS)
    if done.open_gaps:
        yield Heading("Gaps in the evidence", anchor="gaps")
        yield from sections.gap_blocks(done.open_gaps, {})
    if done.open_findings:
        yield Heading("Why they differ", anchor="causes")
        yield from cause_blocks(done.open_findings, names)
    if problems:
        yield from (Heading("Acceptances that do not apply", anchor="stale"), Items(problems))
    yield from _evidence(done)
    if done.accepted_ids:
        yield Heading("Accepted differences", anchor="accepted")
        yield from cause_blocks(done.accepted_findings, names, done.reasons)
        yield from sections.gap_blocks(done.accepted_gaps, done.reasons)
    yield from (Heading("What was checked", anchor="checked"), Facts(list(_what_was_checked(done))))


def _terms(ran: Sequence[Verification]) -> Iterator[Fact]:
    yield "Case", "One call of both functions, with the same input."
    yield (
        "Not compared",
        "Both sides refuse the input or give NA, or the port does not take an optional kind of input. "
        "Such a case is not counted as agreement.",
    )
    if any(done.evidence.near_misses for done in ran):
        yield (
            "Near miss",
            "The R code with one small mistake put in. It is caught if a case tells it from the real code. "
            "Some near misses change no answer, and so cannot be caught.",
        )
    if any(done.findings for done in ran):
        yield "Witness", "A small input that shows a difference."
    yield "Tolerance", POLICY
    yield "Fingerprint", f"The first {_DIGEST_SHOWN} digits of a file's SHA-256, shown before its name."


def _signatures(reports: Sequence[Report]) -> Signatures:
    roles = []
    for number, report in summary.worst_first(reports):
        pair = f" in pair {number}" if len(reports) > 1 else ""
        ids = report.verification.accepted_ids if report.verification else []
        roles += [f"Acceptance of {id_}{pair} approved by" for id_ in ids]
    passed = all(report.passed for report in reports)
    return Signatures("Approval", [*roles, "Signed off by" if passed else "Failure noted by"])


def _pair_table(reports: Sequence[Report]) -> Table:
    if len(reports) == 1:
        [report] = reports
        return Table(["Port and reference", "Verdict"], [[summary.pair_cell(report), report.banner.title]])
    rows: list[list[Inline]] = [
        [
            Link(f"Pair {number}", "", f"pair-{number}"),
            report.banner.title,
            summary.pair_cell(report),
            summary.finding(report),
        ]
        for number, report in summary.worst_first(reports)
    ]
    return Table(["Pair", "Verdict", "Port and reference", "Cases"], rows)


def sign_off_page(reports: Sequence[Report]) -> Iterator[Block]:
    ran = [report.verification for report in reports if report.verification]
    yield Heading("Parity sign-off", 1)
    if len(reports) == 1:
        yield reports[0].banner._replace(text=in_short(ran[0], reports[0].problems))
    else:
        yield summary.banner(reports)
    yield from (_pair_table(reports), Paragraph(_MEANING))
    if ran:
        identity = ran[0].identity
        date = identity.date.replace("T", " ").replace("+00:00", " UTC")
        yield Facts([("Date", date), ("Git commit", _checkout(identity.checkout))])
    if len(reports) == 1:
        yield from _pair(ran[0], reports[0].problems)
    else:
        for number, report in summary.worst_first(reports):
            yield Heading(f"Pair {number}: {report.subject}", anchor=f"pair-{number}", listed=False)
            if report.verification:
                yield report.banner._replace(text=in_short(report.verification, report.problems))
                yield from summary.one_level_down(_pair(report.verification, report.problems))
            else:
                yield report.banner
    yield from (Heading("Terms", anchor="terms"), Facts(list(_terms(ran))))
    yield _signatures(reports)
