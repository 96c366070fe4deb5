"""Which files a statement may write, where a part of their names is known only when it runs."""

import re
from collections.abc import Iterable, Mapping, Sequence

from rparity_reference.scripts.nodes import name_called
from rparity_reference.scripts.program import Statement
from rparity_reference.scripts.syntax import Call, Constant, Node, Symbol, Text

_ANYTHING, _NOTHING = ".*", "(?!)"
_SEPARATORS = {"paste0": "", "paste": " ", "file.path": "/", "here": "/"}
_DEEPEST = 6

Definitions = Mapping[str, Sequence[Statement]]


def _pattern(node: Node, definitions: Definitions, depth: int) -> str:
    def each(nodes: Iterable[Node]) -> list[str]:
        return [_pattern(item, definitions, depth + 1) for item in nodes]

    name = name_called(node)
    match node:
        case _ if depth > _DEEPEST:
            return _ANYTHING
        case Text(text) | Constant(text):
            return re.escape(text)
        case Symbol(variable) if definitions.get(variable):
            return f"({'|'.join(each(_value_in(item.node, node) for item in definitions[variable]))})"
        case Call(_, arguments) if name == "c":
            return f"({'|'.join(each(arguments))})"
        case Call(_, arguments, labels) if name in _SEPARATORS:
            given = dict(zip(labels, each(arguments), strict=True))
            parts = each(item for item, label in zip(arguments, labels, strict=True) if not label)
            return given.get("sep", _SEPARATORS[name]).join(parts)
        case Call(_, (Text(template), *_)) if name in ("sprintf", "glue"):
            return _ANYTHING.join(map(re.escape, re.split(r"%[-\d.]*\w|\{.*?\}", template)))
        case Call(_, (path, *_)) if name in ("file", "gzfile"):
            return each([path])[0]
        case Call() if name in (":", "seq_len", "seq_along"):
            return r"\d+"
        case Call() if name in ("tempfile", "tempdir", "stdout", "stderr"):
            return _NOTHING
    return _ANYTHING


def _value_in(statement: Node, variable: Node) -> Node:
    """Return what a statement gives a variable, or a name that stands for anything."""
    match statement:
        case Call(Symbol("<-" | "=" | "for"), (target, value, *_)) if target == variable:
            return value
    return Symbol("")


def may_name(path: Node, definitions: Definitions, file: str) -> bool:
    """Tell whether code for a path can give this file, from any working folder above it."""
    steps = file.split("/")
    spellings = [f"./{file}", *("/".join(steps[start:]) for start in range(len(steps)))]
    return any(map(re.compile(_pattern(path, definitions, 0)).fullmatch, spellings))
