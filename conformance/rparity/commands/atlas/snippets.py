"""Whole programs that a reader can paste: imports, inputs, calls, and the recorded answer beside each."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rparity.catalogue.reference import Reference
from rparity.commands.atlas.survey import Survey
from rparity.core import notation
from rparity.core.case import Case
from rparity.reports.document import Code
from rparity_fixtures import Outcome, RValue

_PREFERRED = "four-points"
_MOST_VALUES = 10
_COMMENT_WIDTH = 80


class Example(NamedTuple):
    """A short ordinary input, and what a reference answered."""

    reference: Reference
    case: Case
    answer: Outcome

    @property
    def inputs(self) -> dict[str, RValue]:
        """The inputs by the names that errmetrics calls use."""
        return {self.reference.parameters[name]: value for name, value in self.case.arguments.items()}


class Call(NamedTuple):
    code: str
    answer: Outcome
    comment: str


def example_of(survey: Survey, reference: Reference) -> Example:
    short = [
        Example(reference, case, answer)
        for case, answer in survey.answers(reference).values()
        if "clean" in case.tags
        and not case.has_options
        and answer.has_value
        and max(len(answer.values), *map(len, case.arguments.values())) <= _MOST_VALUES
    ]
    return next((example for example in short if example.case.id == _PREFERRED), short[0])


def _entries(value: RValue, true: str, false: str) -> str:
    if value.type == "logical":
        return ", ".join(true if entry else false for entry in value.values)
    if value.type == "character":
        return ", ".join(map(json.dumps, value.values))
    return ", ".join(notation.number(entry, 15) for entry in value.values)


def _in_python(value: RValue) -> str:
    if value.type == "list":
        return f"[{', '.join(map(_in_python, value.values))}]"
    entries = _entries(value, "True", "False")
    return entries if value.scalar else f"[{entries}]"


def _in_r(value: RValue) -> str:
    if value.type == "list":
        return f"list({', '.join(map(_in_r, value.values))})"
    entries = _entries(value, "TRUE", "FALSE")
    return entries if len(value) == 1 else f"c({entries})"


def _gives(answer: Outcome) -> str:
    return f"  # {', '.join(map(notation.number, answer.values))}"


def in_python(inputs: Mapping[str, RValue], calls: Sequence[Call]) -> Code:
    lines = ["import errmetrics", "", *(f"{name} = {_in_python(value)}" for name, value in inputs.items())]
    for code, answer, comment in calls:
        lines += ["", *(f"# {line}" for line in textwrap.wrap(comment, _COMMENT_WIDTH))]
        lines.append(f"print({code}){_gives(answer)}")
    return Code("\n".join(lines), "python")


def in_r(example: Example) -> Code:
    """Call the R function itself, with its arguments in its own order."""
    reference = example.reference
    lines = [f"# With {reference.package} {reference.pinned} installed"] if reference.pinned else []
    lines += [f"{name} <- {_in_r(value)}" for name, value in example.inputs.items()]
    function = f"{reference.package or reference.label}::{reference.function}"
    if reference.r_code:
        function = "f"
        lines.append(f"f <- {reference.r_code}")
    lines.append(f"print({function}({', '.join(example.inputs)})){_gives(example.answer)}")
    return Code("\n".join(lines), "r")
