"""Reports for programs: JSON, JUnit XML, and the outcome of each case as a test."""

import json
from collections.abc import Sequence

from rparity.core.result import Cause, Result
from rparity.core.to_python import CONTAINER_WORDS
from rparity.core.tolerance import POLICY
from rparity.reports.document import printable
from rparity.reports.report import Report, Verdict
from rparity.reports.summary import unique
from rparity.reports.verification import Verification


def _identity(done: Verification) -> dict[str, object]:
    identity = done.identity
    files = {
        "port": identity.port,
        "reference": identity.reference,
        "recordings": identity.recordings,
        "data": identity.data,
    }
    checkout = identity.checkout
    return {
        "date": identity.date,
        "git": {"commit": checkout.commit, "clean": not checkout.changes} if checkout else None,
        "versions": identity.versions,
        "fingerprints": {side: dict(fingerprints) for side, fingerprints in files.items()},
    }


def _verification(done: Verification) -> dict[str, object]:
    evidence, versions = done.evidence, done.identity.versions
    python = f"Python {versions['Python']}, NumPy {versions['numpy']}, rparity {versions['rparity']}"
    return {
        "settings": done.name.settings,
        "call": f"{done.calls.port} against {done.calls.reference}",
        "reference": done.reference,
        "port": f"{done.name.port}: {python}; given {CONTAINER_WORDS[done.container]}",
        **({"fuzzing": done.fuzzing} if done.fuzzing else {}),
        **_identity(done),
        "container": done.container,
        "only": done.only,
        "skip": done.skip,
        "accepted": done.reasons,
        "notes": done.notes,
        "gaps": [
            {"id": gap.id, "sentence": gap.sentence, "fix": gap.fix, "accepted": gap.id in done.reasons}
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


def _cause(cause: Cause) -> dict[str, object]:
    return {field: value for field, value in cause._asdict().items() if field != "alone"}


def _result(result: Result) -> dict[str, object]:
    return {
        "id": result.id,
        "group": result.group,
        "tags": result.case.tags,
        "status": result.status,
        "compared": result.compared,
        "causes": result.causes,
        "expected": result.expected.report(),
        "got": result.got.report(),
        **({} if result.plain is None else {"plain": result.plain.report()}),
    }


def as_json(reports: Sequence[Report], overall: Verdict) -> str:
    def encode(report: Report) -> dict[str, object]:
        return {
            "subject": report.subject,
            "verdict": report.verdict.label.lower(),
            "headline": report.headline,
            **(_verification(report.verification) if report.verification else report.facts),
            "problems": report.problems,
            "causes": list(map(_cause, report.causes)),
            "results": list(map(_result, report.results)),
        }

    content = {"verdict": overall.label.lower(), "reports": list(map(encode, reports))}
    return json.dumps(content, allow_nan=False) + "\n"


def failure_text(result: Result, causes: Sequence[Cause]) -> str:
    """Say how a case differs, why, and what to do."""
    lines = [result.describe(), result.aside()]
    lines += [f"{cause.id}: {cause.sentence} {cause.fix}" for cause in causes if cause.id in result.causes]
    return "\n".join(filter(None, lines))


def skip_text(result: Result) -> str:
    return f"The port need not take this input, and did not: {result.got.error}"


def as_junit(reports: Sequence[Report]) -> str:
    """Cases run in batches, so each test gets an equal share of its suite's time."""
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    root = Element("testsuites")
    for name, report in zip(unique(printable(item.full_name) for item in reports), reports, strict=True):
        suite = SubElement(root, "testsuite", name=name, time=f"{report.seconds:.6f}")
        ids = unique(["verdict", *(printable(result.id) for result in report.results)])
        share = f"{report.seconds / len(ids):.6f}"
        verdict, *cases = (SubElement(suite, "testcase", classname=name, name=id_, time=share) for id_ in ids)
        if not report.passed:
            kind = "failure" if report.verdict is Verdict.MISMATCH else "error"
            SubElement(verdict, kind, message=report.headline).text = str(report)
        for case, result in zip(cases, report.results, strict=True):
            if result.status == "mismatch":
                text = failure_text(result, report.causes)
                SubElement(case, "failure", message=text.partition("\n")[0]).text = text
            elif result.status == "refused":
                SubElement(case, "skipped", message=skip_text(result))
            elif result.status == "accepted":
                SubElement(case, "system-out").text = f"accepted: {result.describe()}"
        suite.set("tests", str(len(suite)))
        for total, kind in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            suite.set(total, str(len(suite.findall(f"testcase/{kind}"))))
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + printable(tostring(root, encoding="unicode")) + "\n"
