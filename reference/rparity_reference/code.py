"""An R function and its helpers as trees, and edits to them. See R/reading.R and R/altering.R."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rparity_fixtures import RValue
from rparity_reference.packing import fields

_ASSIGNMENTS = ("<-", "=", "<<-")
_UNEVALUATED = ("~", "quote", "bquote", "substitute", "expression", "missing", "match.arg", "UseMethod")
_MESSAGES = ("stop", "warning", "message", "cat", "print", "abort", "warn", "inform", "cli_abort")


class Edit(NamedTuple):
    """A change to one node. Its `code` is rparity's own, and only its `value` can come from a user.

    - "template": the node becomes `code`, in which `.node` is the node, `.arg1` its first argument and
      `.value` the value. If that starts with a parameter's name, `.name` is it and `.default` its default.
    - "function": the call goes to the function `code`, which gets the original function as `.f`.
    - "argument": the call's argument named `code` is set to the value.
    """

    unit: int
    path: tuple[int, ...]
    how: Literal["template", "function", "argument"]
    code: str
    value: Any = None

    @property
    def wraps(self) -> bool:
        """Whether it keeps the node whole, inside other code."""
        return self.how == "template" and ".node" in self.code and ".arg" not in self.code


class Callee(NamedTuple):
    """A function that is called. Its `options` are its logical defaults and its sets of choices."""

    package: str
    parameters: tuple[str, ...]
    options: dict[str, RValue]


@dataclass(eq=False)
class Node:
    """`kind` is R's type, such as "language" for a call. `word` is the name called, the symbol or text."""

    unit: "Unit" = field(repr=False)
    parent: "Node | None" = field(repr=False)
    path: tuple[int, ...]
    label: str  # The name that it has as an argument, or as a parameter's default.
    kind: str
    word: str
    number: float
    code: str
    arguments: list["Node"] = field(default_factory=list)
    line: int = 0

    def calls(self, *names: str) -> bool:
        return self.kind == "language" and self.word in names

    @property
    def is_number(self) -> bool:
        return self.kind in ("double", "integer") and math.isfinite(self.number)

    def walk(self) -> Iterator["Node"]:
        yield self
        for argument in self.arguments:
            yield from argument.walk()

    def ancestors(self) -> Iterator["Node"]:
        """Yield the node, its parent, and so on."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def is_argument(self, place: int, *of: str) -> bool:
        return bool(
            self.parent and self.parent.calls(*of) and self.parent.arguments[place : place + 1] == [self]
        )

    @property
    def is_assigned_to(self) -> bool:
        """Whether it is `x`, `x[i]` or `names(x)` on the left of an assignment."""
        if self.is_argument(0, *_ASSIGNMENTS, "for"):
            return True
        return bool(self.parent and self.parent.arguments[0] is self and self.parent.is_assigned_to)

    @property
    def is_computed(self) -> bool:
        """Whether it takes part in working out a value, unlike a formula, a field's name or a message."""
        if self.is_assigned_to or self.is_argument(1, "$", "@"):
            return False
        return not any(node.calls(*_UNEVALUATED, *_MESSAGES) for node in self.ancestors())

    def edit(self, how: Literal["template", "function", "argument"], code: str, value: Any = None) -> Edit:
        return Edit(self.unit.number, self.path, how, code, value)


@dataclass(eq=False)
class Unit:
    """One function. The chosen one is number 1. `file` is None for a package's."""

    number: int
    name: str
    callees: dict[str, Callee]
    globals: dict[str, RValue]
    file: Path | None = None
    roots: list[Node] = field(default_factory=list)  # The default of each parameter, then the body.

    @property
    def defaults(self) -> dict[str, Node]:
        return {root.label: root for root in self.roots[:-1]}

    @property
    def body(self) -> Node:
        return self.roots[-1]

    def walk(self) -> Iterator[Node]:
        for root in self.roots:
            yield from root.walk()

    @property
    def locals(self) -> set[str]:
        """The names that it assigns to."""
        assigned = (node for node in self.body.walk() if node.is_argument(0, "<-", "=", "for"))
        return {node.word for node in assigned if node.kind in ("symbol", "character")}


def _token_key(text: str) -> str | float:
    try:
        return float(text.removesuffix("L"))
    except ValueError:
        return text.strip("`")


def _set_lines(unit: Unit, source: dict[str, RValue]) -> None:
    """The nth use of a name or number in the tree is its nth in the file. Others go by their neighbours."""
    lines: dict[str | float, deque[int]] = defaultdict(deque)
    for text, line in zip(source["tokens"].values, source["lines"].values, strict=True):
        lines[_token_key(text)].append(int(line))

    def settle(node: Node, before: int) -> int:
        """Return the line on which the node ends."""
        key = node.number if node.is_number else node.code if node.kind == "logical" else node.word
        own = lines[key].popleft() if node.kind != "character" and lines.get(key) else None
        ends = [own or before]
        for argument in node.arguments:
            ends.append(settle(argument, ends[-1]))
        is_infix = len(node.arguments) == 2 and node.word not in ("{", "[", "[[", *_ASSIGNMENTS)
        node.line = own or (ends[1] if is_infix else node.arguments[0].line if node.arguments else before)
        return ends[-1]

    line = int(source["first"].values[0])
    for root in unit.roots:
        line = settle(root, line)


def read_units(answer: RValue) -> list[Unit]:
    units = []
    for number, stored in enumerate(map(fields, answer.values), start=1):
        callees = {}
        for name, callee in fields(stored["callees"]).items():
            package, parameters, options = callee.values
            callees[name] = Callee(package.values[0], parameters.values, fields(options))
        unit = Unit(number, stored["name"].values[0], callees, fields(stored["globals"]))
        nodes: list[Node] = []
        for above, place, label, kind, word, value, code in zip(
            *(c.values for c in stored["nodes"].values), strict=True
        ):
            parent = nodes[int(above) - 1] if above else None
            path = (*(parent.path if parent else ()), int(place))
            nodes.append(Node(unit, parent, path, label or "", kind, word or "", float(value), code))
            (parent.arguments if parent else unit.roots).append(nodes[-1])
        if source := fields(stored["source"]):
            unit.file = Path(source["file"].values[0])
            _set_lines(unit, source)
        units.append(unit)
    return units
