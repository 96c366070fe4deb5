"""Which code decides a verdict, and the small changes that are made to it."""

import ast
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mutation import Mutant, changed

SOURCE = Path(__file__).resolve().parent.parent / "conformance" / "rparity"


class Target(NamedTuple):
    """The functions, classes and constants of a file that decide, and the file that tests them."""

    tests: str
    names: str


TARGETS = {
    "core/tolerance.py": Target(
        "test_tolerance.py", "RELATIVE ROUNDING FLOAT32_RELATIVE apart allowing without_allowance allowing_as"
    ),
    "core/comparison.py": Target(
        "test_agreement.py",
        "_TIMES_RELATIVE agree differences aligned compared_part compared_values _flattened _is_empty "
        "_other_names _between _has_shape_of _between_labels _between_times _key_columns _between_cells "
        "_by_all_cells _with_row_names _between_frames",
    ),
    "core/entries.py": Target("test_agreement.py", "_MICROSECOND _is_text _unequal between_entries"),
    "commands/verify/evidence.py": Target(
        "test_gaps.py",
        "Grounds _no_value _is_echo _has_telling_part _one_answer _not_varied find_gaps",
    ),
    "commands/verify/claim.py": Target("test_scope.py", "Scope"),
    "commands/verify/trial.py": Target("test_judging.py", "Trial.judge is_refusal"),
    "commands/verify/guards.py": Target("test_guards.py", "require_effect require_scripts_results"),
    "commands/verify/sign_off.py": Target("test_verdicts.py", "_stale_acceptances"),
    "reports/verification.py": Target("test_verdicts.py", "Verification.open_gaps"),
    "reports/report.py": Target(
        "test_verdicts.py",
        "Verdict.PARITY Verdict.MISMATCH Verdict.COULD_NOT_CHECK "
        "Report.mismatches Report.verdict Report.passed Report.__bool__",
    ),
    "reports/formats.py": Target("test_verdicts.py", "overall"),
    "oracles/replay.py": Target("test_replay.py", "_read_parts Replay.answer"),
    "oracles/saved.py": Target("test_replay.py", "find"),
}

# An order is both reversed and moved across its boundary.
_COMPARISONS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.GtE, ast.LtE),
    ast.LtE: (ast.Gt, ast.Lt),
    ast.Gt: (ast.LtE, ast.GtE),
    ast.GtE: (ast.Lt, ast.Gt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
_OPPOSITES = {
    "any": "all",
    "all": "any",
    "min": "max",
    "max": "min",
    "maximum": "minimum",
    "PARITY": "MISMATCH",
    "MISMATCH": "PARITY",
    "COULD_NOT_CHECK": "PARITY",
}
_NAME_LENGTH = 70


def _decides_nothing(node: ast.AST) -> bool:
    """Tell whether a node words a message, or is the `strict` of a zip."""
    if isinstance(node, ast.keyword):
        return node.arg == "strict"
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).startswith("notation.")
    return isinstance(node, ast.JoinedStr | ast.Raise)


def _deciding(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yield each node below one, with its parent, but for wording and annotations."""
    hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
    for child in ast.iter_child_nodes(node):
        if child not in hints and not _decides_nothing(child):
            yield child, node
            yield from _deciding(child)


def _constants(value: object) -> Iterator[bool | float | str]:
    match value:
        case bool():
            yield not value
        case int():
            yield from (value + 1, value - 1)
        case float():
            yield from (value * 2, value / 2) if value else (1.0,)
        case str() if value and " " not in value:  # A tag, a status or an id, and no sentence.
            yield f"{value}?"


def _changes(node: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    """Yield each replacement for a node, and what it is in a few words."""
    match node:
        case ast.Compare(ops=operators):
            for place, operator in enumerate(operators):
                for other in _COMPARISONS[type(operator)]:
                    new = [*operators[:place], other(), *operators[place + 1 :]]
                    yield changed(node, ops=new), f"{type(operator).__name__} => {other.__name__}"
        case ast.BoolOp(op, values):
            other = _OPERATORS[type(op)]
            yield changed(node, op=other()), f"{type(op).__name__} => {other.__name__}"
            for value in values:
                rest = [kept for kept in values if kept is not value]
                yield changed(node, values=rest) if len(rest) > 1 else rest[0], f"without {_short(value)}"
        case ast.BinOp(op=op) if type(op) in _OPERATORS:
            other = _OPERATORS[type(op)]
            yield changed(node, op=other()), f"{type(op).__name__} => {other.__name__}"
        case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
            yield operand, "not negated"
        case ast.Constant(constant):
            yield from ((ast.Constant(new), f"=> {new!r}") for new in _constants(constant))
        case ast.Name(id=name) if name in _OPPOSITES and isinstance(node.ctx, ast.Load):
            yield changed(node, id=_OPPOSITES[name]), f"=> {_OPPOSITES[name]}"
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield changed(node, attr=_OPPOSITES[name]), f"=> {_OPPOSITES[name]}"


def _forced(node: ast.AST, parent: ast.AST, booleans: set[ast.AST]) -> Iterator[tuple[ast.AST, str]]:
    """Yield True and False in place of a condition, or of what a predicate returns."""
    is_condition = node is getattr(parent, "test", None) or node in getattr(parent, "ifs", ())
    if (
        isinstance(node, ast.expr)
        and not isinstance(node, ast.Constant)
        and (is_condition or node in booleans)
    ):
        for value in (True, False):
            # The node is still worked out, since it may bind a name.
            both = ast.Tuple([node, ast.Constant(value)], ast.Load())
            yield ast.Subscript(both, ast.Constant(1), ast.Load()), f"always {value}"


def _returned_booleans(definition: ast.AST) -> set[ast.AST]:
    return {
        statement.value
        for function in ast.walk(definition)
        if isinstance(function, ast.FunctionDef) and getattr(function.returns, "id", "") == "bool"
        for statement in ast.walk(function)
        if isinstance(statement, ast.Return) and statement.value
    }


def _short(node: ast.AST) -> str:
    return ast.unparse(node).splitlines()[0][:_NAME_LENGTH].rstrip()


def _definitions(parent: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, ast.AST]]:
    for node in parent.body:
        match node:
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]):
                yield prefix + name, node
            case ast.ClassDef(name):
                yield from _definitions(node, f"{name}.")


def _selected(file: str, tree: ast.Module) -> Iterator[tuple[str, ast.AST]]:
    definitions = dict(_definitions(tree))
    for wanted in TARGETS[file].names.split():
        if not (names := [name for name in definitions if wanted in (name, name.partition(".")[0])]):
            raise SystemExit(f"{file} no longer defines {wanted}. Update TARGETS in {Path(__file__).name}.")
        yield from ((name, definitions[name]) for name in names)


def mutants(file: str) -> Iterator[tuple[Mutant, str | None]]:
    """Yield each mutant of a file, with the function whose body it changes, if it changes one."""
    tree = ast.parse((SOURCE / file).read_text(encoding="utf-8"))
    places = {node: place for place, node in enumerate(ast.walk(tree))}
    repeats = Counter[str]()
    for owner, definition in _selected(file, tree):
        body = {node for statement in getattr(definition, "body", ()) for node in ast.walk(statement)}
        booleans = _returned_booleans(definition)
        for node, parent in _deciding(definition):
            for replacement, change in (*_changes(node), *_forced(node, parent, booleans)):
                name = f"{file}, {owner}: {_short(node)}: {change}"
                if isinstance(node, ast.Constant | ast.Name):  # These say little without what is around them.
                    name += f" in {_short(parent)}"
                repeats[name] += 1
                if repeats[name] > 1:
                    name += f" (number {repeats[name]})"
                yield Mutant(SOURCE / file, places[node], replacement, name), owner if node in body else None
