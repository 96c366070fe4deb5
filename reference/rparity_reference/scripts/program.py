"""A script and the files that it sources, as one list of statements in the order that R would run them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from rparity_fixtures import CouldNotCheck
from rparity_reference.scripts.nodes import name_called
from rparity_reference.scripts.syntax import Call, Function, Node, NotR, Symbol, Text, digest, parse
from rparity_reference.scripts.uses import CHANGES_FOLDER, Names, Uses, read_uses
from rparity_reference.scripts.vocabulary import is_operator


@dataclass(eq=False)
class Statement:
    file: str  # From the folder that the script runs in.
    index: int  # Its place in the file, from 0.
    line: int
    node: Node
    now: Uses
    later: Uses
    assigns: Names
    siblings: Sequence["Statement"]

    @cached_property
    def digest(self) -> str:
        return digest(self.node)

    @cached_property
    def key(self) -> str:
        """A name for it that outlasts changes to the rest of the file."""
        twins = sum(other.node == self.node for other in self.siblings[: self.index])
        return f"{self.file}:{self.digest}:{twins}"

    @property
    def place(self) -> str:
        return f"line {self.line} of {self.file}"

    @cached_property
    def is_function(self) -> bool:
        """Whether it does nothing but name a function."""
        node = self.node
        while isinstance(node, Call) and name_called(node) in ("<-", "=") and len(node.arguments) == 2:
            if isinstance(node.arguments[0], Call):
                return False
            node = node.arguments[1]
        return isinstance(node, Function) and bool(self.assigns)

    @property
    def is_constant(self) -> bool:
        """Whether it only names a value that is written out, such as `c(1, 2)`."""
        return all(name == "c" or is_operator(name) for name in self.now.reads)

    @property
    def clears_workspace(self) -> bool:
        match self.node:
            case Call(Symbol("rm" | "remove"), (Call(Symbol("ls"), _, labels),), ("list",)):
                return set(labels) <= {"all", "all.names"}
        return False

    @cached_property
    def plainly_sources(self) -> str | None:
        """The path in `source("path")`."""
        match self.node:
            case Call(Symbol("source"), (Text(path), *_), ("" | "file", *others)):
                if set(others) <= {"encoding", "echo", "keep.source"}:
                    return path.replace("\\\\", "\\")
        return None


def is_r_code(name: str) -> bool:
    return name.endswith((".R", ".r", ".Rprofile"))


def relative(path: Path | str, folder: Path) -> str:
    """Name a file from `folder`, with forward slashes. Links are not followed, since they may be changed."""
    try:
        return Path(os.path.relpath(folder / path, folder)).as_posix()
    except ValueError:  # It is on another drive.
        return Path(path).as_posix()


@lru_cache(maxsize=256)
def _statements(file: str, content: bytes) -> list[Statement]:
    statements: list[Statement] = []
    try:
        for index, (line, node) in enumerate(parse(content.decode("utf-8-sig", "backslashreplace"))):
            statements.append(Statement(file, index, line, node, *read_uses(node), statements))
    except NotR as error:
        raise CouldNotCheck(f"{file} is not valid R: {error}.") from None
    except RecursionError:
        raise CouldNotCheck(f"{file} nests its code too deeply to be read.") from None
    return statements


def read_statements(file: str, folder: Path) -> list[Statement]:
    """Return none for a file that is missing: R says so if it gets that far."""
    try:
        content = (folder / file).read_bytes()
    except OSError:
        return []
    return _statements(file, content)


class Program:
    """`sourced` has the files that R was seen to source, by the key of the statement that did it."""

    def __init__(self, script: str, folder: Path, sourced: Mapping[str, Sequence[str]]) -> None:
        self._folder, self._sourced, self._has_moved = folder, sourced, False
        self.files: dict[str, list[Statement]] = {}
        self.foreseen: set[Statement] = set()  # Those that source a file that is known without R.
        self.children: dict[Statement, Sequence[str]] = {}
        self.statements = list(self._in_order(script, ()))

    def _in_order(self, file: str, callers: tuple[str, ...]) -> Iterator[Statement]:
        if file in callers:
            return
        self.files[file] = read_statements(file, self._folder)
        for statement in self.files[file]:
            yield statement
            self._has_moved |= bool({"setwd", CHANGES_FOLDER} & (statement.now.calls | statement.later.calls))
            children = self._children(statement)
            for child in children:
                yield from self._in_order(child, (*callers, file))
            if children and statement.now.writes:
                yield statement  # It may assign after it has sourced.

    def _children(self, statement: Statement) -> Sequence[str]:
        if self._sourced and not statement.is_function and statement.key in self._sourced:
            self.children[statement] = self._sourced[statement.key]
        elif (path := statement.plainly_sources) and not self._has_moved:
            self.children[statement] = [relative(path, self._folder)]
            self.foreseen.add(statement)
        return self.children.get(statement, ())
