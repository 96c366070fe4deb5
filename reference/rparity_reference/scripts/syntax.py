"""R's grammar, as "The R Language Definition" gives it. As in R, every operator and block is a call."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

import msgspec


class _Node(msgspec.Struct, frozen=True, array_like=True, tag=True):
    pass


class Symbol(_Node, frozen=True):
    name: str


class Text(_Node, frozen=True):
    """A string. Only the escapes of quotes are undone."""

    value: str


class Constant(_Node, frozen=True):
    """A number, NULL, NA, TRUE or FALSE as it was written, or "" for an argument that is left out."""

    written: str


class Call(_Node, frozen=True):
    """`names` has "" for each argument without a name."""

    head: "Node"
    arguments: tuple["Node", ...]
    names: tuple[str, ...]


class Function(_Node, frozen=True):
    parameters: tuple[str, ...]
    defaults: tuple["Node", ...]
    body: "Node"


Node = Symbol | Text | Constant | Call | Function
ABSENT = Constant("")


class NotR(Exception):
    """The text is not R. The message starts with the line."""


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int


_TOKEN = re.compile(
    r"""[^\S\n]*(?:\#[^\n]*)?(?:
      (?P<raw>[rR](?P<quote>["'])(?P<dashes>-*)
        (?:\(.*?\)|\[.*?\]|\{.*?\})(?P=dashes)(?P=quote))
    | (?P<number>(?:0[xX][0-9a-fA-F.]+(?:[pP][-+]?\d+)?|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)[Li]?)
    | (?P<word>(?:[\w.]|[^\x00-\x7f\s])+)
    | (?P<text>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')
    | (?P<quoted>`(?:[^`\\]|\\.)*+`)
    | (?P<mark><<-|->>|:::|<-|->|::|:=|\|>|\|\||&&|\*\*|[<>=!]=|\[\[|%[^%\n]*%|.)
    | (?P<end>\Z))""",
    re.VERBOSE | re.DOTALL,
)
_CONSTANTS = frozenset("TRUE FALSE NULL NA NA_integer_ NA_real_ NA_character_ NA_complex_ Inf NaN".split())
_KEYWORDS = frozenset("function if else for in while repeat".split())
_LOOSEST_FIRST = ("?", "=", "<- <<- :=", "-> ->>", "~", "|| |", "&& &", "!", "== != < > <= >=", "+ -", "* /")
_LEVELS = (*_LOOSEST_FIRST, "%% |>", ":", "sign", "^ **")
_STRENGTH = {mark: level for level, marks in enumerate(_LEVELS, start=1) for mark in marks.split()}
_BINARY = {mark: level for mark, level in _STRENGTH.items() if mark not in ("!", "sign")}
_PREFIX = {mark: _STRENGTH[mark] for mark in "?~!"} | dict.fromkeys("+-", _STRENGTH["sign"])
_FROM_THE_RIGHT = frozenset(("=", "<-", "<<-", ":=", "^", "**"))
_RIGHTWARD = {"->": "<-", "->>": "<<-"}
_CLOSERS = {"(": ")", "[": "]", "[[": "]"}


def call(name: str, *arguments: Node) -> Call:
    return Call(Symbol(name), arguments, ("",) * len(arguments))


def digest(*nodes: Node) -> str:
    """Hash code, whatever its comments, spacing, line ends and kind of quotes."""
    return hashlib.sha256(msgspec.json.encode(nodes)).hexdigest()[:16]


def _tokens(source: str) -> Iterator[_Token]:
    for found in _TOKEN.finditer(source):
        kind = found.lastgroup or ""
        text = found[kind]
        yield _Token("mark" if kind == "word" and text in _KEYWORDS else kind, text, found.start(kind))


def _unquoted(token: _Token) -> str:
    if token.kind == "word":
        return token.text
    if token.kind == "raw":
        edge = len(token.text) - len(token.text[2:].lstrip("-"))
        return token.text[edge + 1 : -edge].replace("\\", "\\\\")
    return re.sub(r"\\(.)", lambda pair: pair[1] if pair[1] in "\"'`" else pair[0], token.text[1:-1])


def _filled(node: Node, piped: Node) -> Node:
    """Put `piped` in the place of a pipe's `_`."""
    if node == Symbol("_"):
        return piped
    if isinstance(node, Call):
        return Call(node.head, tuple(_filled(argument, piped) for argument in node.arguments), node.names)
    return node


def _binary(mark: str, left: Node, right: Node) -> Node:
    if mark in _RIGHTWARD:
        return call(_RIGHTWARD[mark], right, left)
    if mark == "|>" and isinstance(right, Call):
        filled = _filled(right, left)
        return filled if filled != right else Call(right.head, (left, *right.arguments), ("", *right.names))
    return call("^" if mark == "**" else mark, left, right)


class _Parser:
    def __init__(self, source: str) -> None:
        self._source, self._tokens, self._at = source, list(_tokens(source)), 0
        self._brackets = [""]  # A line's end means nothing directly inside ( or [.

    def _fail(self) -> NoReturn:
        token = self._tokens[self._at]
        line = self._source.count("\n", 0, token.offset) + 1
        raise NotR(f"line {line}: unexpected {repr(token.text[:20]) if token.text else 'end of file'}")

    def _skip_lines(self) -> _Token:
        while (token := self._tokens[self._at]).text == "\n":
            self._at += 1
        return token

    def _peek(self) -> _Token:
        return self._skip_lines() if self._brackets[-1] == "(" else self._tokens[self._at]

    def _take(self, mark: str) -> bool:
        if self._peek().text != mark:
            return False
        self._at += 1
        return True

    def _expect(self, mark: str) -> None:
        self._skip_lines()
        if not self._take(mark):
            self._fail()

    def _name(self) -> str:
        token = self._skip_lines()
        if token.kind not in ("word", "quoted", "text", "raw"):
            self._fail()
        self._at += 1
        return _unquoted(token)

    def statements(self, closer: str) -> Iterator[tuple[int, Node]]:
        """Yield the offset and the tree of each statement up to `closer`."""
        while True:
            while self._take("\n") or self._take(";"):
                pass
            if self._take(closer):
                return
            yield self._peek().offset, self._expression()
            if self._peek().text not in ("\n", ";", closer):
                self._fail()

    def _expression(self, weakest: int = 0) -> Node:
        left = self._operand()
        while (token := self._peek()).kind == "mark":
            mark = token.text
            if mark in _CLOSERS:
                left = self._applied(left, mark)
            elif mark in ("$", "@", "::", ":::"):
                self._at += 1
                left = call(
                    mark, left, self._operand() if self._skip_lines().text == "(" else Symbol(self._name())
                )
            else:
                strength = _BINARY.get("%%" if len(mark) > 1 and mark[0] == "%" else mark, -1)
                if strength < weakest:
                    break
                self._at += 1
                left = _binary(mark, left, self._expression(strength + (mark not in _FROM_THE_RIGHT)))
        return left

    def _operand(self) -> Node:
        token = self._skip_lines()
        if token.kind == "end":
            self._fail()
        self._at += 1
        if token.kind == "number" or token.text in _CONSTANTS:
            return Constant(token.text)
        if token.kind in ("word", "quoted"):
            return call(token.text) if token.text in ("break", "next") else Symbol(_unquoted(token))
        if token.kind != "mark":
            return Text(_unquoted(token))
        if token.text in _PREFIX:
            return call(token.text, self._expression(_PREFIX[token.text] + 1))
        return self._construct(token.text)

    def _construct(self, mark: str) -> Node:
        match mark:
            case "{":
                self._brackets.append("{")
                block = call("{", *(node for _, node in self.statements("}")))
                self._brackets.pop()
                return block
            case "(":
                self._at -= 1
                return call("(", *self._in_parentheses())
            case "function" | "\\":
                self._expect("(")
                defaults, parameters = self._arguments(")", are_parameters=True)
                return Function(parameters, defaults, self._expression())
            case "if":
                return call("if", *self._in_parentheses(), self._expression(), *self._otherwise())
            case "for" | "while":
                return call(mark, *self._in_parentheses(has_variable=mark == "for"), self._expression())
            case "repeat":
                return call(mark, self._expression())
        self._at -= 1
        self._fail()

    def _in_parentheses(self, has_variable: bool = False) -> list[Node]:
        self._expect("(")
        self._brackets.append("(")
        parts: list[Node] = []
        if has_variable:
            parts.append(Symbol(self._name()))
            self._expect("in")
        parts.append(self._expression())
        self._expect(")")
        self._brackets.pop()
        return parts

    def _otherwise(self) -> list[Node]:
        """Only inside a bracket may `else` start a line."""
        start = self._at
        if self._brackets[-1]:
            self._skip_lines()
        if self._take("else"):
            return [self._expression()]
        self._at = start
        return []

    def _applied(self, left: Node, opener: str) -> Node:
        self._at += 1
        arguments, names = self._arguments(_CLOSERS[opener])
        if opener == "(":
            return Call(Symbol(left.value) if isinstance(left, Text) else left, arguments, names)
        if opener == "[[":
            self._expect("]")
        if not arguments:  # R reads `x[]` as having one argument that is left out.
            return call(opener, left, ABSENT)
        return Call(Symbol(opener), (left, *arguments), ("", *names))

    def _arguments(
        self, closer: str, are_parameters: bool = False
    ) -> tuple[tuple[Node, ...], tuple[str, ...]]:
        self._brackets.append("(")
        values: list[Node] = []
        names: list[str] = []
        while not self._take(closer) if not values else self._take(","):
            names.append(self._name() if are_parameters or self._is_at_name() else "")
            self._take("=")
            values.append(ABSENT if self._peek().text in (",", closer) else self._expression())
        if values:
            self._expect(closer)
        self._brackets.pop()
        return tuple(values), tuple(names)

    def _is_at_name(self) -> bool:
        if self._peek().kind in ("mark", "number", "end"):
            return False
        after = self._at + 1
        while self._tokens[after].text == "\n":
            after += 1
        return self._tokens[after].text == "="


def parse(source: str) -> list[tuple[int, Node]]:
    """Return the first line and the tree of each top-level statement."""
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    statements, line, counted = [], 1, 0
    for offset, node in _Parser(source).statements(""):
        line += source.count("\n", counted, offset)
        counted = offset
        statements.append((line, node))
    return statements
