"""Read an R function's code for what it takes, which values matter to it, and whether it can do harm."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rparity.core.roles import ROLES, Signature, parse_call, role_of, use_of
from rparity.inputs.candidate import Clues, Filling, Vector
from rparity.oracles.sites import COMPARISONS, computed_nodes
from rparity_fixtures import Arguments, RValue
from rparity_fixtures.classes import row_count
from rparity_reference.code import Node, Unit
from rparity_reference.recording import Header

_HARMFUL = re.compile(
    r"(write|save|export|upload|download|send|dump|dput|sink|unlink|system|shell|ggsave|fwrite|st_write).*"
    r"|.*[._](write|save|delete|remove|upload).*|file\.(create|rename|copy|append)|dir\.create|db[A-Z].*"
    r"|url|socketConnection|pipe|curl.*|GET|POST|PUT|DELETE|req_perform|pdf|png|jpeg|svg|install\.packages"
)
_HARMLESS = (
    "system.file",
    "system.time",
    "writeLines",
    "write",
)  # The last two are stopped if they open a file.
_KIND_WORDS = {
    "factor": ("is.factor", "levels", "nlevels", "droplevels"),
    "text": ("is.character", "tolower", "toupper", "trimws"),
    "series": ("frequency", "is.ts", "cycle", "tsp"),
    "matrix": ("is.matrix", "ncol", "colMeans", "rowMeans", "colSums", "rowSums"),
    "logical": ("is.logical",),
}
_OF_VECTORS = (
    "length mean sum diff is.na sd var median cor complete.cases sort rank cumsum quantile acf rev frequency "
    "tail head [ table range"
).split()
_OF_TABLES = (
    "$",
    "nrow",
    "with",
    "subset",
    "group_by",
    "mutate",
    "summarise",
    "summarize",
    "%>%",
    "merge",
    "colnames",
)
_USUAL_VALUES: dict[str | None, tuple[float, ...]] = {
    "count": (4, 2, 3, 1, 12),
    "share": (0.25, 0.9, 0.1, 0.5),
    "seed": (11, 123, 2024),
}
_MOST_CONSTANTS = 16
_MOST_TRIALS = 10


def literal(node: Node) -> Any:
    """Return the plain value of a constant, or the first of several choices, or else None."""
    if node.calls("c") and node.arguments and all(item.kind == "character" for item in node.arguments):
        return node.arguments[0].word
    if node.calls("-") and len(node.arguments) == 1 and node.arguments[0].is_number:
        return -literal(node.arguments[0])
    if node.is_number:
        return RValue.of_option(node.number).plain()
    if node.kind == "logical" or (node.kind == "symbol" and node.word in ("T", "F")):
        return None if node.code == "NA" else node.code[0] == "T"
    return node.word if node.kind == "character" else None


def harm_in(units: Sequence[Unit]) -> str:
    """Say how the code can change anything outside itself, or return nothing."""
    for unit in units:
        own = unit.locals | set(unit.defaults)
        for node in unit.walk():
            if node.kind == "language" and _HARMFUL.fullmatch(node.word) and node.word not in _HARMLESS:
                if all(other.name != node.word for other in units):
                    return f"it calls {node.word}"
            elif node.calls("cat", "writeLines", "write") and {"file", "con"} & {
                item.label for item in node.arguments
            }:
                if not any(item.calls("stderr", "stdout") for item in node.arguments):
                    return f"it writes with {node.word}"
            elif node.calls("<<-") and (target := _assigned(node)) not in own:
                return f"it sets the global {target}"
    return ""


def _assigned(assignment: Node) -> str:
    node = assignment.arguments[0]
    while node.arguments:
        node = node.arguments[0]
    return node.word


def _numbers(value: RValue) -> list[float]:
    return (
        [x for x in value.values.tolist() if abs(x) < float("inf")]
        if value.type in ("double", "integer")
        else []
    )


def constants_in(units: Sequence[Unit]) -> list[float]:
    """Return the code's numbers, those that it compares with first. The commonest count only if compared."""
    compared, others = [], []
    for node in computed_nodes(units):
        numbers = (
            _numbers(node.unit.globals[node.word])
            if node.kind == "symbol" and node.word in node.unit.globals
            else []
        )
        if node.is_number:
            is_negated = node.is_argument(0, "-") and node.parent and len(node.parent.arguments) == 1
            numbers = [-node.number if is_negated else node.number]
        if any(above.calls(*COMPARISONS, "%in%", "pmin", "pmax", "cut") for above in node.ancestors()):
            compared += numbers
        else:
            others += [number for number in numbers if number not in (0, 1, 2, 100, -1)]
    return list(dict.fromkeys([*compared, *others]))[:_MOST_CONSTANTS]


class Reading:
    """`examples` are the user's own calls. They show what kind of value a parameter takes, and no more."""

    def __init__(self, units: Sequence[Unit], header: Header, examples: Sequence[Arguments]) -> None:
        self.units, self._examples = units, examples[:200]
        self._defaults: dict[str, Node] = {}
        self.parameters, self.required = list(header.parameters), list(header.required)
        if units:
            self._defaults = dict(units[0].defaults)
            self._add_default_method()
        self.harm = harm_in(units)

    def _add_default_method(self) -> None:
        """A generic often has only `...` where its default method has the real parameters."""
        generic = self.units[0]
        method = next((unit for unit in self.units if unit.name == f"{generic.name}.default"), None)
        if (
            method
            and "..." in self.parameters
            and (self.parameters == ["..."] or self.parameters[0] in method.defaults)
        ):
            more = {name: node for name, node in method.defaults.items() if name not in self.parameters}
            at = self.parameters.index("...")
            self.parameters[at:at] = more
            self._defaults |= more
            self.required += [name for name, node in more.items() if node.kind == "absent"]

    def _uses(self, name: str) -> Iterator[Node]:
        """Yield each use of a parameter, in helpers too where they have one of that name."""
        for unit in self.units:
            if name in unit.defaults:
                yield from (node for node in unit.walk() if node.kind == "symbol" and node.word == name)

    def _is_optional(self, name: str) -> bool:
        return name not in self.required or any(use.is_argument(0, "missing") for use in self._uses(name))

    def _shown_kind(self, name: str) -> str | None:
        given = [(call[name], call) for call in self._examples if name in call and call[name].type != "null"]
        if not given:
            return None
        value, call = max(given, key=lambda example: len(example[0]))
        if value.type == "list" or value.is_time:
            return "table"
        if value.scalar:
            return "scalar"
        if value.is_factor or value.type == "character":
            return "groups" if use_of(name) == "groups" or not role_of(name) else "vector"
        lengths = [row_count(other) for other in call.values() if not other.scalar]
        if len(lengths) > 1 and lengths.count(row_count(value)) == 1:
            return "history" if row_count(value) == max(lengths) else "table"
        return "weights" if use_of(name) == "weights" else "vector"

    def kind(self, name: str) -> str:
        """Return "scalar", "table" (anything that cannot be made up) or what fills a vector."""
        if shown := self._shown_kind(name):
            return shown
        default, use, uses = self._defaults.get(name), use_of(name), list(self._uses(name))
        if default and literal(default) is not None and not (use == "weights" and literal(default) == 1):
            return "scalar"
        if default and (
            default.calls("function")
            or (
                default.kind == "symbol"
                and default.word not in self.parameters
                and default.word not in default.unit.globals
            )
        ):
            return "table"
        if any(node.is_argument(0, *_OF_TABLES) for node in uses) and not role_of(name):
            return "table"
        if any(
            node.is_argument(0, "if", "switch", "seq_len", "set.seed") or node.is_argument(1, ":")
            for node in uses
        ):
            return "scalar"
        is_vector = any(node.is_argument(0, *_OF_VECTORS) for node in uses)
        if use in ("weights", "groups", "history") or any(
            node.is_argument(1, "tapply", "split", "ave") for node in uses
        ):
            return use if use in ("weights", "history") else "groups"
        if role_of(name) or is_vector or (default and default.calls("rep")):
            return "vector"
        return (
            "scalar"
            if use in _USUAL_VALUES
            or name not in self.required
            or (self.required.index(name) > 1 and not self._meets_data(uses))
            else "vector"
        )

    def _meets_data(self, uses: Sequence[Node]) -> bool:
        """Tell whether a parameter is taken from, or compared with, one of the first two."""
        parents = (use.parent for use in uses if use.parent and use.parent.calls("-"))
        return any(
            item.kind == "symbol" and item.word in self.required[:2]
            for node in parents
            for item in node.arguments
        )

    def signature(self, r_call: str | None, pinned: Sequence[str]) -> Signature:
        free = [name for name in self.parameters if name != "..." and name not in pinned]
        required = tuple(name for name in self.parameters if name != "..." and not self._is_optional(name))
        roles, are_known = self._stated_roles(r_call) if r_call else self._guessed_roles(free, required)
        kinds = {name: self.kind(name) for name in free if name not in roles}
        defaults = {
            name: value for name, node in self._defaults.items() if (value := literal(node)) is not None
        }
        return Signature(
            tuple(self.parameters or roles),
            roles,
            are_known,
            required,
            defaults,
            vectors=tuple(name for name, kind in kinds.items() if kind not in ("scalar", "table")),
            tables=tuple(name for name, kind in kinds.items() if kind == "table"),
        )

    def _stated_roles(self, r_call: str) -> tuple[dict[str, str], bool]:
        names = [name for name in self.parameters if name != "..."]
        roles = {}
        for role, place in parse_call(r_call, {role: role for role in ROLES}).items():
            if isinstance(place, int):
                place = names[place] if place < len(names) else f"..{place + 1}"
            roles[place] = role
        return roles, True

    def _guessed_roles(self, free: Sequence[str], required: Sequence[str]) -> tuple[dict[str, str], bool]:
        """Names say which vector is which; failing that, the actual values come first."""
        leading = [name for name in free if name in required or name in self.parameters[:2]]
        named = {
            role: name
            for name in reversed(leading)
            if (role := role_of(name)) and self.kind(name) not in ("scalar", "table")
        }
        vectors = [name for name in free if name in required and self.kind(name) == "vector"]
        if not vectors and not named:
            vectors = [
                name for name in free if name in required and self.kind(name) in ("history", "groups")
            ][:2]
        if not required and "..." in self.parameters:
            vectors = ["..1"]
        others = iter(name for name in vectors if name not in named.values())
        chosen = {named.get(role) or next(others, None): role for role in ROLES}
        roles = {name: role for name, role in chosen.items() if name}
        return dict.fromkeys(roles, "actual") if len(roles) == 1 else roles, bool(named)

    def _texts_for(self, name: str) -> Iterator[str]:
        """Yield the texts that a parameter is compared with, switched on, or passed on as a choice of."""
        if default := self._defaults.get(name):
            yield from (node.word for node in default.walk() if node.kind == "character")
        for use in self._uses(name):
            if use.is_argument(0, "tolower", "toupper", "match.arg", "[") and use.parent:
                yield from (node.word for node in use.parent.walk() if node.kind == "character")
                use = use.parent
            if not (call := use.parent):
                continue
            if use.is_argument(0, "switch"):
                yield from (arm.label for arm in call.arguments[1:] if arm.label)
            elif call.calls("==", "!=", "%in%", "identical", "match", "pmatch"):
                yield from (node.word for node in call.walk() if node.kind == "character")
            elif (callee := use.unit.callees.get(call.word)) and (choices := callee.options.get(use.label)):
                yield from choices.values if choices.type == "character" else ()

    def _numbers_for(self, name: str) -> list[float]:
        tests = (use.parent for use in self._uses(name) if use.parent and use.parent.calls(*COMPARISONS))
        return [literal(item) for test in tests for item in test.arguments if item.is_number]

    def trials(self, name: str, port_default: Any = None) -> list[Any]:
        """Return values to try for a parameter, other than its default. A required one gets the first."""
        if (kind := self.kind(name)) != "scalar":
            filling: Filling = kind  # type: ignore[assignment]
            return [] if kind == "table" else [Vector(filling)]
        node = self._defaults.get(name)
        default = literal(node) if node else None
        if node and node.kind == "symbol" and len(node.unit.globals.get(node.word, ())) == 1:
            default = node.unit.globals[node.word].plain()
        example = next(
            (call[name].plain() for call in self._examples if name in call and call[name].scalar), None
        )
        like = next((value for value in (default, example, port_default) if value is not None), None)
        texts = list(self._texts_for(name))
        if (
            isinstance(like, bool)
            or (like is None and any(use.is_argument(0, "if") for use in self._uses(name)))
            or use_of(name) == "skip-missing"
        ):
            values: list[Any] = [True, False]
        elif isinstance(like, str) or (texts and like is None):
            values = texts if set(texts) - {default} else [*self._texts_of_helpers(), "other"]
        else:
            values = (
                _around(default, isinstance(port_default, float))
                if default is not None
                else self._usual(name, like)
            )
            values += [
                number + step for number in self._numbers_for(name) for step in (0, 1) if number + step > 0
            ]
        return [value for value in dict.fromkeys(values) if value != default][:_MOST_TRIALS]

    def _texts_of_helpers(self) -> list[str]:
        """A helper may take the choice under another name."""
        switches = (node for unit in self.units[1:] for node in unit.walk() if node.calls("switch"))
        return [arm.label for node in switches for arm in node.arguments[1:] if arm.label]

    def _usual(self, name: str, like: Any) -> list[Any]:
        use = "share" if isinstance(like, float) and 0 < like < 1 else use_of(name)
        values = list(
            _USUAL_VALUES.get(use, _USUAL_VALUES["count"] if isinstance(like, int) else (2, 3, 0.5, 10))
        )
        return [8, 20, 150, 5] if name == "n" and "seed" in self.parameters else values

    def clues(self, trials: Mapping[str, Sequence[Any]], port_constants: Sequence[float]) -> Clues:
        nodes = [node for unit in self.units for node in unit.walk()]
        words = frozenset(node.word for node in nodes)
        is_users = [node for node in nodes if node.unit.file or node.unit.number == 1]
        kinds = {
            kind
            for kind, names in _KIND_WORDS.items()
            if any(node.calls(*names) and _is_of_parameter(node) for node in is_users)
        }
        options = {value for values in trials.values() for value in values if isinstance(value, str)}
        compared = (
            node
            for node in nodes
            if node.kind == "character" and node.is_computed and node.parent and node.parent.calls("==", "!=")
        )
        constants = constants_in(self.units)
        return Clues(
            constants,
            [number for number in port_constants if number not in constants],
            trials,
            frozenset(kinds),
            words,
            list(dict.fromkeys(node.word for node in compared if node.word not in options and node.word)),
        )


def _is_of_parameter(call: Node) -> bool:
    """Tell whether a call such as levels(x) is about an argument, and not about something made from one."""
    return (
        bool(call.arguments)
        and call.arguments[0].word in call.unit.defaults
        and not (call.calls(*_KIND_WORDS["factor"][1:]) and call.arguments[0].word in call.unit.locals)
    )


def _around(default: float, is_real: bool) -> list[Any]:
    """Return numbers near a default. A whole one may be a count, unless the port has it as a float."""
    if isinstance(default, int):
        whole = [default + 1, *([default - 1] if default > 1 else []), 2 * default + 2]
        return [*whole, default + 0.5, 0.25] if is_real else whole
    if 0 < default < 1:
        return [float(f"{value:.3g}") for value in (default * 0.4, (1 + default) / 2, default * 0.9)]
    return [float(f"{default * factor:.3g}") for factor in (0.6, 2, 1.1)]
