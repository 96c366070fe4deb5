"""What a page says, apart from how it looks. Renderers treat every string in it as plain text."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias


class Mono(NamedTuple):
    """Code. A terminal puts it between backticks if it is `quoted`."""

    text: str
    quoted: bool = False


class Link(NamedTuple):
    """`page` is a page's name without its extension, or is empty for this page."""

    text: str
    page: str
    anchor: str = ""


Span: TypeAlias = str | Mono | Link
Inline: TypeAlias = Span | list[Span]
Fact: TypeAlias = tuple[str, Inline]


class Banner(NamedTuple):
    """`verdict` is one of the three verdicts' names. `accepted` marks a pass that rests on acceptances."""

    verdict: str
    text: str
    accepted: bool = False

    @property
    def title(self) -> str:
        return f"{self.verdict}, with accepted differences" if self.accepted else self.verdict


class Heading(NamedTuple):
    """A section with an `anchor` is linked from the top of its page, if it is `listed`."""

    text: str
    level: int = 2
    anchor: str = ""
    listed: bool = True


class Paragraph(NamedTuple):
    text: Inline


class Items(NamedTuple):
    items: Sequence[Inline]


class Facts(NamedTuple):
    """A fact without a label goes on from the one before."""

    facts: Sequence[Fact]


class Table(NamedTuple):
    """On a narrow screen a table stacks, but a `grid` keeps its columns and turns their names upright.

    In HTML, a `search` prompt adds a box that hides the rows which do not hold what is typed.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[Inline]]
    grid: bool = False
    search: str = ""


class Code(NamedTuple):
    """Code in a named `language` is a program to paste, so a terminal does not indent it."""

    text: str
    language: str = ""


class Formula(NamedTuple):
    latex: str
    text: str


class Figure(NamedTuple):
    """`svg` is markup that rparity made; `caption` must teach the same without it."""

    svg: str
    caption: str


class Signatures(NamedTuple):
    """Under `title`, a line for each of `roles` to sign and date. A terminal shows none of it."""

    title: str
    roles: Sequence[str]


SIGNATURE_BLANKS = ("Name", "Date", "Signature")

Block: TypeAlias = Banner | Heading | Paragraph | Items | Facts | Table | Code | Formula | Figure | Signatures

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def spans(inline: Inline) -> list[Span]:
    return inline if isinstance(inline, list) else [inline]


def plain(inline: Inline) -> str:
    return "".join(span if isinstance(span, str) else span.text for span in spans(inline))


def with_code(sentence: str) -> list[Span]:
    """Mark as code what a sentence has between backticks."""
    parts = re.split("`([^`]+)`", sentence)
    return [Mono(part, quoted=True) if place % 2 else part for place, part in enumerate(parts) if part]


def joined(items: Sequence[Span], separator: str = ", ") -> list[Span]:
    return [part for item in items for part in (separator, item)][1:]


def printable(text: str) -> str:
    """Spell out the control characters that could move a cursor or break XML."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def single_line(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")
