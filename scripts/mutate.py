"""`make mutants`: change each formula in errmetrics in every small way, and see that it is noticed.

The recorded suite must catch each mutant. Some lines have no counterpart in any recorded function: those that
model a port's faults, and the textbook's warnings. Their mutants must be caught by UNRECORDED instead. Any
other survivor must stand in equivalent_mutants.toml, under the reason why it changes no result.
"""

import ast
import copy
import importlib.machinery
import multiprocessing
import os
import signal
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy  # noqa: F401 - imported once, before the forks

SOURCE = Path(__file__).parent.parent / "python_impl" / "errmetrics"
FILES = [
    "terms.py",
    "formulas.py",
    "order.py",
    "r/arithmetic.py",
    "r/pairs.py",
    "r/weighted.py",
    "r/base.py",
    "r/dtwbi.py",
    "r/_ie2misc.py",
    "r/formulas/regression.py",
    "r/formulas/rounding.py",
    *(f"r/metrics/{name}.py" for name in ("errors", "classification", "ranking", "kappa")),
]
UNRECORDED = Path(__file__).parent.parent / "tests" / "test_unrecorded.py"
OPERATORS: dict[type, type] = {
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult},
    **{ast.FloorDiv: ast.Mult, ast.Mod: ast.Mult, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd},
    **{
        ast.Lt: ast.GtE,
        ast.LtE: ast.Gt,
        ast.Gt: ast.LtE,
        ast.GtE: ast.Lt,
        ast.Eq: ast.NotEq,
        ast.NotEq: ast.Eq,
    },
}
FUNCTIONS = {
    **dict.fromkeys(("absolute", "abs", "sqrt", "square", "log", "log1p", "exp", "rint", "sign"), "positive"),
    **{"add": "subtract", "divide": "multiply", "min": "max", "max": "min", "floor": "ceil", "ceil": "floor"},
}
ALIVE, CAUGHT, UNIT = range(3)
SYMMETRIC_CALLS = {"min", "max", "zip", "isinstance"}


class Mutant(NamedTuple):
    file: str
    place: int
    replacement: ast.AST
    name: str


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: Any) -> ast.AST:
        twin = copy.copy(node)
        vars(twin).update(fields)
        return twin

    match node:
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            yield changed(op=OPERATORS[type(op)]())
            if isinstance(op, ast.Sub | ast.Div):
                yield changed(left=right, right=left)
        case ast.AugAssign(op=op) if type(op) in OPERATORS:
            yield changed(op=OPERATORS[type(op)]())
        case ast.Compare(ops=[op]) if type(op) in OPERATORS:
            yield changed(ops=[OPERATORS[type(op)]()])
        case ast.UnaryOp(ast.USub() | ast.Invert(), operand):
            yield operand
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            yield ast.Constant(value + 1)
        case ast.Call(function, arguments):
            name = getattr(function, "attr", getattr(function, "id", ""))
            if isinstance(function, ast.Attribute) and name in FUNCTIONS:
                yield changed(func=ast.Attribute(function.value, FUNCTIONS[name], ast.Load()))
            elif name in ("min", "max"):
                yield changed(func=ast.Name(FUNCTIONS[name], ast.Load()))
            elif name == "abs":
                yield arguments[0]
            if len(arguments) >= 2 and name not in SYMMETRIC_CALLS:
                pair = 1 if ast.unparse(arguments[0]) in ("call", "pairs") and len(arguments) > 2 else 0
                swapped = [*arguments[:pair], arguments[pair + 1], arguments[pair], *arguments[pair + 2 :]]
                yield changed(args=swapped)


def mutants(file: str) -> Iterator[Mutant]:
    tree = ast.parse((SOURCE / file).read_text())
    nodes, context, hints = list(ast.walk(tree)), {}, set[ast.AST]()
    for node in nodes:
        for hint in filter(None, (getattr(node, "annotation", None), getattr(node, "returns", None))):
            hints.update(ast.walk(hint))
        for child in ast.iter_child_nodes(node):
            context[child] = node
    for place, node in enumerate(nodes):
        for replacement in () if node in hints else _variants(node):
            owner = node
            while not isinstance(owner, ast.FunctionDef | ast.Module):
                owner = context[owner]
            # A bare constant says little, so it is named with the expression around it.
            around = context[node] if isinstance(node, ast.Constant) else None
            where = f" in {ast.unparse(around).splitlines()[0][:60]}" if around else ""
            before, after = ast.unparse(node), ast.unparse(replacement)
            if before != after:
                # The original is enough to tell which arguments were swapped.
                swapped = isinstance(node, ast.Call) and getattr(replacement, "func", None) is node.func
                change = f"arguments of {before[:70]}" if swapped else f"{before} => {after}{where}"
                yield Mutant(
                    file, place, replacement, f"{file}, {getattr(owner, 'name', 'module')}: {change}"
                )


def _fate(mutant: Mutant | None) -> int:
    if mutant:
        tree = ast.parse((SOURCE / mutant.file).read_text())
        target, replacement = list(ast.walk(tree))[mutant.place], mutant.replacement

        class Mutate(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> Any:
                return replacement if node is target else self.generic_visit(node)

        path = (SOURCE / mutant.file).resolve()
        code = compile(ast.fix_missing_locations(Mutate().visit(tree)), path, "exec")
        loader: Any = importlib.machinery.SourceFileLoader
        load = loader.get_code
        loader.get_code = lambda self, name: code if Path(self.path).resolve() == path else load(self, name)
    from rparity.catalogue import REFERENCES
    from rparity.commands.check.run import gather

    checks = (gather([name]) for name in REFERENCES)
    if any(found.problems or any(r.status != "match" for r in found.results) for found in checks):
        return CAUGHT
    import pytest

    return (
        ALIVE
        if pytest.main([str(UNRECORDED), "-xq", "--noconftest", "-p", "no:cacheprovider"]) == 0
        else UNIT
    )


def fate(mutant: Mutant | None) -> int:
    """Try one mutant in a fork. A crash or an endless loop counts as caught."""
    if (child := os.fork()) == 0:
        try:
            signal.alarm(60)
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            os._exit(_fate(mutant))
        finally:
            os._exit(CAUGHT)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return status if status in (ALIVE, UNIT) else CAUGHT


def main() -> int:
    if fate(None) != ALIVE:
        print("The checks fail with no mutation at all.")
        return 2
    every = [mutant for file in FILES for mutant in mutants(file)]
    with multiprocessing.get_context("fork").Pool() as pool:
        fates = pool.map(fate, every, 4)
    alive = {mutant.name for mutant, end in zip(every, fates, strict=True) if end == ALIVE}
    reasons = tomllib.loads(Path(__file__).with_name("equivalent_mutants.toml").read_text())
    equivalent = {name for names in reasons.values() for name in names}
    for verdict, names in (("SURVIVED", alive - equivalent), ("LISTED BUT NOT ALIVE", equivalent - alive)):
        for name in sorted(names):
            print(verdict, name)
    print(
        f"{len(every)} mutants: {fates.count(CAUGHT)} caught by the recorded suite, "
        f"{fates.count(UNIT)} by {UNRECORDED.name}, {fates.count(ALIVE)} alive"
    )
    return int(alive != equivalent)


if __name__ == "__main__":
    sys.exit(main())
