"""How a function's difference from the textbook stands against that function's own help page."""

from typing import Literal, NamedTuple, TypeAlias

from errmetrics.r.convention import Convention

Kind: TypeAlias = Literal[
    "upstream defect",
    "undocumented",
    "documented",
    "outside the help",
    "language rule",
    "caller's slip",
    "convention",
]
# What each kind means, the gravest first.
MEANINGS: dict[Kind, str] = {
    "upstream defect": "The result contradicts the function's help page, or its plain purpose.",
    "undocumented": "It may be meant, but the help page is silent and its reader would not expect it.",
    "documented": "The help page states it, in words, in an example or in the formula that it prints.",
    "outside the help": "It shows only on input that the help page excludes.",
    "language rule": "It is a rule of R, NumPy or pandas, and no choice of this function.",
    "caller's slip": "The function does as its help page says, but the call is not the one that was meant.",
    "convention": "The help page is silent, and this is one reasonable choice among several.",
}


class Ruling(NamedTuple):
    """`section` settles it, or is where a reader would look in vain. A test finds `quote` in it."""

    kind: Kind
    section: str = ""
    quote: str = ""
    note: str = ""
    page: str = ""  # `Reference.ruling` fills in the function's own, if no other is named.

    @property
    def source(self) -> str:
        """Such as "?DTWBI::compute.nmae, Examples". Code that is written out here has none."""
        return ", ".join(filter(None, (self.page, self.section)))

    @property
    def reason(self) -> str:
        """The source, what it says and the note, as sentences."""
        cited = f"{self.source}: “{self.quote}”." if self.quote else f"See {self.source}."
        return f"{cited} {self.note}".strip() if self.source else self.note


def documented(section: str, quote: str = "", note: str = "") -> Ruling:
    return Ruling("documented", section, quote, note)


def defect(section: str, quote: str = "", note: str = "") -> Ruling:
    return Ruling("upstream defect", section, quote, note)


def excluded(section: str, quote: str, note: str = "") -> Ruling:
    return Ruling("outside the help", section, quote, note)


def undocumented(section: str, note: str = "") -> Ruling:
    return Ruling("undocumented", section, note=note)


def convention(section: str, note: str = "") -> Ruling:
    return Ruling("convention", section, note=note)


# What any function does that leaves the matter to R's operators and to `mean`, and how that is ruled.
R_OPERATORS = Convention(lengths="recycle", empty="allow", integers_overflow=True)
R_RULES = {
    "integer-overflow": Ruling("language rule", "Value", "with overflow", page="?base::Arithmetic"),
    "lengths-recycled": Ruling("language rule", "Value", "recycled as necessary", page="?base::Arithmetic"),
    "empty-accepted": Ruling("language rule", "Value", "the sum of an empty set is zero", page="?base::sum"),
}
