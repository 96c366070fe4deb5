"""Documents as self-contained HTML pages."""

import re
from collections.abc import Sequence
from functools import cache

import jinja2
from markupsafe import Markup

from rparity.reports import document as d


def _mathml(latex: str) -> Markup:
    from latex2mathml.converter import convert

    return Markup(convert(latex, display="block"))


def _breakable(name: str) -> Markup:
    """Let a long name wrap after its punctuation."""
    return Markup("<wbr>").join(re.split(r"(?<=::)|(?<=[a-z][_.])", name))


def _longest_words(table: d.Table) -> list[int]:
    """Return the length of each column's longest word, so that a page breaks words only when it must."""
    return [
        max((len(word) for cell in column for word in d.plain(cell).split()), default=0)
        for column in zip(table.columns, *table.rows, strict=True)
    ]


@cache
def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rparity.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        kind=lambda item: type(item).__name__,
        spans=d.spans,
        mathml=_mathml,
        breakable=_breakable,
        longest_words=_longest_words,
    )
    return environment.get_template(name)


def render(blocks: Sequence[d.Block], title: str, navigation: Sequence[d.Link] = ()) -> str:
    headings = (block for block in blocks if isinstance(block, d.Heading) and block.level == 2)
    sections = [heading for heading in headings if heading.anchor and heading.listed]
    page = template("page.html").render(
        blocks=blocks, title=title, navigation=navigation, sections=sections, blanks=d.SIGNATURE_BLANKS
    )
    return d.printable(page) + "\n"
