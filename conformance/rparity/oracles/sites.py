"""Name the places in an R function, and put marks and shakers into it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rparity.core.notation import one_line
from rparity.core.study import Place
from rparity.oracles.project import path_in_project
from rparity_reference.code import Edit, Node, Unit

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
LIMITING = (*COMPARISONS, "%in%", "pmin", "pmax", "cut", "findInterval", "between")
STOPS = ("stop", "abort", "cli_abort", "stopifnot")
_YIELDING_NOTHING = (
    *STOPS,
    "warning",
    "message",
    "cat",
    "print",
    "warn",
    "inform",
    "cli_warn",
    "cli_inform",
    "cli_alert",
    "cli_alert_info",
    "cli_alert_warning",
    "flush.console",
    "setTxtProgressBar",
)
_SUMS = ("sum", "mean", "cumsum", "rowSums", "colSums", "rowMeans", "colMeans", "weighted.mean", "crossprod")
_SOLVERS = (
    "lm",
    "lm.fit",
    "lm.wfit",
    "lsfit",
    "solve",
    "qr",
    "qr.solve",
    "chol",
    "svd",
    "det",
    "fft",
    "convolve",
)
_INEXACT = ("sd", "var", "cov", "scale", "log", "log10", "log2", "log1p", "exp")


def computed_nodes(units: Sequence[Unit]) -> list[Node]:
    return [node for unit in units for node in unit.walk() if node.is_computed]


def shown(node: Node) -> Node:
    """Return the expression that shows a node best: for a bare name or number, the call around it."""
    while node.parent and not node.parent.calls("{") and (node.kind != "language" or node.calls("(")):
        node = node.parent
    return node


def place_of(node: Node, root: Path, code: str = "") -> Place:
    code = code or (shown(node).code if node.parent or not node.label else f"{node.label} = {node.code}")
    code = one_line(code.removesuffix("{").strip(), 60)
    if node.unit.file is None:
        return Place(code, node.unit.name)
    return Place(code, file=path_in_project(node.unit.file, root), line=node.line)


class Namer:
    """Gives ids that are made of the code itself, so that they survive an edit elsewhere in the file."""

    def __init__(self) -> None:
        self._used: Counter[str] = Counter()

    def id(self, kind: str, unit: Unit, code: str) -> str:
        words = "-".join(re.findall(r"[\w.]+", code))[:32].rstrip("-.")
        id_ = ":".join(filter(None, (kind, unit.name if unit.number > 1 else "", words)))
        self._used[id_] += 1
        return id_ if self._used[id_] == 1 else f"{id_}:{self._used[id_]}"


def yields_value(node: Node) -> bool:
    """Tell whether a branch does more than stop, warn or print."""
    if node.calls("{"):
        return (
            bool(node.arguments)
            and not node.arguments[-1].calls(*STOPS)
            and any(map(yields_value, node.arguments))
        )
    if node.calls("if"):
        return any(map(yields_value, node.arguments[1:]))
    return node.kind not in ("absent", "NULL") and not node.calls(*_YIELDING_NOTHING)


def checking_units(units: Sequence[Unit]) -> set[Unit]:
    """Return the helpers whose value is never used, such as those that check arguments."""
    checking: set[Unit] = set()
    for helper in units[1:]:  # A helper comes after the first function that names it.
        uses = [node for unit in units for node in unit.walk() if node.word == helper.name]
        sets_outer = any(node.calls("<<-", "assign") for node in helper.walk())
        if uses and not sets_outer and all(use.unit in checking or _is_statement(use) for use in uses):
            checking.add(helper)
    return checking


def _is_statement(node: Node) -> bool:
    parent = node.parent
    if node.kind != "language" or parent is None:
        return False
    if parent.calls("{"):
        return parent.arguments[-1] is not node or _is_statement(parent)
    return parent.calls("if") and parent.arguments[0] is not node and _is_statement(parent)


def arms(node: Node) -> Iterator[tuple[Node, str]]:
    """Yield each branch of a call, with the code that leads to it."""
    if node.calls("if", "ifelse", "if_else", "fifelse"):
        test = node.arguments[0].code
        yield from zip(node.arguments[1:3], (f"if ({test})", f"else of if ({test})"), strict=False)
    elif node.calls("switch"):
        for arm in node.arguments[1:]:
            if arm.kind != "absent":
                yield arm, f"switch({node.arguments[0].code}, {arm.label + ' = ' if arm.label else ''}…)"


def is_guard(node: Node) -> bool:
    """Tell whether a node helps to decide that the function stops."""
    for above in node.ancestors():
        if above.calls("stopifnot"):
            return True
        if above.is_argument(0, "if") and above.parent:
            return any(inner.calls(*STOPS) for arm in above.parent.arguments[1:] for inner in arm.walk())
    return False


class Marks(NamedTuple):
    """Edits that make a call report what it ran. A test has two marks: for true, and the next for false."""

    edits: list[Edit]
    branches: dict[
        Node, tuple[int, str]
    ]  # The mark of each branch and function body, and the code leading to it.
    tests: dict[Node, int]

    def has_run(self, node: Node, reached: frozenset[int]) -> bool:
        around = (above for above in (*node.ancestors(), node.unit.body) if above in self.branches)
        return self.branches[next(around)][0] in reached


def marks_for(units: Sequence[Unit]) -> Marks:
    nodes = computed_nodes(units)
    leading = {unit.body: f"{unit.name}(…)" for unit in units} | dict(
        arm for node in nodes for arm in arms(node)
    )
    branches = {node: (mark, code) for mark, (node, code) in enumerate(leading.items(), start=1)}
    comparisons = [node for node in nodes if node.calls(*COMPARISONS)]
    tests = {node: len(branches) + 1 + 2 * number for number, node in enumerate(comparisons)}
    edits = [node.edit("template", ".reach(.value, .node)", mark) for node, mark in tests.items()]
    edits += [
        node.edit("template", "{ .reach(.value); .node }", mark) for node, (mark, _) in branches.items()
    ]
    return Marks(edits, branches, tests)


def term_shakers(units: Sequence[Unit]) -> list[Edit]:
    terms = (node for node in computed_nodes(units) if node.calls("+", "-") and len(node.arguments) == 2)
    return [node.edit("function", ".tools$shaken_terms") for node in terms]


def solves_equations(units: Sequence[Unit]) -> bool:
    return any(node.calls(*_SOLVERS) for node in computed_nodes(units))


def sum_shakers(units: Sequence[Unit]) -> list[Edit]:
    edits = []
    for node in computed_nodes(units):
        if node.calls(*_SUMS):
            edits.append(node.edit("function", ".tools$shaken_sum"))
        elif node.calls(*_INEXACT):
            edits.append(node.edit("function", ".tools$shaken_result"))
        elif node.calls("cor"):
            edits.append(node.edit("function", "function(...) .tools$shaken_result(..., .always = TRUE)"))
    return edits
