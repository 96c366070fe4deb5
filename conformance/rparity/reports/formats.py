"""Write one or more reports in each output format."""

import json
from collections.abc import Callable, Sequence

from rparity.reports import markdown, text
from rparity.reports.document import Banner, Block, Heading, printable
from rparity.reports.report import Report, Verdict


def overall(reports: Sequence[Report]) -> Verdict:
    return max((report.verdict for report in reports), default=Verdict.COULD_NOT_CHECK)


def _document(reports: Sequence[Report], titled: bool) -> list[Block]:
    if len(reports) == 1:
        return [Heading(reports[0].subject, 1)] * titled + reports[0].document()
    tally = f"{sum(report.passed for report in reports)} of {len(reports)} pairs are at parity."
    blocks: list[Block] = [Heading("rparity verify", 1)] * titled
    blocks.append(Banner(overall(reports).label, tally))
    for number, report in enumerate(reports, start=1):
        blocks.append(Heading(f"Pair {number}: {report.subject}", 2, f"pair-{number}"))
        blocks += [
            Heading(block.text, block.level + 1) if isinstance(block, Heading) else block
            for block in report.document()
        ]
    return blocks


def render_page(blocks: Sequence[Block], format: str) -> str:
    """Write a document, which starts with its title unless it is text."""
    if format != "html":
        return text.render(blocks) if format == "text" else markdown.render(blocks)
    from rparity.reports import html

    return html.render(blocks, next(block.text for block in blocks if isinstance(block, Heading)))


def _json(reports: Sequence[Report]) -> str:
    def encode(report: Report) -> dict[str, object]:
        results = [
            {
                "id": result.id,
                "group": result.group,
                "tags": result.case.tags,
                "status": result.status,
                "compared": result.compared,
                "causes": result.causes,
                "expected": result.expected.report(),
                "got": result.got.report(),
            }
            for result in report.results
        ]
        return {
            "subject": report.subject,
            "verdict": report.verdict.label.lower(),
            "headline": report.headline,
            **report.facts,
            "problems": report.problems,
            "causes": [cause._asdict() for cause in report.causes],
            "results": results,
        }

    content = {"verdict": overall(reports).label.lower(), "reports": list(map(encode, reports))}
    return json.dumps(content, allow_nan=False) + "\n"


def _junit(reports: Sequence[Report]) -> str:
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    root = Element("testsuites")
    for report in reports:
        suite = SubElement(root, "testsuite", name=report.subject)
        verdict = SubElement(suite, "testcase", classname=report.subject, name="verdict")
        if not report.passed:
            kind = "failure" if report.verdict is Verdict.MISMATCH else "error"
            SubElement(verdict, kind, message=report.headline).text = str(report)
        for result in report.results:
            case = SubElement(suite, "testcase", classname=report.subject, name=result.id)
            if result.status == "mismatch":
                SubElement(case, "failure", message=result.describe())
            elif result.status != "match":
                SubElement(case, "system-out").text = f"{result.status}: {result.describe()}"
        suite.set("tests", str(len(suite)))
        for kind in ("failure", "error"):
            suite.set(f"{kind}s", str(len(suite.findall(f"testcase/{kind}"))))
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + printable(tostring(root, encoding="unicode")) + "\n"


FORMATS: dict[str, Callable[[Sequence[Report]], str]] = {
    "text": lambda reports: text.render(_document(reports, titled=False)),
    "json": _json,
    "junit": _junit,
    "markdown": lambda reports: render_page(_document(reports, titled=True), "markdown"),
    "html": lambda reports: render_page(_document(reports, titled=True), "html"),
}
