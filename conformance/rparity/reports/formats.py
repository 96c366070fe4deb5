"""Write one or more reports in each output format."""

from collections.abc import Callable, Sequence

from rparity.reports import machine, markdown, summary, text
from rparity.reports.document import Block, Heading
from rparity.reports.report import Report, Verdict


def overall(reports: Sequence[Report]) -> Verdict:
    """Return the verdict that sets the exit status."""
    return max((report.verdict for report in reports), default=Verdict.COULD_NOT_CHECK)


def render_page(blocks: Sequence[Block], format: str) -> str:
    """Write a document, which starts with its title unless it is text."""
    if format == "text":
        return text.render(blocks)
    if format == "markdown":
        return markdown.render(blocks)
    from rparity.reports import html

    return html.render(blocks, next(block.text for block in blocks if isinstance(block, Heading)))


def _text(reports: Sequence[Report]) -> str:
    return str(reports[0]) if len(reports) == 1 else text.render(summary.on_a_terminal(reports))


def _page(reports: Sequence[Report]) -> list[Block]:
    from rparity.reports.page import sign_off_page

    if len(reports) == 1 and not reports[0].verification:
        return [Heading(reports[0].subject, 1), *reports[0].document()]
    return list(sign_off_page(reports))


FORMATS: dict[str, Callable[[Sequence[Report]], str]] = {
    "text": _text,
    "json": lambda reports: machine.as_json(reports, overall(reports)),
    "junit": machine.as_junit,
    "markdown": lambda reports: render_page(_page(reports), "markdown"),
    "html": lambda reports: render_page(_page(reports), "html"),
}
