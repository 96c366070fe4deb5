"""Whether the time or the date can reach a function's answer. One that goes only into messages cannot."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rparity_reference.scripts.effects import generics_and_classes
from rparity_reference.scripts.nodes import name_called, word_of
from rparity_reference.scripts.program import Statement
from rparity_reference.scripts.syntax import Call, Function, Node, Symbol

_CLOCKS = frozenset(("Sys.time", "Sys.Date", "proc.time", "system.time"))
_CLOCKS_IF_CALLED = frozenset(("date", "now", "today", "date_now", "date_today"))  # Else, likely columns.
_LOGGERS = re.compile(
    r"message|warning|warn|inform|cat|writeLines|cli_\w+|(log_?|flog\.)(trace|debug|info|success|warn|error)"
)
_STOPS = ("stop", "abort")  # The text of an error is not compared, though it matters whether there is one.
_ARROWS = ("<-", "=", "<<-")
_HOLD_MESSAGES = ("capture.output", "textConnection", "tempfile")  # With these, a message can be read back.


def _assignments(node: Node) -> Iterator[tuple[Node, Node]]:
    """Yield the target and the value of each assignment in some code."""
    if isinstance(node, Function):
        yield from _assignments(node.body)
    elif isinstance(node, Call):
        if name_called(node) in _ARROWS and len(node.arguments) == 2:
            yield node.arguments[0], node.arguments[1]
        for argument in node.arguments:
            yield from _assignments(argument)


class _Flow:
    """`names` has each variable and function whose value may come from the clock, in whichever frame."""

    def __init__(self, statements: Sequence[Statement], loses_messages: bool) -> None:
        self.names = set(_CLOCKS)
        self._loses_messages = loses_messages
        assignments = [pair for statement in statements for pair in _assignments(statement.node)]
        self._own_loggers: set[str] = set()
        for target, value in assignments:
            if isinstance(value, Function) and self._only_logs(value.body):
                self._own_loggers.add(word_of(target))
        known = 0
        while len(self.names) > known:
            known = len(self.names)
            for target, value in assignments:
                if self._carries(value) or self._carries(target):
                    self._add(target, isinstance(value, Function))

    def _add(self, target: Node, may_be_a_method: bool) -> None:
        while isinstance(target, Call) and target.arguments:
            target = target.arguments[0]
        self.names.add(word_of(target))
        if may_be_a_method:
            self.names.update(generic for generic, _ in generics_and_classes(word_of(target)))
        self.names.discard("")

    def acts(self, node: Node) -> bool:
        """Tell whether code whose value is dropped may pass the time on, other than in a variable."""
        match node:
            case Call(Symbol(arrow)) if arrow in _ARROWS:
                return False
            case Call(Symbol("{"), statements):
                return any(map(self.acts, statements))
            case Call(Symbol("if" | "while"), (test, *bodies)) | Call(Symbol("for"), (_, test, *bodies)):
                decides = self._carries(test) and not all(map(self._only_logs, bodies))
                return decides or any(map(self.acts, bodies))
            case Call(Symbol("print" | "system.time")) if self._loses_messages:
                return False
        return self._carries(node)

    def _carries(self, node: Node) -> bool:
        """Tell whether a value may come from the clock."""
        match node:
            case Function(_, defaults, body):
                return any(map(self._carries, (*defaults, body)))
            case Call(Symbol("{"), (*earlier, last)):
                return any(map(self.acts, earlier)) or self._carries(last)
            case Call(head, arguments):
                name = name_called(node)
                is_clock = name in _CLOCKS_IF_CALLED and not (name == "date" and arguments)
                if self._only_logs(node) or (name in _STOPS and self._loses_messages):
                    return False
                return is_clock or any(map(self._carries, (head, *arguments)))
        return word_of(node) in self.names

    def _only_logs(self, node: Node) -> bool:
        if isinstance(node, Call) and name_called(node) == "{":
            return all(map(self._only_logs, node.arguments))
        name = name_called(node)
        return self._loses_messages and (name in self._own_loggers or bool(_LOGGERS.fullmatch(name)))


def clock_reaches(names: Iterable[str], statements: Sequence[Statement]) -> bool:
    """Tell whether, once these statements have run, any of these names may depend on when that was."""
    frames = [uses for statement in statements for uses in (statement.now, statement.later)]
    calls = {name for uses in frames for name in uses.calls}
    words = {word for uses in frames for word in uses.reads | uses.columns | uses.strings}
    if _CLOCKS.isdisjoint(calls | words) and _CLOCKS_IF_CALLED.isdisjoint(calls):
        return False
    flow = _Flow(statements, calls.isdisjoint(_HOLD_MESSAGES))
    return any(flow.acts(statement.node) for statement in statements) or not flow.names.isdisjoint(names)
