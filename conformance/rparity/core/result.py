"""How one case came out, and why."""

from typing import Literal, NamedTuple, TypeAlias

from rparity.core import notation
from rparity.core.case import Case
from rparity_fixtures import Outcome

# "refused" is a Python-only form that the port did not take, which is no mismatch.
Status: TypeAlias = Literal["match", "mismatch", "accepted", "refused"]


class Result(NamedTuple):
    id: str
    group: str
    case: Case
    expected: Outcome
    got: Outcome
    status: Status
    causes: tuple[str, ...] = ()

    def describe(self) -> str:
        expected, got = notation.contrast(self.expected, self.got)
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
