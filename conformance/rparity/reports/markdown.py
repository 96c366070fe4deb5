"""Documents as GitHub-flavoured Markdown. Each is a single file, so a link is shown as the name it links."""

import re
from collections.abc import Iterable

from rparity.reports import document as d

# Whatever could start markup: an underscore inside a word cannot, nor can a list marker inside a line.
_MARKUP = re.compile(
    r"[\\`*\[\]<>|~$&#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)](?= )|:(?=//)|(?<=www)\.|(?<!\w)@"
)
_BLANK = r"\_" * 20


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", d.single_line(text))


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _span(span: d.Span, in_table: bool) -> str:
    if isinstance(span, str):
        return _escaped(span)
    if isinstance(span, d.Link) and not span.page:
        return _escaped(span.text)
    text = d.single_line(span.text)
    fence, padding = _fence(text, 1), " " if "`" in text else ""
    if in_table and "\\|" in text:  # No code span in a table can hold that.
        return _escaped(text)
    return fence + padding + (text.replace("|", "\\|") if in_table else text) + padding + fence


def _inline(inline: d.Inline, in_table: bool = False) -> str:
    return "".join(_span(span, in_table) for span in d.spans(inline)).rstrip()


def _fact(label: str, text: d.Inline) -> str:
    return f"- **{_inline(label)}**: {_inline(text)}" if label else f"  - {_inline(text)}"


def _block(block: d.Block) -> str:
    match block:
        case d.Banner():
            return f"**{block.title}**: {_inline(block.text)}"
        case d.Heading(text, level):
            return f"{'#' * level} {_inline(text)}"
        case d.Paragraph(text):
            return _inline(text)
        case d.Items(items):
            return "\n".join(f"- {_inline(item)}" for item in items)
        case d.Facts(facts):
            return "\n".join(_fact(label, text) for label, text in facts)
        case d.Table(columns, rows):
            cells = [[_inline(cell, in_table=True) for cell in row] for row in (columns, *rows)]
            cells.insert(1, ["---"] * len(columns))
            return "\n".join(f"| {' | '.join(row)} |" for row in cells)
        case d.Code(text, language):
            return f"{_fence(text, 3)}{language}\n{d.printable(text)}\n{_fence(text, 3)}"
        case d.Formula(latex):
            return f"```math\n{latex}\n```"
        case d.Figure(_, caption):
            return _inline(caption)
        case d.Signatures(title, roles):
            blanks = " ".join(f"{label}: {_BLANK}" for label in d.SIGNATURE_BLANKS)
            return "\n\n".join([f"## {_inline(title)}", *(f"**{_inline(role)}** {blanks}" for role in roles)])


def render(blocks: Iterable[d.Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"
