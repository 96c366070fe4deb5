"""Small questions about a piece of R code."""

from collections.abc import Iterator

from rparity_reference.scripts import vocabulary as known
from rparity_reference.scripts.syntax import Call, Constant, Node, Symbol, Text

_PARTS = ("$", "@", "[[", "[")


def name_called(node: Node) -> str:
    """Return "f" for `f(x)` and `pkg::f(x)`, and "" for anything else."""
    if isinstance(node, Call):
        match node.head:
            case Symbol(name) | Call(Symbol("::" | ":::"), (_, Symbol(name))):
                return name
    return ""


def word_of(node: Node) -> str:
    match node:
        case Symbol(word) | Text(word) | Call(Symbol("::" | ":::"), (_, Symbol(word))):
            return word
    return ""


def owner_of(node: Node) -> str:
    """Return "x" for `x`, `x$a` and `x[[1]]$b`."""
    while isinstance(node, Call) and name_called(node) in _PARTS:
        node = node.arguments[0]
    return node.name if isinstance(node, Symbol) else ""


def words_in(node: Node) -> Iterator[str]:
    if isinstance(node, Call):
        for argument in node.arguments:
            yield from words_in(argument)
    elif word := word_of(node):
        yield word


def argument_of(node: Call, name: str, place: int | None = None) -> Node | None:
    if name in node.names:
        return node.arguments[node.names.index(name)]
    unnamed = [argument for argument, label in zip(node.arguments, node.names, strict=True) if not label]
    return unnamed[place] if place is not None and place < len(unnamed) else None


def is_constant(node: Node) -> bool:
    if isinstance(node, Call):
        return name_called(node) in ("-", "c") and all(map(is_constant, node.arguments))
    return isinstance(node, Text | Constant)


def is_workspace(node: Node | None) -> bool:
    return node is not None and (word_of(node) or name_called(node)) in known.WORKSPACE
