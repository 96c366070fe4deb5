"""Whether the time or the date can reach a function's answer. One that goes only into messages cannot."""

import re
from collections.abc import Iterable, Sequence

from rparity_reference.scripts.effects import generics_and_classes
from rparity_reference.scripts.nodes import name_called, word_of
from rparity_reference.scripts.program import Statement
from rparity_reference.scripts.syntax import Call, Function, Node, Symbol

_CLOCKS = frozenset(("Sys.time", "Sys.Date", "proc.time", "system.time"))
_CLOCKS_IF_CALLED = frozenset(("date", "now", "today"))  # As names, these are more likely columns.
_LOGGERS = re.compile(r"message|warning|warn|inform|cat|writeLines|log_\w+|flog\.\w+|log(info|warn|debug)|cli_\w+")
_HOLD_MESSAGES = ("capture.output", "textConnection", "tempfile")  # With these, a message can be read back.


def _assigned(target: Node) -> str:
    while isinstance(target, Call) and target.arguments:
        target = target.arguments[0]
    return word_of(target)


class _Flow:
    """`names` has each variable and function whose value may come from the clock, in whichever frame."""

    def __init__(self, loses_messages: bool) -> None:
        self.names = set(_CLOCKS)
        self._loses_messages = loses_messages

    def acts(self, node: Node) -> bool:
        """Tell whether code whose value is dropped may pass the time on, other than in a variable."""
        match node:
            case Call(Symbol("<-" | "=" | "<<-"), (target, value)):
                self._assign(target, value)
                return False
            case Call(Symbol("{"), statements):
                return any([self.acts(statement) for statement in statements])
            case Call(Symbol("if" | "while"), (test, *bodies)) | Call(Symbol("for"), (_, test, *bodies)):
                decides = self.carries(test) and not all(map(self._only_logs, bodies))
                return any([decides, *map(self.acts, bodies)])
            case Call(Symbol("print" | "system.time"), arguments) if self._loses_messages:
                return any([self.acts(item) for item in arguments if name_called(item) in ("{", "<-", "<<-")])
        return self.carries(node)

    def carries(self, node: Node) -> bool:
        """Tell whether a value may come from the clock. Every part is visited, for the names it assigns."""
        match node:
            case Function(_, defaults, body):
                return any([self.carries(part) for part in (*defaults, body)])
            case Call(Symbol("<-" | "=" | "<<-"), (target, value)):
                return self._assign(target, value)
            case Call(Symbol("{"), (*earlier, last)):
                return any([*map(self.acts, earlier), self.carries(last)])
            case Call(head, arguments):
                name = name_called(node)
                is_clock = name in _CLOCKS_IF_CALLED and not (name == "date" and arguments)
                return any([is_clock, *map(self.carries, (head, *arguments))]) and not self._only_logs(node)
        return word_of(node) in self.names

    def _assign(self, target: Node, value: Node) -> bool:
        carries = self.carries(value) or (isinstance(target, Call) and self.carries(target))
        if carries:
            name = _assigned(target)
            self.names.add(name)
            if isinstance(value, Function):  # It may be a method.
                self.names.update(generic for generic, _ in generics_and_classes(name))
        return carries

    def _only_logs(self, node: Node) -> bool:
        if isinstance(node, Call) and name_called(node) == "{":
            return all(map(self._only_logs, node.arguments))
        return self._loses_messages and bool(_LOGGERS.fullmatch(name_called(node)))


def clock_reaches(names: Iterable[str], statements: Sequence[Statement]) -> bool:
    """Tell whether, once these statements have run, any of these names may depend on when that was."""
    frames = [uses for statement in statements for uses in (statement.now, statement.later)]
    calls = {name for uses in frames for name in uses.calls}
    words = {word for uses in frames for word in uses.reads | uses.columns | uses.strings}
    if _CLOCKS.isdisjoint(calls | words) and _CLOCKS_IF_CALLED.isdisjoint(calls):
        return False
    flow, known = _Flow(calls.isdisjoint(_HOLD_MESSAGES)), 0
    while len(flow.names) > known:
        known = len(flow.names)
        if any([flow.acts(statement.node) for statement in statements]):
            return True
    return not flow.names.isdisjoint(names)
