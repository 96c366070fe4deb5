"""Near misses in which a number of the R code is another."""

import math
from collections.abc import Iterator, Sequence

from rparity.core.notation import number
from rparity.oracles.changes import Change
from rparity.oracles.sites import LIMITING
from rparity_reference.code import Node


def _constant_at(node: Node) -> float | None:
    if node.is_number:
        return node.number
    is_global = node.kind == "symbol" and node.word in node.unit.globals and node.word not in node.unit.locals
    value = node.unit.globals[node.word] if is_global else None
    if (
        value is None
        or len(value) != 1
        or value.type not in ("double", "integer")
        or abs(value.values[0]) == float("inf")
    ):
        return None
    return float(value.values[0]) if value.values[0] == value.values[0] else None


def may_be_limit(node: Node) -> bool:
    """Tell whether a node is in a comparison or the like, or is kept in a variable, as limits often are."""
    is_kept = (
        node.kind != "language" and node.parent and node.parent.calls("<-", "=", "c", "switch", "[", "[[")
    )
    return bool(is_kept) or any(above.calls(*LIMITING) for above in node.ancestors())


def _other_constant(node: Node, old: float, new: float, sought: bool = True) -> Change:
    what = "the default" if node.parent is None and node.label else "a constant"
    return Change(
        f"{what.split()[-1]}-{number(new, 12)}",
        node,
        (node.edit("template", ".value", new),),
        f"has {number(new, 12)} where R has {number(old, 12)}",
        f"Use {number(old, 15)}.",
        unlikely=not sought,
        sought=sought,
        constants=(old, new),
    )


def _neighbours(old: float, is_limit: bool) -> list[float]:
    if old % 1 == 0 and abs(old) < 1e6:
        return [old + 1, old - 1]
    return [float(f"{old * factor:.6g}") for factor in ((1.01, 0.99) if is_limit else (1.01,))]


def from_constants(nodes: Sequence[Node]) -> Iterator[Change]:
    for node in nodes:
        if (old := _constant_at(node)) is not None:
            yield from (_other_constant(node, old, new) for new in _neighbours(old, may_be_limit(node)))


def from_tables_of_constants(nodes: Sequence[Node]) -> Iterator[Change]:
    """A global such as c(pm25 = 35, no2 = 200) has a limit for each choice."""
    for node in nodes:
        is_global = node.kind == "symbol" and node.word not in node.unit.locals
        table = node.unit.globals.get(node.word) if is_global else None
        if table is None or len(table) < 2 or table.type not in ("double", "integer"):
            continue
        for place, old in enumerate(table.values.tolist(), start=1):
            for new in _neighbours(old, is_limit=True) if math.isfinite(old) else ():
                edit = node.edit("template", "replace(.node, .value[[1]], .value[[2]])", [place, new])
                yield _other_constant(node, old, new)._replace(edits=(edit,))


def from_port_constants(nodes: Sequence[Node], constants: Sequence[float]) -> Iterator[Change]:
    """Yield each constant of the R code replaced by one of the port's."""
    for node in nodes:
        if (old := _constant_at(node)) is not None:
            negated = node.is_argument(0, "-") and node.parent and len(node.parent.arguments) == 1
            others = [-new if negated else new for new in constants]
            if 0 < old < 1:  # Percentiles go from 0 to 100.
                others += [float(f"{new / 100:.12g}") for new in constants if 1 < new < 100]
            yield from (_other_constant(node, old, new, sought=False) for new in others if new != old)
