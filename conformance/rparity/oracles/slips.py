"""Slips of the pen, which are too many to seek cases for. They are tried only once a port has failed."""

from collections.abc import Iterator, Sequence

from rparity.core.notation import one_line
from rparity.oracles.changes import Change, traps
from rparity.oracles.sites import COMPARISONS, STOPS
from rparity_reference.code import Node

_MOST_VARIABLES = 12  # That are tried in the place of one, those assigned most recently first.
_OPERATORS = ("+", "-", "*", "/", "^", "%%", "%/%", "&", "|", "&&", "||", *COMPARISONS)
_APPLYING = ("tapply", "sapply", "vapply", "lapply", "apply", "ave", "aggregate", "by", "rollapply")
_SYNTAX = ("{", "(", "<-", "=", "<<-", "if", "for", "while", "function", "switch", "return", "$", "list", "c")


def _slip(kind: str, node: Node, template: str, value: str | None, does: str, fix: str) -> Change:
    return Change(
        kind, node, (node.edit("template", template, value),), does, fix, sought=False, is_slip=True
    )


def _variables_before(node: Node) -> list[str]:
    """Return the parameters, and the names that are assigned to before a node, the latest first."""
    names = [name for name in node.unit.defaults if name != "..."]
    for other in node.unit.body.walk():
        if other is node:
            break
        if other.kind == "symbol" and other.is_argument(0, "<-", "=", "for"):
            names.append(other.word)
    return list(dict.fromkeys(reversed(names)))


def _other_variables(node: Node) -> Iterator[Change]:
    known = _variables_before(node)
    if node.word in known:
        for other in [name for name in known if name != node.word][:_MOST_VARIABLES]:
            does = f"uses {other} where R uses {node.word}"
            yield _slip(f"{other}-for-{node.word}", node, ".name", other, does, f"Use {node.word}.")


def _other_summaries(node: Node) -> Iterator[Change]:
    """A function such as `mean` may be handed to another, and not called."""
    for other in traps()["other-function"].swaps.get(node.word, ()):
        does, fix = f"takes {other} in place of {node.word}", f"Use the counterpart of R's {node.word}."
        yield _slip("other-function", node, ".name", other, does, fix)


def _other_calls(node: Node) -> Iterator[Change]:
    operands = [item for item in node.arguments if not item.label]
    if operands != node.arguments[: len(operands)]:
        return
    for place, kept in enumerate(operands[:2], start=1):
        does = f"takes `{one_line(kept.code, 40)}` alone"
        yield _slip("part-alone", node, f".arg{place}", None, does, "Write the whole expression as R has it.")
    if node.calls(*COMPARISONS):
        for other in (other for other in COMPARISONS if other != node.word):
            does = f"has {other} in place of {node.word}"
            yield _slip("other-comparison", node, f".arg1 {other} .arg2", None, does, f"Use {node.word}.")
    if node.calls("/"):  # R's product of two counts can overflow, where the port's does not.
        yield _slip("product-for-quotient", node, "1 * .arg1 * .arg2", None, "has * in place of /", "Use /.")
    if len(operands) >= 2 and not node.calls(*_OPERATORS, "["):
        edit = node.edit("function", "function(.f, .first, .second, ...) .f(.second, .first, ...)")
        does = f"gives {node.word} its first two arguments the other way round"
        yield Change("arguments-exchanged", node, (edit,), does, "Exchange them.", sought=False, is_slip=True)


def slips(nodes: Sequence[Node]) -> Iterator[Change]:
    """Yield each part of a call in place of the whole, other comparisons, and one variable for another."""
    for node in nodes:
        if node.kind == "language" and not node.calls(*_SYNTAX, *STOPS):
            yield from _other_calls(node)
        elif node.kind == "symbol" and node.parent and node.parent.calls(*_APPLYING):
            yield from _other_summaries(node)
    for node in nodes:
        if node.kind == "symbol" and node.parent:
            yield from _other_variables(node)
