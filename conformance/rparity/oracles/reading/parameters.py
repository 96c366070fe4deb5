"""An R function's parameters, and what kind of value each takes."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, TypeAlias

from rparity.core.roles import role_of, use_of, with_dots_named
from rparity.inputs.candidate import Filling
from rparity.oracles.reading.constants import literal
from rparity.oracles.sites import COMPARISONS
from rparity_fixtures import Arguments
from rparity_fixtures.classes import row_count
from rparity_reference.code import Node, Unit
from rparity_reference.recording import Header

# "table" is anything that cannot be made up, such as a data frame, a function or the breaks of a scale.
Kind: TypeAlias = Filling | Literal["scalar", "table"]

# Calls that tell what their first argument is.
_OF_VECTORS = (
    "length mean sum diff is.na sd var median cor complete.cases sort rank cumsum quantile acf rev frequency "
    "tail head [ table range"
).split()
_OF_TABLES = "$ nrow with subset group_by mutate summarise summarize %>% merge colnames".split()
_OF_KEYS = "unique factor as.factor table duplicated match == != %in% list data.frame".split()
_OF_SCALARS = ("if", "switch", "seq_len", "set.seed")
_OF_UNKNOWNS = ("match.fun", "do.call", "matrix")
_MOST_EXAMPLES = 200


def _methods(units: Sequence[Unit]) -> dict[str, tuple[str, ...]]:
    """Return the parameters of each method of a generic, by class, the default first."""
    if not units or not any(node.calls("UseMethod") for node in units[0].walk()):
        return {}
    prefix = f"{units[0].name}."
    methods = [unit for unit in units if unit.name.startswith(prefix) and unit.defaults]
    methods.sort(key=lambda unit: unit.name != f"{prefix}default")
    return {unit.name.removeprefix(prefix): tuple(unit.defaults) for unit in methods}


class Parameters:
    """`examples` are the user's own calls. They show what kind of value a parameter takes, and no more."""

    def __init__(self, units: Sequence[Unit], header: Header, examples: Sequence[Arguments]) -> None:
        self.units = units
        self.methods = _methods(units) if "..." in header.parameters else {}
        self.examples = [with_dots_named(call, self.methods) for call in examples[:_MOST_EXAMPLES]]
        self.names, self._without_default = list(header.parameters), list(header.required)
        self.defaults: dict[str, Node] = dict(units[0].defaults) if units else {}
        if units:
            self._add_default_method()
        self.required = [name for name in self.names if name != "..." and not self._is_optional(name)]

    def require(self, names: Collection[str]) -> None:
        """Treat these optional parameters as needed in every call."""
        self.required = [name for name in self.names if name in self.required or name in names]
        self._without_default = [name for name in self.names if name in (*self._without_default, *names)]

    def _add_default_method(self) -> None:
        """A generic often has only `...` where its default method has the real parameters."""
        method = next((unit for unit in self.units if unit.name == f"{self.units[0].name}.default"), None)
        if not method or "..." not in self.names or self.names[0] not in ("...", *method.defaults):
            return
        more = {name: node for name, node in method.defaults.items() if name not in self.names}
        at = self.names.index("...")
        self.names[at:at] = more
        self.defaults |= more
        self._without_default += [name for name, node in more.items() if node.kind == "absent"]

    def uses(self, name: str) -> Iterator[Node]:
        """Yield each use of a parameter, in helpers too where they have one of that name.

        Made-up calls go to a generic's default method, so the others count only for a name that it lacks.
        """
        is_of_default = name in self.methods.get("default", ())
        others = [f"{self.units[0].name}.{own}" for own in self.methods if own != "default" and is_of_default]
        for unit in self.units:
            if name in unit.defaults and unit.name not in others:
                yield from (node for node in unit.walk() if node.kind == "symbol" and node.word == name)

    def is_used(self, name: str, place: int, *calls: str) -> bool:
        """Tell whether a parameter is ever this argument of one of these calls."""
        return any(use.is_argument(place, *calls) for use in self.uses(name))

    def _is_optional(self, name: str) -> bool:
        """A helper that asks whether its own parameter of this name is missing says nothing of this one."""
        own = (self.units[0].name, f"{self.units[0].name}.default") if self.units else ()
        is_asked = any(use.is_argument(0, "missing") and use.unit.name in own for use in self.uses(name))
        return is_asked or name not in self._without_default

    def kind(self, name: str) -> Kind:
        return self._kind_shown(name) or self._kind_of_default(name) or self._kind_by_use(name)

    def _kind_shown(self, name: str) -> Kind | None:
        calls = [call for call in self.examples if name in call and call[name].type != "null"]
        if not calls:
            return None
        call = max(calls, key=lambda call: len(call[name]))
        value = call[name]
        if value.type == "list" or value.is_time:
            return "table"
        if value.scalar:
            return "scalar"
        lengths = [row_count(other) for other in call.values() if not other.scalar]
        is_of_own_length = len(lengths) > 1 and lengths.count(row_count(value)) == 1
        if value.is_factor or value.type == "character":
            alike = [other for other in call.values() if other.texts("levels") == value.texts("levels")]
            if role_of(name) or (value.is_factor and len(alike) > 1):
                return "vector"
            return "table" if is_of_own_length else "groups"
        if is_of_own_length:
            return "history" if row_count(value) == max(lengths) else "table"
        return "weights" if use_of(name) == "weights" else "vector"

    def _kind_of_default(self, name: str) -> Kind | None:
        if not (default := self.defaults.get(name)):
            return None
        if (value := literal(default)) is not None:
            return None if use_of(name) == "weights" and value == 1 else "scalar"
        names_a_function = default.kind == "symbol" and default.word not in (
            *self.names,
            *default.unit.globals,
        )
        return "table" if default.calls("function") or names_a_function else None

    def _kind_by_use(self, name: str) -> Kind:
        use, default = use_of(name), self.defaults.get(name)
        may_be_vector = self.is_used(
            name, 0, "is.atomic", "is.vector", "is.numeric", "is.factor", "as.vector"
        )
        if not role_of(name) and not may_be_vector and self.is_used(name, 0, *_OF_TABLES):
            return "table"
        if self.is_used(name, 0, *_OF_SCALARS) or self.is_used(name, 1, ":"):
            return "scalar"
        if use == "weights":
            return "weights"
        if use == "history":
            return "history"
        if self._holds_groups(name):
            return "groups"
        if name not in self._without_default and self.is_used(name, 0, *_OF_UNKNOWNS):
            return "table"
        if role_of(name) or self.is_used(name, 0, *_OF_VECTORS) or (default and default.calls("rep")):
            return "vector"
        if use in ("count", "share", "seed") or name not in self._without_default:
            return "scalar"
        return "vector" if name in self._without_default[:2] or self._meets_data(name) else "scalar"

    def _holds_groups(self, name: str) -> bool:
        """A name such as `station` says so, but the first parameter may be what was measured there."""
        uses = [own.parent if own.parent and own.is_argument(0, "[") else own for own in self.uses(name)]
        if any(own.is_argument(1, "tapply", "split", "ave") for own in uses):
            return True
        is_key = any(own.parent and own.parent.calls(*_OF_KEYS) for own in uses)
        return use_of(name) == "groups" and (is_key or name != self.names[0])

    def _meets_data(self, name: str) -> bool:
        """Tell whether a parameter is taken from one of the first two, or is a bound like the second."""
        first, second = self._without_default[:2]
        is_other_bound = all(first in self._beside(bound, *COMPARISONS) for bound in (second, name))
        return is_other_bound or not self._beside(name, "-").isdisjoint((first, second))

    def _beside(self, name: str, *calls: str) -> set[str]:
        """Return the names that stand with a parameter in any of these calls."""
        around = (use.parent for use in self.uses(name) if use.parent and use.parent.calls(*calls))
        return {item.word for call in around for item in call.arguments if item.kind == "symbol"}
