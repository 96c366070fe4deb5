"""The constants in an R function's code."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rparity.core.study import COMMONEST
from rparity.oracles.sites import COMPARISONS, LIMITING, computed_nodes
from rparity_fixtures import RValue
from rparity_reference.code import Node, Unit

_MOST_CONSTANTS = 16
_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_MATCHING = ("%in%", "identical", "match", "startsWith", "endsWith", "grepl", "as.Date", "as.POSIXct")


def literal(node: Node) -> Any:
    """Return the plain value of a constant, or the first of several choices, or else None."""
    if node.calls("c") and node.arguments and all(item.kind == "character" for item in node.arguments):
        return node.arguments[0].word
    if node.calls("-") and len(node.arguments) == 1 and node.arguments[0].is_number:
        return -literal(node.arguments[0])
    if node.is_number:
        return RValue.of_option(node.number).plain()
    if node.kind == "logical" or (node.kind == "symbol" and node.word in ("T", "F")):
        return None if node.code == "NA" else node.code[0] == "T"
    return node.word if node.kind == "character" else None


def _worked_out(node: Node) -> float:
    """Return the value of arithmetic on numbers alone, such as 15 * 60, and else NaN."""
    if node.is_number:
        return node.number
    if node.calls("("):
        return _worked_out(node.arguments[0])
    if node.kind == "symbol":
        default = node.unit.defaults.get(node.word)
        numbers = [default.number] if default and default.is_number else _numbers_at(node)
        return numbers[0] if len(numbers) == 1 else math.nan
    if node.calls(*_ARITHMETIC) and len(node.arguments) == 2:
        first, second = map(_worked_out, node.arguments)
        with np.errstate(all="ignore"):
            return float(_ARITHMETIC[node.word](first, second))
    return math.nan


def _numbers_at(node: Node) -> list[float]:
    """Return the number that a node is or works out to, or those of the global that it names."""
    if node.calls(*_ARITHMETIC):
        return [number] if math.isfinite(number := _worked_out(node)) else []
    if node.is_number:
        is_negated = node.parent and node.parent.calls("-") and len(node.parent.arguments) == 1
        return [-node.number if is_negated else node.number]
    value = node.unit.globals.get(node.word) if node.kind == "symbol" else None
    if value is None or value.type not in ("double", "integer"):
        return []
    return list(filter(math.isfinite, value.values.tolist()))


def constants_in(units: Sequence[Unit]) -> list[float]:
    """Return the code's numbers, those that it compares with first. The commonest count only if compared."""
    compared, others = [], []
    for node in computed_nodes(units):
        if any(above.calls(*LIMITING) for above in node.ancestors()):
            compared += _numbers_at(node)
        else:
            others += [number for number in _numbers_at(node) if number not in COMMONEST]
    return list(dict.fromkeys([*compared, *others]))[:_MOST_CONSTANTS]


def constants_deciding(node: Node) -> list[float]:
    """Return the numbers in a comparison, or in the test that leads to a branch."""
    test = node.parent.arguments[0] if node.parent and not node.calls(*LIMITING) else node
    numbers = (_numbers_at(inner) or [_worked_out(inner)] for inner in test.walk())
    return [number for some in numbers for number in some if math.isfinite(number)]


def compared_texts(node: Node) -> Sequence[str]:
    """Return the text that a node is, or those of the global that it names, if it is compared."""
    call = node.parent.parent if node.parent and node.parent.calls("c") else node.parent
    is_compared = call and call.calls(*_MATCHING, *COMPARISONS) and node.is_computed
    if not is_compared or node.label in ("format", "tz"):
        return []
    value = node.unit.globals.get(node.word) if node.kind == "symbol" else None
    if value is not None and value.type == "character" and node.unit.file:
        # One that the file does not spell out may be a secret, and a recording must not hold that.
        source = node.unit.file.read_text(encoding="utf-8", errors="replace")
        return [label for label in value.values if label and label in source]
    return [node.word] if node.kind == "character" else []
