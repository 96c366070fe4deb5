"""How one case came out, and why."""

from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from rparity.core import notation
from rparity.core.case import Case
from rparity.core.comparison import Difference, differences
from rparity_fixtures import Outcome

_PLACES = 3
_LISTED_WHOLE = 8

# "refused" is an input that the port need not take and did not, which is no mismatch.
Status: TypeAlias = Literal["match", "mismatch", "accepted", "refused"]


class Result(NamedTuple):
    id: str
    group: str
    case: Case
    expected: Outcome
    got: Outcome
    status: Status
    causes: tuple[str, ...] = ()
    compared: bool = True  # False where R stops or gives only NA, and where the port refused the input.
    plain: Outcome | None = None  # For a Python form: the port's answer on plain arrays, if that differs.

    def places(self) -> list[Difference]:
        """Return the first few places at which a result with several parts differs; none for a plain one."""
        value = self.expected.value
        is_plain = value.type != "list" and not value.attributes and len(value) <= _LISTED_WHOLE
        found = list(islice(differences(self.expected, self.got), _PLACES + 1))
        return (
            [] if not found or found[0].kind == "error" or (is_plain and found[0].kind == "value") else found
        )

    def contrast(self, message: bool = True) -> tuple[str, str]:
        """Write both outcomes, with what agrees left out."""
        if not (places := self.places()):
            return notation.contrast(self.expected, self.got, message)
        shown, more = places[:_PLACES], "; …" if len(places) > _PLACES else ""
        expected = "; ".join(
            f"{item.path} = {item.expected}" if item.path else item.expected for item in shown
        )
        return expected + more, "; ".join(item.got for item in shown) + more

    def aside(self) -> str:
        """Say what else a witness needs for its cause to be seen in it, if anything."""
        if self.plain is None:
            return ""
        plain, in_form = notation.contrast(self.plain, self.got)
        return f"The port gives {plain} on plain arrays, and {in_form} on this form."

    def describe(self) -> str:
        expected, got = self.contrast()
        if expected == got and bool(self.expected.warnings) != bool(self.got.warnings):
            got += " with a warning" if self.got.warnings else " without the warning"
        because = f" ({', '.join(self.causes)})" if self.causes else ""
        return (
            f"{self.id}: expected {expected}, got {got}{because}, on {notation.inputs(self.case.arguments)}"
        )


class Cause(NamedTuple):
    """Only a cause that predicts the outcomes it covers is `acceptable`. `ties` fit them equally well."""

    id: str
    sentence: str
    fix: str
    acceptable: bool = True
    ties: tuple[str, ...] = ()
    place: str = ""  # Where in the R code it is, as FILE:LINE or a package's function.
    alone: str = ""  # The sentence without what it says of the reference.
    bound: float | None = None  # Of a `within-…` cause: the relative gap that it covers.
    largest_gap: float | None = None  # The largest that was seen. The sentence states both.
