"""Read an R function's code for what it takes, which values matter to it, and whether it can do harm."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rparity.core.roles import ROLES, Signature, parse_call, role_of
from rparity.inputs.candidate import Clues
from rparity.oracles.reading.constants import compared_texts, constants_in
from rparity.oracles.reading.constants import literal as literal
from rparity.oracles.reading.harm import harm_in
from rparity.oracles.reading.parameters import Parameters
from rparity.oracles.reading.trials import trials
from rparity_fixtures import Arguments
from rparity_reference.code import Node, Unit
from rparity_reference.recording import Header

_OF_LEVELS = ("levels", "nlevels", "droplevels")
_MOST_LABELS = 12
_KIND_WORDS = {
    "factor": ("is.factor", *_OF_LEVELS),
    "text": ("is.character", "tolower", "toupper", "trimws"),
    "series": ("frequency", "is.ts", "cycle", "tsp"),
    "matrix": ("is.matrix", "ncol", "colMeans", "rowMeans", "colSums", "rowSums"),
    "logical": ("is.logical",),
}


class Reading:
    def __init__(self, units: Sequence[Unit], header: Header, examples: Sequence[Arguments]) -> None:
        self._units, self._parameters = units, Parameters(units, header, examples)
        self.parameters = self._parameters.names
        self.require = self._parameters.require
        self.harm = harm_in(units)

    def signature(self, r_call: str | None, pinned: Sequence[str]) -> Signature:
        parameters = self._parameters
        free = [name for name in self.parameters if name != "..." and name not in pinned]
        roles, are_known = (self._stated_roles(r_call), True) if r_call else self._guessed_roles(free)
        kinds = {name: parameters.kind(name) for name in free if name not in roles}
        defaults = {name: literal(node) for name, node in parameters.defaults.items()}
        return Signature(
            tuple(self.parameters or roles),
            roles,
            are_known,
            tuple(parameters.required),
            {name: value for name, value in defaults.items() if value is not None},
            vectors=tuple(name for name, kind in kinds.items() if kind not in ("scalar", "table")),
            tables=tuple(name for name, kind in kinds.items() if kind == "table"),
            needs_factors=self._is_for_factors(roles),
            methods=parameters.methods,
        )

    def _is_for_factors(self, data: Collection[str]) -> bool:
        """Tell whether the user's calls all pass factors, to code that has no other way for numbers."""
        given = [call[name] for call in self._parameters.examples for name in data if name in call]
        asks = any(self._parameters.is_used(name, 0, "is.factor", "is.numeric") for name in data)
        return bool(given) and all(value.is_factor for value in given) and not asks

    def _stated_roles(self, r_call: str) -> dict[str, str]:
        names = [name for name in self.parameters if name != "..."]
        roles = {}
        for role, place in parse_call(r_call, {role: role for role in ROLES}).items():
            if isinstance(place, int):
                place = names[place] if place < len(names) else f"..{place + 1}"
            roles[place] = role
        return roles

    def _guessed_roles(self, free: Sequence[str]) -> tuple[dict[str, str], bool]:
        """Names say which vector is which; failing that, the actual values come first."""
        kind, required = self._parameters.kind, self._parameters.required
        named: dict[str, str] = {}
        for name in free:
            is_leading = name in required or name in self.parameters[:2]
            if is_leading and (role := role_of(name)) and kind(name) not in ("scalar", "table"):
                named.setdefault(role, name)
        needed = [name for name in free if name in required]
        vectors = [name for name in needed if kind(name) == "vector"]
        if not vectors and not named:
            vectors = [name for name in needed if kind(name) in ("history", "groups")]
        if not required and not named and "..." in self.parameters:
            vectors = ["..1"]
        others = (name for name in vectors if name not in named.values())
        roles = {name: role for role in ROLES if (name := named.get(role) or next(others, ""))}
        return dict.fromkeys(roles, "actual") if len(roles) == 1 else roles, bool(named)

    def trials(self, name: str, port_default: Any = None) -> list[Any]:
        return trials(self._parameters, name, port_default)

    def clues(
        self, trials: Mapping[str, Sequence[Any]], port_constants: Sequence[float], port_texts: Sequence[str]
    ) -> Clues:
        nodes = [node for unit in self._units for node in unit.walk()]
        # A package takes many kinds of value that no port is meant to, but a season changes its formula.
        own = [node for node in nodes if node.unit.file or node.calls(*_KIND_WORDS["series"])]
        calls = {node.word for node in own if _is_about_an_argument(node)}
        options = {value for values in trials.values() for value in values if isinstance(value, str)}
        labels = dict.fromkeys(label for node in own for label in compared_texts(node))
        constants, words = constants_in(self._units), frozenset(node.word for node in nodes)
        return Clues(
            constants,
            [number for number in port_constants if number not in constants],
            trials,
            frozenset(kind for kind, words in _KIND_WORDS.items() if calls.intersection(words)),
            words,
            [label for label in labels if label and label not in options][:_MOST_LABELS],
            [label for label in port_texts if label not in {*words, *options, *labels}][:_MOST_LABELS],
        )


def _is_about_an_argument(call: Node) -> bool:
    """Tell whether a call such as levels(x) is about an argument, and not about something made from one."""
    if not call.arguments or (name := call.arguments[0].word) not in call.unit.defaults:
        return False
    return not (call.calls(*_OF_LEVELS) and name in call.unit.locals)
