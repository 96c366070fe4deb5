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
        kind=lambda item: type(item).__name__, spans=d.spans, mathml=_mathml, breakable=_breakable
    )
    return environment.get_template(name)


def render(blocks: Sequence[d.Block], title: str, navigation: Sequence[d.Link] = ()) -> str:
    return d.printable(template("page.html").render(blocks=blocks, title=title, navigation=navigation)) + "\n"
