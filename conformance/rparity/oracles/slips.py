"""Slips of the pen, which are too many to seek cases for. They are tried only once a port has failed."""

from collections.abc import Iterator, Sequence

from rparity.core.notation import number, one_line
from rparity.oracles.changes import Change, traps
from rparity.oracles.sites import COMPARISONS, STOPS, is_guard
from rparity_reference.code import Edit, Node, Unit

_MOST_VARIABLES = 12  # That are tried in the place of one, those assigned most recently first.
_OPERATORS = ("+", "-", "*", "/", "^", "%%", "%/%", "&", "|", "&&", "||", *COMPARISONS)
_APPLYING = ("tapply", "sapply", "vapply", "lapply", "apply", "ave", "aggregate", "by", "rollapply")
_LOGIC = ("&", "|", "&&", "||", "!", "is.na", "is.null", "is.finite", "any", "all")
_SUMMARIES = ("mean", "sum", "median", "max", "min", "rowMeans", "colMeans", "rowSums", "colSums")
_ELEMENTWISE = (
    "abs",
    "sqrt",
    "log",
    "log10",
    "exp",
    "round",
    "floor",
    "ceiling",
    "pmax",
    "pmin",
    "^",
    "sign",
)
_INSIDE_OUT = (
    "eval(local({ f <- quote(.node); g <- f[[2]]; f[[2]] <- g[[2]]; g[[2]] <- f; g }))"  # f(g(x)) to g(f(x))
)
_IN_PLACE_OF_A_VALUE = {
    "zero-in-place": ("0", "0 in place of"),
    "value-squared": ("(.node)^2", "the square of"),
    "root-taken": ("sqrt(.node)", "the square root of"),
}
_READINGS = {"option-complement": "1 - {}", "option-as-percent": "{} / 100", "option-as-share": "{} * 100"}
_COUNTING = "Count as R does. R's positions start at 1, and its ranges include their end."
_SYNTAX = ("{", "(", "<-", "=", "<<-", "if", "for", "while", "function", "switch", "return", "$", "list", "c")


def _edited(kind: str, node: Node, edits: tuple[Edit, ...], does: str, fix: str) -> Change:
    return Change(kind, node, edits, does, fix, sought=False, is_slip=True)


def _slip(kind: str, node: Node, template: str, value: str | float | None, does: str, fix: str) -> Change:
    return _edited(kind, node, (node.edit("template", template, value),), does, fix)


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
        for other in (other for other in COMPARISONS if other[0] != node.word[0]):  # Traps have the rest.
            does = f"has {other} in place of {node.word}"
            yield _slip("other-comparison", node, f".arg1 {other} .arg2", None, does, f"Use {node.word}.")
    if node.calls("/"):  # R's product of two counts can overflow, where the port's does not.
        yield _slip("product-for-quotient", node, "1 * .arg1 * .arg2", None, "has * in place of /", "Use /.")
    if len(operands) >= 2 and not node.calls(*_OPERATORS, "["):
        edit = node.edit("function", "function(.f, .first, .second, ...) .f(.second, .first, ...)")
        does = f"gives {node.word} its first two arguments the other way round"
        yield _edited("arguments-exchanged", node, (edit,), does, "Exchange them.")


def _off_by_one(node: Node) -> Iterator[Change]:
    for step, word in (("+", "more"), ("-", "less")):
        does = f"has one {word} than `{one_line(node.code, 40)}`"
        yield _slip(f"one-{word}", node, f"(.node {step} 1L)", None, does, _COUNTING)


def _other_values(node: Node) -> Iterator[Change]:
    code = one_line(node.code, 40)
    for kind, (template, said) in _IN_PLACE_OF_A_VALUE.items():
        yield _slip(kind, node, template, None, f"has {said} `{code}`", "Use the value as it is.")


def _other_units(unit: Unit) -> Iterator[Change]:
    """An option may be read as a share for a percentage, as a tail for a level, or the other way round."""
    for name, default in unit.defaults.items():
        for kind, formula in _READINGS.items() if default.is_number else ():
            edit = unit.body.edit("template", f"{{ .name <- {formula.format('.name')}; .node }}", name)
            does = f"takes {formula.format(name)} where R takes {name}"
            yield _edited(kind, default, (edit,), does, f"Read {name} as R does.")


def _sizes_taken(node: Node) -> Iterator[Change]:
    does = f"takes the absolute value of `{one_line(node.code, 40)}`, where R keeps its sign"
    yield _slip("abs-added", node, "abs(.node)", None, does, "Leave np.abs out here.")


def _summaries_moved(node: Node) -> Iterator[Change]:
    """A summary of each row's result is not the result of the summaries."""
    if not node.arguments:
        return
    inner = node.arguments[0]
    is_summary_outside = node.calls(*_SUMMARIES) and inner.calls(*_ELEMENTWISE)
    if is_summary_outside or (node.calls(*_ELEMENTWISE) and inner.calls(*_SUMMARIES)):
        does = f"applies {node.word} before {inner.word}, where R applies it after"
        fix = "Keep R's order of the two steps."
        edit = node.edit("template", _INSIDE_OUT)
        yield _edited("steps-exchanged", node, (edit,), does, fix)
    if node.calls("mean") and inner.calls("/"):
        edits: tuple[Edit, ...] = (
            node.edit("function", "function(.f, ratio, ...) .f(ratio[[1]], ...) / .f(ratio[[2]], ...)"),
            inner.edit("function", "function(.f, x, y) list(x, y)"),
        )
        does = "divides one total by the other, where R takes the mean of the ratios"
        yield _edited("ratio-of-totals", node, edits, does, "Divide first.")
    if node.calls("/") and all(side.calls("sum") for side in node.arguments):
        edits = (
            node.edit("function", "function(.f, x, y) mean(x / y)"),
            *(side.edit("template", ".arg1") for side in node.arguments),
        )
        does = "takes the mean of the ratios, where R divides one total by the other"
        yield _edited("mean-of-ratios", node, edits, does, "Sum first.")
    if node.calls("mean") and inner.calls("^") and inner.arguments[1].number == 2:
        edit = inner.edit("template", "(.arg1 - mean(.arg1))^2")
        does = "takes the variance, where R takes the mean square"
        yield _edited("mean-removed", node, (edit,), does, "Do not use np.var or np.std.")


def _bounds_added(nodes: Sequence[Node], constants: Sequence[float]) -> Iterator[Change]:
    """Yield each divisor and logarithm guarded, and each value clipped, by a constant of the port's own."""
    for node in filter(_is_value, nodes):
        code = one_line(node.code, 40)
        is_guarded = node.is_argument(1, "/") or node.is_argument(0, "log", "log2", "log10", "sqrt")
        for constant in dict.fromkeys([*constants, 0, 1]):
            said = number(constant, 12)
            changes = {
                "raised-to": ("pmax(.node, .value)", f"holds `{code}` to at least {said}"),
                "capped-at": ("pmin(.node, .value)", f"holds `{code}` to at most {said}"),
            }
            if is_guarded and constant:
                changes |= {
                    "added": ("(.node + .value)", f"adds {said} to `{code}`"),
                    "size-raised-to": (
                        "pmax(abs(.node), .value)",
                        f"holds the size of `{code}` to at least {said}",
                    ),
                    "zero-replaced-by": (
                        "replace(.node, .node == 0, .value)",
                        f"has {said} where `{code}` is 0",
                    ),
                }
            for kind, (template, does) in changes.items():
                yield _slip(
                    f"{kind}-{said}", node, template, constant, does, "R has no such guard; leave it out."
                )


def _is_value(node: Node) -> bool:
    """Tell whether a node may be a number that something else is computed from."""
    is_computed = node.kind == "language" and not node.calls(*_SYNTAX, *STOPS, *COMPARISONS, *_LOGIC)
    return (is_computed or node.kind == "symbol" or node.calls("(")) and not is_guard(node)


def slips(nodes: Sequence[Node], port_constants: Sequence[float]) -> Iterator[Change]:
    """Yield every slip, in the order in which they are named where several fit a port."""
    for node in nodes:
        if node.kind == "language" and not node.calls(*_SYNTAX, *STOPS):
            yield from _other_calls(node)
        elif node.kind == "symbol" and node.parent and node.parent.calls(*_APPLYING):
            yield from _other_summaries(node)
    for node in nodes:
        if node.kind == "symbol" and node.parent:
            yield from _other_variables(node)
    if nodes:
        yield from _other_units(nodes[0].unit)
    for node in filter(_is_value, nodes):
        yield from _summaries_moved(node)
        yield from _sizes_taken(node)
        yield from _off_by_one(node)
        yield from _other_values(node)
    yield from _bounds_added(nodes, port_constants)
