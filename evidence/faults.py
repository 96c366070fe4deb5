"""Put one fault at a time into a port, by rules about Python alone."""

import ast
import copy
import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq, ast.Gt],
}
FUNCTIONS = {
    "mean": "nanmean median sum",
    "nanmean": "mean nanmedian",
    "sum": "nansum mean",
    "nansum": "sum nanmean",
    "median": "nanmedian mean",
    "std": "nanstd var",
    "var": "nanvar std",
    "max": "nanmax min",
    "min": "nanmin max",
    "maximum": "fmax minimum",
    "minimum": "fmin maximum",
    "quantile": "nanquantile percentile",
    "cumsum": "nancumsum",
    "floor": "ceil round",
    "ceil": "floor round",
    "round": "floor trunc",
    "log": "log10 log1p",
    "abs": "square",
    "argmax": "argmin",
    "argmin": "argmax",
    "isnan": "isinf",
    "any": "all",
    "all": "any",
}
RANK_METHODS = ("average", "min", "max", "first", "dense")


class Fault(NamedTuple):
    kind: str
    change: str
    source: str
    r_lines: frozenset[int]  # The lines of R that the changed line ports.


Change = tuple[str, ast.AST]  # The kind of fault, and what stands in place of a node.


def _but(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _of_operators(node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.BinOp | ast.BoolOp):
        yield from (("operator", _but(node, op=other())) for other in OPERATORS.get(type(node.op), ()))
    if isinstance(node, ast.BinOp):
        yield from (("dropped term", side) for side in (node.left, node.right))
        if isinstance(node.op, ast.Sub | ast.Div):
            yield "swapped operands", _but(node, left=node.right, right=node.left)
    elif isinstance(node, ast.BoolOp):
        yield from (("dropped term", value) for value in node.values)
    elif isinstance(node, ast.UnaryOp):
        yield "operator", node.operand
    elif isinstance(node, ast.Compare):
        for other in OPERATORS.get(type(node.ops[0]), ()):
            yield "comparison", _but(node, ops=[other()])


def _of_calls(node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        yield "dropped call", node.value
    if not isinstance(node, ast.Call):
        return
    if node.args:
        yield "dropped call", node.args[0]
    if len(node.args) == 2:
        yield "swapped operands", _but(node, args=node.args[::-1])
    for keyword in node.keywords:
        yield "dropped keyword", _but(node, keywords=[item for item in node.keywords if item is not keyword])
    if isinstance(node.func, ast.Attribute):
        for name in FUNCTIONS.get(node.func.attr, "").split():
            is_about_gaps = name.removeprefix("nan") == node.func.attr.removeprefix("nan")
            kind = "nan-function" if is_about_gaps or name in ("fmax", "fmin") else "function"
            yield kind, _but(node, func=_but(node.func, attr=name))


def _other_constants(value: object, choices: list[str]) -> Sequence[object]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1]
    if isinstance(value, float):
        return [float(f"{value * factor:.3g}") if value else factor for factor in (0.9, 2)]
    alike = RANK_METHODS if value in RANK_METHODS else choices
    return [other for other in alike if other != value][:2] if value in alike else []


def _of_statements(node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.Assign | ast.AugAssign):
        yield "dropped statement", ast.Pass()
    elif isinstance(node, ast.If | ast.IfExp):
        yield from (("branch", _but(node, test=ast.Constant(always))) for always in (False, True))


def _computed(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes that take part in a result: not annotations, messages or the names of results."""
    yield node
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns", "exc", "keys"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from _computed(child)


def _variables_before(function: ast.FunctionDef, line: int) -> list[str]:
    assigned = [
        node.id
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.lineno < line
    ]
    return list(dict.fromkeys([*(argument.arg for argument in function.args.args), *assigned]))


def _of_variables(function: ast.FunctionDef) -> Iterator[tuple[ast.AST, Change]]:
    for node in _computed(function):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            known = _variables_before(function, node.lineno)
            if node.id in known and (others := [name for name in known if name != node.id]):
                random = Random(f"{function.name} {node.lineno} {node.col_offset}")
                yield node, ("variable", ast.Name(random.choice(others)))


def _changes(tree: ast.Module) -> Iterator[tuple[ast.AST, Change]]:
    tests = (node.comparators[0] for node in ast.walk(tree) if isinstance(node, ast.Compare))
    choices = [node.value for node in tests if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    defaults = [default for function in functions for default in function.args.defaults]
    for node in _computed(tree):
        for change in (*_of_operators(node), *_of_calls(node), *_of_statements(node)):
            yield node, change
        if isinstance(node, ast.Constant):
            for value in _other_constants(node.value, choices):
                yield node, ("default" if node in defaults else "constant", _but(node, value=value))
    for function in functions:
        yield from _of_variables(function)


def _with(tree: ast.Module, node: ast.AST, replacement: ast.AST) -> str:
    return ast.unparse(copy.deepcopy(tree, {id(node): replacement}))


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def faults_of(source: str) -> list[Fault]:
    """Return each distinct fault. A comment such as `# R4 R5` says which lines of R a line ports."""
    tree = ast.parse(source)
    tags = [set(map(int, re.findall(r"R(\d+)", line.partition("#")[2]))) for line in source.splitlines()]

    def ported(node: ast.AST) -> frozenset[int]:
        """A statement that is spread over lines has its tag on a later one."""
        return frozenset(next(filter(None, tags[vars(node)["lineno"] - 1 :])))

    faults = []
    for node, (kind, other) in _changes(tree):
        change = f"line {vars(node)['lineno']}: {_first_line(node)} → {_first_line(other)}"
        faults.append(Fault(kind, change, _with(tree, node, other), ported(node)))
    port = tree.body[-1]
    assert isinstance(port, ast.FunctionDef)
    for option, default in zip(port.args.args[::-1], port.args.defaults[::-1], strict=False):
        [reset] = ast.parse(f"{option.arg} = {ast.unparse(default)}").body
        uses = [node for node in ast.walk(port) if isinstance(node, ast.Name) and node.id == option.arg]
        changed = _with(tree, port, _but(port, body=[reset, *port.body]))
        lines = ported(option).union(*map(ported, uses))
        faults.append(Fault("ignored option", f"{option.arg} is ignored", changed, lines))
    return list({fault.source: fault for fault in faults}.values())
