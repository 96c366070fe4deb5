"""Watch which lines of a port never run."""

import ast
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

from rparity.ports.reach import is_users, nested_code, reachable


def _statement_lines(file: str) -> set[int]:
    """Return the first line of each statement that does more than raise."""
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except SyntaxError:
        return set()
    idle = (ast.Raise, ast.Pass, ast.FunctionDef, ast.Global, ast.Nonlocal, ast.Try)
    return {
        node.lineno for node in ast.walk(tree) if isinstance(node, ast.stmt) and not isinstance(node, idle)
    }


class LineWatch:
    def __init__(self, port: Callable[..., Any]) -> None:
        codes = [
            code for function in reachable(port) for code in nested_code(function.__code__) if is_users(code)
        ]
        statements = {file: _statement_lines(file) for file in {code.co_filename for code in codes}}
        self._waiting: dict[CodeType, set[int]] = {
            code: {line for _, _, line in code.co_lines() if line in statements[code.co_filename]}
            for code in codes
            if not code.co_name.startswith("<")  # A lambda or a comprehension is part of its statement.
        }

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        if not (waiting := self._waiting.get(frame.f_code)):
            return None

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            waiting.discard(frame.f_lineno)
            return on_line

        return on_line(frame, event, None)

    @contextmanager
    def watching(self) -> Iterator[None]:
        if any(self._waiting.values()):
            sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(None)

    def not_run(self) -> set[tuple[str, int]]:
        return {(code.co_filename, line) for code, lines in self._waiting.items() for line in lines}
