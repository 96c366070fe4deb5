"""Alter an R function in each of the small ways in which ports go wrong."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rparity.core.notation import number, one_line, option_text
from rparity.core.roles import Signature
from rparity.core.study import NearMiss
from rparity.inputs.candidate import Vector
from rparity.inputs.invented import MOST_PORT_CONSTANTS
from rparity.oracles.changes import Change, Slip, Trap, traps
from rparity.oracles.reading import literal
from rparity.oracles.reading.constants import constants_deciding
from rparity.oracles.sites import LIMITING, Namer, arms, is_guard, place_of, shown, yields_value
from rparity.oracles.slips import slips
from rparity_reference.code import Edit, Node

_FIRST_GENERAL_TRAP = "step-dropped"  # From here on, constants, options and branches are named first.
_LIMIT_KINDS = ("includes-limit", "excludes-limit", "constant-", "other-edge", "outer-edge")
_QUIET_OPTIONS = frozenset(
    "na.rm drop simplify USE.NAMES use.names names stringsAsFactors check.names check.rows fix.empty.names "
    "plot verbose quiet warn ties.method useNA call. several.ok".split()
)


class Variant(NamedTuple):
    """A near miss, and how to make it."""

    miss: NearMiss
    edits: tuple[Edit, ...]
    in_guard: bool
    unlikely: bool
    sought: bool
    limits: Sequence[float] | None  # If it moves a limit, the numbers that bear on that.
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


def _may_be_limit(node: Node) -> bool:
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


def _from_constants(nodes: Sequence[Node]) -> Iterator[Change]:
    for node in nodes:
        if (old := _constant_at(node)) is not None:
            yield from (_other_constant(node, old, new) for new in _neighbours(old, _may_be_limit(node)))


def _from_tables_of_constants(nodes: Sequence[Node]) -> Iterator[Change]:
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


def _from_port_constants(nodes: Sequence[Node], constants: Sequence[float]) -> Iterator[Change]:
    """Yield each constant of the R code replaced by one of the port's."""
    for node in nodes:
        if (old := _constant_at(node)) is not None:
            negated = node.is_argument(0, "-") and node.parent and len(node.parent.arguments) == 1
            others = [-new if negated else new for new in constants]
            if 0 < old < 1:  # Percentiles go from 0 to 100.
                others += [float(f"{new / 100:.12g}") for new in constants if 1 < new < 100]
            yield from (_other_constant(node, old, new, sought=False) for new in others if new != old)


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


def _from_own_options(nodes: Sequence[Node], trials: Mapping[str, Sequence[Any]]) -> Iterator[Change]:
    units = dict.fromkeys(node.unit for node in nodes)
    unit = next((unit for unit in units if unit.name.endswith(".default")), next(iter(units)))
    for name, values in trials.items():
        if (default := unit.defaults.get(name)) is None or default.kind == "absent":
            continue
        edit = unit.body.edit("template", "{ .name <- .default; .node }", name)
        yield Change("option-ignored", default, (edit,), f"ignores {name}", f"Use {name} as R does.")
        for value in (value for value in values if not isinstance(value, Vector)):
            said = f'"{value}"' if isinstance(value, str) else option_text(value)
            fix = f"Give {name} R's default, {default.code}."
            lead = "if (missing(.name)) .name <- .value[[2]]"
            codes = {"default": lead}
            if isinstance(value, bool | str):
                codes["always"] = ".name <- .value[[2]]"
            for kind, code in codes.items():
                edit = unit.body.edit("template", f"{{ {code}; .node }}", [name, value])
                how = "by default" if kind == "default" else "whatever it is given"
                yield Change(
                    f"{kind}-{option_text(value)}",
                    default,
                    (edit,),
                    f"equals R with `{name} = {said}`, {how}",
                    fix,
                    unlikely=True,
                    sought=False,
                )
        uses = [node for node in nodes if node.unit is unit and node.kind == "symbol" and node.word == name]
        for use in uses if len(uses) > 1 and literal(default) is not None else ():
            edit = use.edit("template", ".value", literal(default))
            yield Change(
                "option-fixed",
                use,
                (edit,),
                f"has the default of {name}, {option_text(literal(default))}, written in here",
                f"Use {name}.",
            )


def _from_called_options(nodes: Sequence[Node]) -> Iterator[Change]:
    for node in nodes:
        callee = node.unit.callees.get(node.word) if node.kind == "language" else None
        if not callee or (
            callee.package == "base"
            and not node.calls("cut", "findInterval", "sort", "order", "scale", "sample")
        ):
            continue
        given = {item.label: literal(item) for item in node.arguments if item.label}
        for name, default in callee.options.items():
            choices = default.values if default.type == "character" else (True, False)
            for value in choices if name not in _QUIET_OPTIONS and len(default) else ():
                if value != given.get(name, default.plain()):
                    said = f'"{value}"' if isinstance(value, str) else option_text(value)
                    edit = node.edit("argument", name, value)
                    fix = f"Compute it as {node.word} does with the {name} that this call has."
                    yield Change(
                        f"{name}-{option_text(value)}",
                        node,
                        (edit,),
                        f"equals R with `{name} = {said}`",
                        fix,
                        unlikely=True,
                    )


def changes_of(
    nodes: Sequence[Node], signature: Signature, trials: Mapping[str, Sequence[Any]]
) -> Iterator[Change]:
    """Yield every change, in the order in which they are named where several fit a port."""
    if not nodes:
        return
    yield from _from_traps(nodes, general=False)
    yield from _from_own_options(nodes, trials)
    yield from _from_called_options(nodes)
    yield from _from_sets(nodes)
    yield from _from_constants(nodes)
    yield from _from_tables_of_constants(nodes)
    yield from _from_branches(nodes)
    yield from _from_checks(nodes)
    yield from _from_traps(nodes, general=True)
    yield from _from_data(nodes, signature)


def changes_after_failure(
    nodes: Sequence[Node], port_constants: Sequence[float], r_constants: Sequence[float]
) -> Iterator[Change]:
    """Yield the changes that serve diagnosis alone."""
    yield from _from_port_constants(nodes, port_constants)
    yield from slips(nodes, [own for own in port_constants if own not in r_constants][:MOST_PORT_CONSTANTS])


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
        limits = None
        if change.kind.startswith(_LIMIT_KINDS) and _may_be_limit(change.node):
            limits = change.constants or constants_deciding(change.node)
        variants.append(
            Variant(
                miss,
                change.edits,
                is_guard(change.node),
                change.unlikely,
                change.sought,
                limits,
                change.constants,
            )
        )
    return variants
