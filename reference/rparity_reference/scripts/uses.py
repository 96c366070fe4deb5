"""What a piece of R code reads, calls and changes. Where that is in doubt, it counts as if it did."""

from dataclasses import dataclass, field, fields

from rparity_reference.scripts import vocabulary as known
from rparity_reference.scripts.nodes import (
    argument_of,
    is_constant,
    is_workspace,
    name_called,
    owner_of,
    word_of,
    words_in,
)
from rparity_reference.scripts.syntax import Call, Constant, Function, Node, Symbol, Text, call

Names = frozenset[str]
_FRAME_COUNT = call("sys.nframe")
# `source` leaves these false, so scripts use them to keep their analysis from running.
_NEVER_TRUE = (
    Constant("FALSE"),
    call("interactive"),
    *(call("==", _FRAME_COUNT, Constant(zero)) for zero in ("0", "0L")),
)
ANY_NAME, ANY_FUNCTION = "<any name>", "<any function>"
CHANGES_FOLDER = "<chdir>"


@dataclass
class Uses:
    reads: set[str] = field(default_factory=set)  # Names that are not local, of functions too.
    columns: set[str] = field(default_factory=set)  # Names that are globals only if no column has them.
    calls: set[str] = field(default_factory=set)  # Also those after `::`, and those handed to `lapply`.
    bare_calls: set[str] = field(default_factory=set)  # Those made for their effect, not their value.
    strings: set[str] = field(default_factory=set)
    packages: set[str] = field(default_factory=set)  # Those before `::`.
    libraries: set[str] = field(default_factory=set)  # Those that `library` is told by name.
    writes: set[str] = field(default_factory=set)  # Globals.
    prefixes: set[str] = field(default_factory=set)  # How computed globals start; "" stands for any name.
    changes: set[str] = field(default_factory=set)  # Globals that it alters, if they are shared objects.
    passes: set[tuple[str, str]] = field(
        default_factory=set
    )  # A function, or "<-", and a global that it gets.
    outputs: set[str] = field(default_factory=set)  # The strings and names that say where it writes files.
    paths: set[Node] = field(default_factory=set)  # The code that says so, unless it is a local's name.
    looks_up: set[str] = field(default_factory=set)  # Globals that may hold a name, or one of the ANY_ below.
    delays: set[str] = field(default_factory=set)  # Globals whose code runs when they are read.
    changes_a_local: bool = False
    sets_up: bool = False
    sets_an_option: bool = False  # To a constant. Any other value counts as `sets_up`.

    def add(self, other: "Uses") -> None:
        for name in _FIELDS:
            value = getattr(self, name)
            value |= getattr(other, name)
            setattr(self, name, value)


_FIELDS = [item.name for item in fields(Uses)]


class _Reader:
    """Reads the code of one frame. Each step takes the names surely assigned so far, and returns more."""

    def __init__(self, uses: Uses, later: Uses, enclosing: Names | None) -> None:
        """`later` gets the uses of the functions inside. `enclosing` is None at the top level."""
        self._uses, self._later = uses, later
        self._is_top, self._enclosing = enclosing is None, enclosing or frozenset()
        self._names_read = uses.reads

    def statement(self, node: Node, bound: Names) -> Names:
        inner = node
        while isinstance(inner, Call) and inner.arguments and name_called(inner) in known.HIDES_OUTPUT:
            inner = inner.arguments[0]
        match inner:
            case Call(Symbol("<-" | "="), (_, Call(_, arguments) as value)):  # As in `old <- set_scale(100)`.
                if all(map(is_constant, arguments)):
                    inner = value
        self._uses.bare_calls.add(name_called(inner))
        return self.read(node, bound)

    def read(self, node: Node, bound: Names) -> Names:
        if isinstance(node, Symbol):
            if node.name not in bound:
                self._names_read.add(node.name)
        elif isinstance(node, Call):
            return self._call(node, bound)
        elif isinstance(node, Text):
            self._uses.strings.add(node.value)
        elif isinstance(node, Function):
            self._frame(self._later, (*node.defaults, node.body), bound, node.parameters)
        return bound

    def _frame(self, uses: Uses, parts: tuple[Node, ...], bound: Names, own: tuple[str, ...] = ()) -> None:
        enclosing = frozenset() if self._is_top else bound
        for part in parts:
            _Reader(uses, self._later, enclosing).statement(part, enclosing.union(own))

    def _call(self, node: Call, bound: Names) -> Names:
        name, arguments = name_called(node), node.arguments
        if name and isinstance(node.head, Symbol):
            self._uses.reads.add(name)  # R passes over a local that is not a function.
        match name, arguments:
            case "{" | "(", _:
                for argument in arguments:
                    bound = self.statement(argument, bound)
                return bound
            case "<-" | "=" | "<<-", (target, value):
                return self._assign(target, value, self.read(value, bound), name == "<<-")
            case "%<>%", (target, value):
                return self._assign(target, value, self.read(call("%>%", target, value), bound), False)
            case "if", (condition, *branches):
                bound = self.read(condition, bound)
                if condition in _NEVER_TRUE:
                    return self.read(branches[1], bound) if branches[1:] else bound
                ends = [self.statement(branch, bound) for branch in branches]
                return ends[0] & ends[1] if ends[1:] else bound
            case "for", (variable, values, body):
                self.statement(body, self._assign(variable, values, self.read(values, bound), False))
            case "$" | "@", (owner, _):
                self.read(owner, bound)
            case "::" | ":::", (package, export):
                self._uses.packages.add(word_of(package))
                self._uses.calls.add(word_of(export))
            case "local", (body,):
                self._frame(self._uses, (body,), bound)
            case _:
                self._ordinary_call(name, node, bound)
        return bound

    def _assign(self, target: Node, value: Node, bound: Names, is_outward: bool) -> Names:
        is_part = isinstance(target, Call)
        if is_part:
            self.read(target, self._enclosing if is_outward else bound)
        while isinstance(target, Call) and target.arguments and not is_workspace(target):
            self._note_call(f"{name_called(target)}<-")
            target = target.arguments[0]
        name = word_of(target)
        names_the_workspace = is_workspace(value) or (self._is_top and value == call("environment"))
        if names_the_workspace or is_workspace(target) or name_called(target) == "parent.frame":
            self._uses.prefixes.add("")
        if self._is_top or (is_outward and name not in self._enclosing):
            self._uses.writes.add(name)
        if is_part:
            self._note_change(name, bound)
        if (alias := owner_of(value)) and alias not in bound:
            self._uses.passes.add(("<-", alias))
        return bound if is_part or is_outward else bound | {name}

    def _note_call(self, name: str) -> None:
        self._uses.calls.add(name)
        self._uses.reads.add(name)

    def _note_change(self, name: str, bound: Names) -> None:
        if name in bound:
            self._uses.changes_a_local = True
        elif name:
            self._uses.changes.add(name)

    def _ordinary_call(self, name: str, node: Call, bound: Names) -> None:
        uses = self._uses
        if name in known.ATTACHES and self._attach(node):
            return
        if name in ("rm", "remove") and self._remove(node):
            return
        if not isinstance(node.head, Symbol):
            self.read(node.head, bound)
        if name:
            uses.calls.add(name)
        elif owner := owner_of(node.head):  # A method, as in `model$update(2)`.
            uses.calls.add(owner)
            uses.changes_a_local |= owner in bound
        outer = self._names_read
        if name in known.SEES_COLUMNS:
            self._names_read = uses.columns
        for argument in node.arguments:
            self.read(argument, bound)
            if (owner := owner_of(argument)) and owner not in bound:
                uses.passes.add((name, owner))
        self._names_read = outer
        self._note_names(name, node, bound)
        self._note_effects(name, node, bound)

    def _attach(self, node: Call) -> bool:
        """Note `library(name)`, and return whether the call is of that plain kind."""
        package = argument_of(node, "package", 0)
        if not isinstance(package, Symbol | Text) or set(node.names) - {
            "",
            "package",
            "quietly",
            "warn.conflicts",
        }:
            return False
        self._uses.libraries.add(word_of(package))
        return True

    def _remove(self, node: Call) -> bool:
        """Note `rm(a, b)`, and return whether the call is of that plain kind."""
        match node:
            case Call(_, (Call(Symbol("c"), names),), ("list",)) if all(
                isinstance(name, Text) for name in names
            ):
                pass
            case Call(_, names, labels) if not any(labels):
                pass
            case _:
                return False
        if self._is_top:
            self._uses.writes.update(map(word_of, names))
        return True

    def _note_names(self, name: str, node: Call, bound: Names) -> None:
        """Note the calls that take the name of a function or a variable as a value."""
        uses = self._uses
        if name in known.CALLS_AN_ARGUMENT:
            for word in (
                {word_of(argument) or owner_of(argument) for argument in node.arguments} - bound - {""}
            ):
                uses.calls.add(word)
                uses.sets_up |= word in known.SETS_AN_OPTION
                if word in ("assign", "load"):
                    uses.prefixes.add("")
        if name in known.LOOKS_UP_A_NAME and node.arguments:
            match argument_of(node, "what" if name == "do.call" else "x", 0):
                case Text(word):
                    uses.reads.add(word)
                    uses.passes.add(("<-", word))
                case Symbol(word) if word not in bound:
                    uses.looks_up.add(word)
                case Function() | Call(Symbol("::" | ":::")):
                    pass
                case _:
                    uses.looks_up.add(ANY_FUNCTION if name in ("do.call", "match.fun") else ANY_NAME)
        place = argument_of(node, "envir") or argument_of(node, "pos") or argument_of(node, "env")
        if name in known.ASSIGNS_BY_NAME:
            self._assign_by_name(node, place or argument_of(node, "", 2), bound)
        elif name in known.DEFINES_ANY_GLOBAL:
            uses.prefixes.add("")
        elif name in known.DEFINES_ANY_NAME or name in ("rm", "remove", "local", "with"):
            is_elsewhere = any(
                is_workspace(part) or name_called(part) == "parent.frame" for part in node.arguments
            )
            if is_elsewhere or (self._is_top and name not in ("local", "with")):
                uses.prefixes.add("")
        elif name in known.SOURCES and "chdir" in node.names:
            uses.calls.add(CHANGES_FOLDER)

    def _assign_by_name(self, node: Call, place: Node | None, bound: Names) -> None:
        if place and (owner := owner_of(place)) and owner not in bound and not is_workspace(place):
            return  # It goes into an environment of the user's, which `changes` has.
        if not (place or self._is_top or "inherits" in node.names):
            return
        match argument_of(node, "x", 0):
            case Text(name):
                self._uses.writes.add(name)
                if name_called(node) == "delayedAssign":
                    self._uses.delays.add(name)
                    self._frame(self._later, node.arguments, bound)
            case Call(Symbol("paste" | "paste0"), (Text(prefix), *_)):
                self._uses.prefixes.add(prefix)
            case _:
                self._uses.prefixes.add("")

    def _note_effects(self, name: str, node: Call, bound: Names) -> None:
        uses, arguments = self._uses, node.arguments
        if known.CHANGES_AN_ARGUMENT.fullmatch(name):
            for argument in arguments:
                self._note_change(owner_of(argument), bound)
        elif name == "[" and any(name_called(argument) in (":=", "let") for argument in arguments):
            self._note_change(owner_of(node), bound)
        elif name in known.SETS_AN_OPTION:
            only_asks = (
                name == "options" and not any(node.names) and all(isinstance(a, Text) for a in arguments)
            )
            if not only_asks and not set(node.names) <= known.DISPLAY_OPTIONS:
                are_constants = all(map(is_constant, arguments))
                uses.sets_an_option |= are_constants
                uses.sets_up |= not are_constants
        elif name == "set.seed":
            uses.sets_up |= len(arguments) > 1
        elif name in known.BASE_WRITERS or known.is_package_writer(name):
            for place, (argument, label) in enumerate(zip(arguments, node.names, strict=True)):
                takes_path = name not in ("cat", "capture.output", "save") and (
                    place > 0 or len(arguments) == 1
                )
                if label in ("file", "con", "path", "to", "destfile") or (takes_path and not label):
                    uses.outputs.update("" if word in bound else word for word in words_in(argument))
            path = argument_of(node, "file", 1 if known.TAKES_A_PATH_SECOND.fullmatch(name) else None)
            if path and word_of(path) not in bound:
                uses.paths.add(path)


def read_uses(node: Node) -> tuple[Uses, Uses, Names]:
    """Return what a statement uses now, what its functions use when called, and what it surely assigns."""
    now, later = Uses(), Uses()
    assigned = _Reader(now, later, None).statement(node, frozenset())
    return now, later, assigned
