"""Decide which of a port's parameters gets which of the reference's arguments."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rparity.core.case import R_ONLY_TAGS, Case
from rparity.core.notation import plain_name
from rparity_fixtures import CouldNotCheck

_USUAL_NAMES = {
    "actual": "actual actuals observed observations obs y_true ytrue y_obs y_actual y_test true truth target "
    "targets measured",
    "predicted": "predicted predictions prediction pred preds y_pred ypred y_hat yhat y_score "
    "estimate estimated forecast fitted simulated sim modelled modeled imputed",
}
_ROLE_OF_NAME = {name: role for role, names in _USUAL_NAMES.items() for name in names.split()}


def role_of(name: str) -> str | None:
    """Return "actual" or "predicted" if that is what a parameter of this name usually holds."""
    return _ROLE_OF_NAME.get(plain_name(name))


class Parameter(NamedTuple):
    name: str
    kind: str  # As inspect.Parameter names it.
    required: bool


class PortCall(NamedTuple):
    """Arguments by position or by name. `data` are the keys of the actual and the predicted values."""

    values: dict[int | str, Any]
    data: tuple[int | str, ...]
    form: str
    typed: bool  # Whether R's integers and logicals keep their type.


class Signature(NamedTuple):
    """The reference's parameters in order, and the roles of those whose role is known."""

    names: Sequence[str]
    roles: Mapping[str, str]


def parse_call(text: str, known: Mapping[str, str]) -> dict[str, int | str]:
    """Read "predicted, actual" or "a=actual, b=predicted" into the place of each of `known`'s values."""
    places: dict[str, int | str] = {}
    for position, part in enumerate(text.split(",")):
        keyword, _, source = (word.strip() for word in part.rpartition("="))
        if source not in known or known[source] in places:
            raise CouldNotCheck(
                f"In the call {text!r}, {source!r} must be one of {', '.join(known)}, each used once."
            )
        places[known[source]] = keyword or position
    return places


class Binding:
    """Arguments go by R's names, else by the usual names for their role, else in R's order."""

    def __init__(
        self,
        port: str,
        parameters: Sequence[Parameter],
        reference: Signature,
        call: str | None = None,
        options: Mapping[str, Any] | None = None,
        withheld: Sequence[str] = (),
    ) -> None:
        """`options` are the port's alone, and `withheld` are the reference's alone."""
        self._port, self._reference, self._withheld = port, reference, withheld
        self._named = {p.name: p for p in parameters if "VAR" not in p.kind}
        self._positional = [p.name for p in parameters if "POSITIONAL_O" in p.kind]
        self._variadic = {p.kind for p in parameters if "VAR" in p.kind}
        sources = {name: name for name in reference.names} | {
            role: name for name, role in reference.roles.items()
        }
        if "..." in reference.names:
            sources |= {f"..{place}": f"..{place}" for place in range(1, 4)}
        self._stated = parse_call(call, sources) if call else {}
        self._options = {self._option_name(name): value for name, value in (options or {}).items()}
        self._layouts: dict[tuple[str, ...], dict[str, int | str]] = {}

    def _same_name(self, name: str) -> str | None:
        spelt = name.replace(".", "_")
        return (
            spelt
            if spelt in self._named
            else next((own for own in self._named if own.lower() == spelt.lower()), None)
        )

    def _option_name(self, name: str) -> str:
        if (own := self._same_name(name)) is None and "VAR_KEYWORD" not in self._variadic:
            raise self._no_place(name)
        return own or name.replace(".", "_")

    def _no_place(self, name: str) -> CouldNotCheck:
        return CouldNotCheck(
            f"{self._port} has no parameter for {name!r}; it takes ({', '.join(self._named)}). Say what "
            "goes where with --call, or set an option for one side with --r-option or --port-option."
        )

    def _by_name(self, names: Sequence[str], data: Sequence[str]) -> dict[str, str]:
        found = {name: own for name in names if (own := self._same_name(name))}
        if all(name in found for name in data):
            return found
        # One shared name alone, such as y, may well mean something else there.
        found = {name: own for name, own in found.items() if name not in data or len(name) > 2}
        for name in data:
            role = self._reference.roles.get(name)
            if role and (own := next((own for own in self._named if role_of(own) == role), None)):
                found[name] = own
        return found

    def _layout(self, case: Case) -> dict[str, int | str]:
        order = [*self._reference.names, *case.arguments]
        names = sorted((name for name in case.arguments if name not in self._withheld), key=order.index)
        chosen: dict[str, int | str] = dict(self._by_name(names, case.data))
        for name, place in self._stated.items():
            named = isinstance(place, int) and place < len(self._positional)
            chosen[name] = self._positional[int(place)] if named else place
        spare = [own for own in self._positional if own not in chosen.values() and own not in self._options]
        for name in (name for name in names if name not in chosen):
            if spare and (
                name in case.data
                or name.startswith("..")
                or self._positional.index(spare[0]) == order.index(name)
            ):
                chosen[name] = spare.pop(0)
            elif "VAR_POSITIONAL" in self._variadic and name in case.data:
                chosen[name] = len(self._positional) + sum(
                    isinstance(place, int) for place in chosen.values()
                )
            elif "VAR_KEYWORD" in self._variadic:
                chosen[name] = name.replace(".", "_")
            else:
                raise self._no_place(name)
        return self._checked({name: chosen[name] for name in names})

    def _checked(self, chosen: dict[str, int | str]) -> dict[str, int | str]:
        if len(set(chosen.values())) < len(chosen):
            raise CouldNotCheck(
                f"Two arguments would go to one parameter of {self._port}. Name each with --call."
            )
        for name, own in chosen.items():
            if (
                own not in self._named
                and ("VAR_KEYWORD" if isinstance(own, str) else "VAR_POSITIONAL") not in self._variadic
            ):
                raise self._no_place(name)
        for own, parameter in self._named.items():
            if parameter.required and own not in chosen.values() and own not in self._options:
                raise CouldNotCheck(
                    f"{self._port} needs {own!r}. Give it with --port-option {own}=VALUE; if R needs it "
                    "too, with --option or --column."
                )
        by_position = [
            own
            for own in self._positional
            if self._named[own].kind == "POSITIONAL_ONLY" or "VAR_POSITIONAL" in self._variadic
        ]
        return {name: by_position.index(own) if own in by_position else own for name, own in chosen.items()}

    def layout(self, case: Case) -> dict[str, int | str]:
        """Return the position or keyword for each of the case's arguments."""
        key = tuple(case.arguments)
        if key not in self._layouts:
            self._layouts[key] = self._layout(case)
        return self._layouts[key]

    def call(self, case: Case) -> PortCall:
        layout = self.layout(case)
        values = {place: case.arguments[name] for name, place in layout.items()} | self._options
        data = tuple(layout[name] for name in case.data)
        return PortCall(values, data, case.form, not R_ONLY_TAGS.isdisjoint(case.tags))

    def describe(self, case: Case, words: Mapping[str, str]) -> str:
        """Write the call, with `words` for the value of each of the reference's arguments."""
        shown = {place: words[name] for name, place in self.layout(case).items()}
        shown |= {name: repr(value) for name, value in self._options.items()}
        order = [*range(len(shown)), *self._named, *shown]
        parts = [
            shown[place] if isinstance(place, int) else f"{place}={shown[place]}"
            for place in sorted(shown, key=order.index)
        ]
        return f"{self._port.rpartition(':')[2]}({', '.join(parts)})"
