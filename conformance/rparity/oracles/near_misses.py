"""Alter an R function in each of the small ways in which ports go wrong."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rparity.core.notation import one_line
from rparity.core.roles import Signature
from rparity.core.study import NearMiss
from rparity.inputs.invented import MOST_PORT_CONSTANTS
from rparity.oracles.changes import Change, Slip, Trap, traps
from rparity.oracles.other_constants import (
    from_constants,
    from_port_constants,
    from_tables_of_constants,
    may_be_limit,
)
from rparity.oracles.other_options import from_called_options, from_own_options
from rparity.oracles.reading import literal
from rparity.oracles.reading.constants import constants_deciding
from rparity.oracles.sites import Namer, arms, is_guard, place_of, shown, yields_value
from rparity.oracles.slips import slips
from rparity_reference.code import Edit, Node

_FIRST_GENERAL_TRAP = "step-dropped"  # From here on, constants, options and branches are named first.
_RARE_KINDS = ("option-", "missing-", "keeps-missing", "bound-dropped", "selection-dropped")


class Variant(NamedTuple):
    """A near miss, and how to make it."""

    miss: NearMiss
    edits: tuple[Edit, ...]
    in_guard: bool
    unlikely: bool
    sought: bool
    aims: Sequence[float] | None  # The numbers that bear on it, if it may matter on rare inputs only.
    constants: tuple[float, float] | None


def _fits(trap: Trap, node: Node) -> bool:
    if not node.calls(*trap.calls, *trap.swaps) or (not node.arguments and not node.calls("n")):
        return False
    labels = [item.label for item in node.arguments]
    arity = len([label for label in labels if label != "na.rm"])
    return trap.arity in (0, arity) and (not trap.needs or trap.needs in labels)


def _edits_of(trap: Trap, node: Node) -> Iterator[tuple[Any, Edit]]:
    """Yield each value of a trap at one call, with its edit."""
    if trap.keep:
        for place, kept in enumerate(node.arguments[:2], start=1):
            if literal(kept) is None and not (place == 2 and node.calls("^", "/")):
                yield one_line(kept.code, 40), node.edit("template", f".arg{place}")
    elif trap.swaps:
        for other in trap.swaps[node.word]:
            yield other, node.edit("function", f"function(.f, ...) get('{other}', asNamespace('stats'))(...)")
    else:
        given = {item.label: literal(item) for item in node.arguments}
        for value in trap.values:
            if trap.argument and given.get(trap.argument) != value:
                yield value, node.edit("argument", trap.argument, value)
            elif not trap.argument:
                yield (
                    value,
                    node.edit(
                        "template" if trap.template else "function", trap.template or trap.function, value
                    ),
                )


def _from_traps(nodes: Sequence[Node], general: bool) -> Iterator[Change]:
    calls = [node for node in nodes if node.kind == "language"]
    names = list(traps())
    first_general = names.index(_FIRST_GENERAL_TRAP)
    for name in names[first_general:] if general else names[:first_general]:
        trap = traps()[name]
        by_value: dict[Any, list[Change]] = {}
        for node in (node for node in calls if _fits(trap, node)):
            for value, edit in _edits_of(trap, node):
                words = {"name": node.word, "value": value}
                kind = f"{name}-{value}" if len(trap.values) > 1 else name
                does, fix = trap.does.format(**words), trap.fix.format(**words)
                change = Change(kind, node, (edit,), does, fix, trap.overrides, trap.unlikely, trap.sought)
                by_value.setdefault(value, []).append(change)
                yield change
        for changes in by_value.values():
            first, *others = sorted(changes, key=lambda change: is_guard(change.node))  # The first is named.
            if trap.everywhere and others:
                edits = tuple(change.edits[0] for change in (first, *others))
                does = f"{first.does}, here and in every such call"
                yield first._replace(kind=f"{first.kind}-everywhere", edits=edits, does=does, unlikely=True)


def _from_sets(nodes: Sequence[Node]) -> Iterator[Change]:
    for node in nodes:
        is_set = node.parent and node.parent.calls("c") and node.parent.is_argument(1, "%in%")
        if is_set and literal(node) is not None:
            edit = node.edit("template", "NULL")
            yield Change("member-dropped", node, (edit,), f"lacks {node.code} in this set", "Add it.")


def _from_checks(nodes: Sequence[Node]) -> Iterator[Change]:
    fix = "Raise an error where R does."
    for node in nodes:
        if node.parent and node.parent.calls("stopifnot") and len(node.parent.arguments) > 1:
            yield Change(
                "check-dropped", node, (node.edit("template", "TRUE"),), "leaves out this check", fix
            )
        if node.calls("==", "!=") and is_guard(node) and all(side.calls("length") for side in node.arguments):
            broadcasts = "(.arg1 == .arg2 || .arg1 == 1 || .arg2 == 1)"
            edit = node.edit("template", broadcasts if node.calls("==") else f"!{broadcasts}")
            does = "repeats a single value, as NumPy does, where R checks the lengths"
            yield Change("single-value-repeated", node, (edit,), does, fix, unlikely=True)


def _from_branches(nodes: Sequence[Node]) -> Iterator[Change]:
    for node in nodes:
        if node.calls("if") and not yields_value(node) and not is_guard(node.arguments[0]):
            continue
        if node.calls("if"):
            test, code = node.arguments[0], f"if ({node.arguments[0].code})"
            for value, kind, how in ((False, "branch-dropped", "never"), (True, "branch-always", "always")):
                edit = test.edit("template", ".value", value)
                yield Change(
                    kind, test, (edit,), f"{how} takes this branch", "Test for it as R does.", code=code
                )
        elif node.calls("ifelse", "if_else", "fifelse") and len(node.arguments) >= 3:
            test = node.arguments[0]
            for value, which in ((False, "second"), (True, "first")):
                edit = test.edit("template", "rep_len(.value, length(.node))", value)
                yield Change(
                    f"always-{which}",
                    node,
                    (edit,),
                    f"always takes the {which} of the two",
                    "Choose with np.where.",
                )
        elif node.calls("switch"):
            for (arm, code), (other, _) in zip(
                arms(node), list(arms(node))[1:] + list(arms(node))[:1], strict=True
            ):
                if arm is not other and arm.label and other.label and yields_value(arm):
                    edit = node.arguments[0].edit(
                        "template",
                        "if (identical(.node, .value[[1]])) .value[[2]] else .node",
                        (arm.label, other.label),
                    )
                    yield Change(
                        "choice-confused",
                        arm,
                        (edit,),
                        f'computes "{other.label}" for "{arm.label}"',
                        "Give each choice its own formula.",
                        code=code,
                    )
        elif node.calls("stopifnot"):
            yield Change(
                "check-dropped",
                node,
                (node.edit("template", "NULL"),),
                "leaves out this check",
                "Raise an error where R does.",
            )
        elif _is_update(node):
            yield Change(
                "step-dropped", node, (node.edit("template", "NULL"),), "leaves out this step", "Add it."
            )


def _is_update(node: Node) -> bool:
    """Tell whether a statement changes a variable that has a value without it."""
    if not (node.calls("<-", "=") and node.parent and node.parent.calls("{")):
        return False
    target, value = node.arguments
    is_own_source = any(item.kind == "symbol" and item.word == target.word for item in value.walk())
    return target.kind == "language" or (is_own_source and not value.calls("match.arg"))


def _from_data(nodes: Sequence[Node], signature: Signature) -> Iterator[Change]:
    """Yield each use of the actual values as the predicted ones, and the other way round."""
    for node in nodes:
        names = (
            signature.data if node.unit.number == 1 or set(signature.data) <= set(node.unit.defaults) else ()
        )
        names = (
            names
            or tuple(name for name, default in node.unit.defaults.items() if default.kind == "absent")[:2]
        )
        if node.kind != "symbol" or len(names) != 2 or node.word not in names or "..." in names:
            continue
        if node.is_argument(0, "length", "as.numeric", "as.vector") or is_guard(node):
            continue
        [other] = set(names) - {node.word}
        if not (node.parent and any(item.word == other for item in node.parent.arguments)):
            edit = node.edit("template", ".name", other)
            yield Change(
                f"{other}-for-{node.word}",
                node,
                (edit,),
                f"uses {other} where R uses {node.word}",
                f"Use {node.word}.",
            )


def changes_of(
    nodes: Sequence[Node], signature: Signature, trials: Mapping[str, Sequence[Any]]
) -> Iterator[Change]:
    """Yield every change, in the order in which they are named where several fit a port."""
    if not nodes:
        return
    yield from _from_traps(nodes, general=False)
    yield from from_own_options(nodes, trials)
    yield from from_called_options(nodes)
    yield from _from_sets(nodes)
    yield from from_constants(nodes)
    yield from from_tables_of_constants(nodes)
    yield from _from_branches(nodes)
    yield from _from_checks(nodes)
    yield from _from_traps(nodes, general=True)
    yield from _from_data(nodes, signature)


def changes_after_failure(
    nodes: Sequence[Node], port_constants: Sequence[float], r_constants: Sequence[float]
) -> Iterator[Change]:
    """Yield the changes that serve diagnosis alone."""
    yield from from_port_constants(nodes, port_constants)
    yield from slips(nodes, [own for own in port_constants if own not in r_constants][:MOST_PORT_CONSTANTS])


def _aims(change: Change) -> Sequence[float] | None:
    """Arithmetic that no ordinary case tells from R is the same arithmetic. A test or a gap may be rare."""
    node = change.node
    is_test = any(above.is_argument(0, "if", "ifelse", "while") for above in node.ancestors())
    is_rare = is_test or may_be_limit(node) or change.kind.startswith(_RARE_KINDS)
    if not is_rare or change.kind == "operands-swapped" or is_guard(node):
        return None
    return change.constants or constants_deciding(node)


def named(changes: Iterator[Change], root: Path, namer: Namer) -> list[Variant]:
    """Give each change its id. Of those that make the same edits, the first is kept."""
    distinct: dict[str, Change] = {}
    for change in changes:
        distinct.setdefault(repr(change.edits), change)
    variants = []
    for change in distinct.values():
        place = place_of(change.node, root, change.code)
        id_ = namer.id(
            change.kind,
            change.node.unit,
            change.code or (place.code if not change.node.parent else shown(change.node).code),
        )
        kind = Slip if change.is_slip else NearMiss
        miss = kind(id_, place, change.does, change.fix, change.overrides)
        variants.append(
            Variant(
                miss,
                change.edits,
                is_guard(change.node),
                change.unlikely,
                change.sought,
                _aims(change),
                change.constants,
            )
        )
    return variants
