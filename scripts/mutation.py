"""What both mutation scripts do: plant a mutant, try it in a fork, and read the list of equivalents."""

import ast
import copy
import importlib.machinery
import os
import signal
import sys
import tomllib
from collections.abc import Callable, Collection
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

ALIVE, CAUGHT = range(2)


class Mutant(NamedTuple):
    """`place` counts the file's nodes as `ast.walk` gives them."""

    path: Path
    place: int
    replacement: ast.AST
    name: str

    def compiled(self) -> CodeType:
        tree = ast.parse(self.path.read_text(encoding="utf-8"))
        target, replacement = list(ast.walk(tree))[self.place], self.replacement

        class Mutate(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> Any:
                return replacement if node is target else self.generic_visit(node)

        code: CodeType = compile(ast.fix_missing_locations(Mutate().visit(tree)), self.path, "exec")
        return code

    def plant(self) -> None:
        """Make the coming import of the file load the mutant."""
        path, code = self.path.resolve(), self.compiled()
        loader: Any = importlib.machinery.SourceFileLoader
        load = loader.get_code
        loader.get_code = lambda self, name: code if Path(self.path).resolve() == path else load(self, name)


def changed(node: ast.AST, **fields: Any) -> ast.AST:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def in_fork(trial: Callable[[], int]) -> int:
    """Return the fate that a trial gives. A crash or an endless loop counts as caught."""
    if (child := os.fork()) == 0:
        try:
            signal.alarm(60)
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            os._exit(trial())
        finally:
            os._exit(CAUGHT)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return CAUGHT if status < 0 else status


def chosen_files(every: Collection[str]) -> list[str]:
    """Return the files that the command line names, or else all."""
    for file in sys.argv[1:]:
        if file not in every:
            print(f"{file} is not mutated. The files are: {', '.join(every)}.")
            sys.exit(2)
    return sys.argv[1:] or list(every)


def read_equivalents(toml: str, left_out: Collection[str]) -> set[str]:
    """Return the mutants that are listed as equivalent, but for those of the files left out."""
    reasons = tomllib.loads(Path(__file__).with_name(toml).read_text(encoding="utf-8"))
    return {name for names in reasons.values() for name in names if name.partition(",")[0] not in left_out}


def print_unexpected(alive: set[str], equivalent: set[str]) -> None:
    for verdict, names in (("SURVIVED", alive - equivalent), ("LISTED BUT NOT ALIVE", equivalent - alive)):
        for name in sorted(names):
            print(verdict, name)
