"""The constants in an R function's code."""

import math
from collections.abc import Sequence
from typing import Any

from rparity.oracles.sites import LIMITING, computed_nodes
from rparity_fixtures import RValue
from rparity_reference.code import Node, Unit

_COMMONEST = (0, 1, 2, 100, -1)
_MOST_CONSTANTS = 16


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


def _numbers_at(node: Node) -> list[float]:
    """Return the number that a node is, or those of the global that it names."""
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
            others += [number for number in _numbers_at(node) if number not in _COMMONEST]
    return list(dict.fromkeys([*compared, *others]))[:_MOST_CONSTANTS]
