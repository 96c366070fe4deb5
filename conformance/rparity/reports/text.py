"""Documents for a terminal."""

import textwrap
from collections.abc import Iterable
from itertools import zip_longest

from rparity.reports import document as d

_WIDTH = 110
_TABLE_WIDTH = 130
_NARROWEST_WRAPPED = 24


def _plain(inline: d.Inline) -> str:
    spans = [
        f"`{span.text}`" if isinstance(span, d.Mono) and span.quoted else span for span in d.spans(inline)
    ]
    return d.single_line(d.plain(spans))


def _lines(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False) or [""]


def _wrapped(text: str, first: str = "") -> str:
    lines = _lines(text, max(_WIDTH - len(first), _NARROWEST_WRAPPED))
    return first + ("\n" + " " * len(first)).join(lines)


def _table(table: d.Table) -> str:
    """Lay out a table, wrapping its widest columns where it would not fit."""
    rows = [list(table.columns), *([_plain(cell) for cell in row] for row in table.rows)]
    columns = list(zip(*rows, strict=True))
    widths = [max(map(len, column)) for column in columns]
    least = [max(_NARROWEST_WRAPPED, *map(len, " ".join(column).split(" "))) for column in columns]
    while sum(widths) + 2 * len(widths) > _TABLE_WIDTH:
        if not (slack := [place for place, width in enumerate(widths) if width > least[place]]):
            break
        widths[max(slack, key=widths.__getitem__)] -= 1
    return "\n".join(
        ("  " + "  ".join(map(str.ljust, line, widths))).rstrip()
        for row in rows
        for line in zip_longest(*map(_lines, row, widths), fillvalue="")
    )


def _block(block: d.Block) -> str | None:
    match block:
        case d.Banner():
            return f"{block.title}: {_plain(block.text)}"
        case d.Heading(text, level):
            return f"\n{_plain(text)}" if level < 3 else _plain(text)
        case d.Paragraph(text):
            return _wrapped(_plain(text), "  ")
        case d.Items(items):
            return "\n".join(_wrapped(_plain(item), "  - ") for item in items)
        case d.Facts(facts):
            width = max(len(label) for label, _ in facts)
            return "\n".join(_wrapped(_plain(text), f"  {_plain(label):{width}}  ") for label, text in facts)
        case d.Table():
            return _table(block)
        case d.Code(text, language):
            return f"\n{d.printable(text)}" if language else textwrap.indent(d.printable(text), "    ")
        case d.Formula(_, text):
            return f"    {text}"
        case d.Figure(_, caption):
            return _wrapped(caption, "  ")
        case d.Signatures():
            return None


def render(blocks: Iterable[d.Block]) -> str:
    return "\n".join(text for text in map(_block, blocks) if text is not None).strip("\n") + "\n"
