"""`make mutants`: change each formula in errmetrics in every small way, and see that it is noticed.

The recorded suite must catch each mutant. Some lines have no counterpart in any recorded function: those that
model a port's faults, and the textbook's warnings. Their mutants must be caught by UNRECORDED instead. Any
other survivor must stand in equivalent_mutants.toml, under the reason why it changes no result.
Name files, such as terms.py, to try only their mutants.
"""

import ast
import multiprocessing
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy  # noqa: F401 - imported once, before the forks
from mutation import ALIVE, CAUGHT, Mutant, changed, chosen_files, in_fork, print_unexpected, read_equivalents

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
UNIT = CAUGHT + 1
SYMMETRIC_CALLS = {"min", "max", "zip", "isinstance"}


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            yield changed(node, op=OPERATORS[type(op)]())
            if isinstance(op, ast.Sub | ast.Div):
                yield changed(node, left=right, right=left)
        case ast.AugAssign(op=op) if type(op) in OPERATORS:
            yield changed(node, op=OPERATORS[type(op)]())
        case ast.Compare(ops=[op]) if type(op) in OPERATORS:
            yield changed(node, ops=[OPERATORS[type(op)]()])
        case ast.UnaryOp(ast.USub() | ast.Invert(), operand):
            yield operand
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            yield ast.Constant(value + 1)
        case ast.Call(function, arguments):
            name = getattr(function, "attr", getattr(function, "id", ""))
            if isinstance(function, ast.Attribute) and name in FUNCTIONS:
                yield changed(node, func=ast.Attribute(function.value, FUNCTIONS[name], ast.Load()))
            elif name in ("min", "max"):
                yield changed(node, func=ast.Name(FUNCTIONS[name], ast.Load()))
            elif name == "abs":
                yield arguments[0]
            if len(arguments) >= 2 and name not in SYMMETRIC_CALLS:
                pair = 1 if ast.unparse(arguments[0]) in ("call", "pairs") and len(arguments) > 2 else 0
                swapped = [*arguments[:pair], arguments[pair + 1], arguments[pair], *arguments[pair + 2 :]]
                yield changed(node, args=swapped)


def mutants(file: str) -> Iterator[Mutant]:
    tree = ast.parse((SOURCE / file).read_text(encoding="utf-8"))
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
                    SOURCE / file, place, replacement, f"{file}, {getattr(owner, 'name', 'module')}: {change}"
                )


def _fate(mutant: Mutant | None) -> int:
    if mutant:
        mutant.plant()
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
    return in_fork(lambda: _fate(mutant))


def main(files: Sequence[str]) -> int:
    if fate(None) != ALIVE:
        print("The checks fail with no mutation at all.")
        return 2
    every = [mutant for file in files for mutant in mutants(file)]
    with multiprocessing.get_context("fork").Pool() as pool:
        fates = pool.map(fate, every, 4)
    alive = {mutant.name for mutant, end in zip(every, fates, strict=True) if end == ALIVE}
    equivalent = read_equivalents("equivalent_mutants.toml", left_out=set(FILES) - set(files))
    print_unexpected(alive, equivalent)
    print(
        f"{len(every)} mutants: {fates.count(CAUGHT)} caught by the recorded suite, "
        f"{fates.count(UNIT)} by {UNRECORDED.name}, {fates.count(ALIVE)} alive"
    )
    return int(alive != equivalent)


if __name__ == "__main__":
    sys.exit(main(chosen_files(FILES)))
