"""Decide which of a port's parameters gets which of the reference's arguments."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from rparity.core.case import R_ONLY_TAGS, Case
from rparity.core.roles import Signature, parse_call, role_of, use_of
from rparity.core.to_python import Container
from rparity.ports.description import Parameter
from rparity_fixtures import CouldNotCheck, RValue
from rparity_fixtures.classes import frequency

Place = int | str  # A position or a keyword.

_TAKE_FREQUENCY = ("frequency", "period", "season", "m")
_ONE_OF_A_KIND = ("weights", "history", "groups", "skip-missing", "seed")


class PortCall(NamedTuple):
    """Arguments by position or by name. `data` are the keys of the actual and the predicted values."""

    values: dict[Place, Any]
    data: tuple[Place, ...]
    form: str
    typed: bool  # Whether R's integers and logicals keep their type.
    containers: Mapping[Place, Container]


class Binding:
    """Arguments go by R's names, else by the usual names for their role, else in R's order."""

    def __init__(
        self,
        port: str,
        parameters: Sequence[Parameter],
        reference: Signature,
        call: str | None = None,
        options: Mapping[str, Any] | None = None,
        pinned: Sequence[str] = (),
        withheld: Sequence[str] = (),
    ) -> None:
        """`options` are the port's alone. Of R's, `pinned` must reach it and `withheld` must not."""
        self._port, self._reference, self._pinned, self._withheld = port, reference, pinned, withheld
        self._named = {p.name: p for p in parameters if "VAR" not in p.kind}
        self._positional = [p.name for p in parameters if "POSITIONAL_O" in p.kind]
        self._variadic = {p.kind for p in parameters if "VAR" in p.kind}
        sources = {name: name for name in reference.names} | {
            role: name for name, role in reference.roles.items()
        }
        if "..." in reference.names:
            sources |= {f"..{place}": f"..{place}" for place in range(1, 4)}
        self._stated = (
            {name: self._named_place(place) for name, place in parse_call(call, sources).items()}
            if call
            else {}
        )
        self._options = {self._option_name(name): value for name, value in (options or {}).items()}
        self._layouts: dict[tuple[str, ...], dict[str, Place]] = {}
        self.container: Container | None = None  # For every argument. If None, annotations decide.
        self.gives_frequency = False
        self.not_passed: dict[str, None] = {}  # Optional arguments of the user's calls that the port lacks.

    def _named_place(self, place: Place) -> Place:
        return self._positional[place] if isinstance(place, int) and place < len(self._positional) else place

    def _same_name(self, name: str) -> str | None:
        spelt = name.replace(".", "_")
        if spelt in self._named:
            return spelt
        return next((own for own in self._named if own.lower().rstrip("_") == spelt.lower()), None)

    def _option_name(self, name: str) -> str:
        if (own := self._same_name(name)) is None and "VAR_KEYWORD" not in self._variadic:
            raise self._no_place(name)
        return own or name.replace(".", "_")

    def _no_place(self, name: str) -> CouldNotCheck:
        return CouldNotCheck(
            f"{self._port} has no parameter for {name!r}; it takes ({', '.join(self._named)}). Say what "
            "goes where with --call, or set an option for one side with --r-option or --port-option."
        )

    def _is_unclaimed(self, own: str) -> bool:
        return all(self._same_name(name) != own for name in self._reference.names)

    def _at_same_position(self, name: str) -> str | None:
        names = list(self._reference.names)
        position = names.index(name) if name in names else len(self._positional)
        return self._positional[position] if position < len(self._positional) else None

    def must_take(self, name: str) -> bool:
        return name in self._reference.required or name in self._reference.roles

    def counterpart(self, name: str) -> Parameter | None:
        """Return the port's parameter for one of R's that is not data, if it plainly has one."""
        own = (
            self._stated.get(name) or self._same_name(name) or self._same_use(name) or self._same_place(name)
        )
        return None if own in self._options or name in self._withheld else self._named.get(str(own))

    def _same_use(self, name: str) -> str | None:
        if (use := use_of(name)) not in _ONE_OF_A_KIND:
            return None
        return next((own for own in self._named if use_of(own) == use and self._is_unclaimed(own)), None)

    def _same_place(self, name: str) -> str | None:
        """Position counts if either side requires the parameter, or both give it the same default."""
        if not (own := self._at_same_position(name)) or not self._is_unclaimed(own):
            return None
        theirs, default = self._named[own], self._reference.defaults.get(name)
        if name in self._reference.required or (theirs.required and own not in _TAKE_FREQUENCY):
            return own
        is_same_kind = isinstance(default, bool) == isinstance(theirs.default, bool)
        return own if default is not None and default == theirs.default and is_same_kind else None

    def _data_by_name(self, data: Sequence[str]) -> dict[str, Place]:
        found: dict[str, Place] = {name: own for name in data if (own := self._same_name(name))}
        if len(found) == len(data):
            return found
        # One shared name alone, such as y, may well mean something else there.
        found = {name: own for name, own in found.items() if len(name) > 2}
        for name in data if self._reference.roles_are_known else ():
            if own := next(
                (own for own in self._named if role_of(own) == self._reference.roles.get(name)), None
            ):
                found[name] = own
        return found

    def _layout(self, case: Case) -> dict[str, Place]:
        order = [*self._reference.names, *case.arguments]
        names = sorted((name for name in case.arguments if name not in self._withheld), key=order.index)
        chosen = self._data_by_name(case.data)
        for name in names:
            if name not in case.data and (own := self.counterpart(name)) and own.name not in chosen.values():
                chosen[name] = own.name
        chosen |= self._stated
        spare = [own for own in self._positional if own not in chosen.values() and own not in self._options]
        for name in [name for name in names if name not in chosen]:
            is_unnamed = name.startswith("..")
            is_required = name in case.data or name in self._reference.required
            is_needed = is_unnamed or is_required or name in self._pinned
            same = self._at_same_position(name)
            if spare and (name in case.data or is_unnamed):
                chosen[name] = spare.pop(0)
            elif same in spare and (is_needed or self._is_unclaimed(same)):
                chosen[name] = spare.pop(spare.index(same))
            elif "VAR_POSITIONAL" in self._variadic and (is_required or is_unnamed):
                taken = [place for place in chosen.values() if isinstance(place, int)]
                chosen[name] = len(self._positional) + len(taken)
            elif "VAR_KEYWORD" in self._variadic:
                chosen[name] = name.replace(".", "_")
            elif is_needed:
                raise self._no_place(name)
            else:
                self.not_passed[name] = None
        return self._checked({name: chosen[name] for name in names if name in chosen})

    def _extras(self, case: Case, taken: Sequence[Place]) -> dict[str, Any]:
        """Return what the port gets besides the case: its own options, R's defaults and a frequency."""
        extras = dict(self._options)
        for name, default in self._reference.defaults.items():
            own = None if name in case.arguments else self.counterpart(name)
            if own and own.required and own.name not in taken:
                extras[own.name] = default
        if self.gives_frequency:
            per_unit = next(filter(None, map(frequency, case.columns)), 1.0)
            for_r = [own.name for own in map(self.counterpart, self._reference.names) if own]
            for name in _TAKE_FREQUENCY:
                if name in self._named and name not in (*taken, *extras, *for_r):
                    extras[name] = RValue.of_option(per_unit).plain()
        return extras

    def _checked(self, chosen: dict[str, Place]) -> dict[str, Place]:
        if len(set(chosen.values())) < len(chosen):
            raise CouldNotCheck(
                f"Two arguments would go to one parameter of {self._port}. Name each with --call."
            )
        for name, own in chosen.items():
            variadic = "VAR_KEYWORD" if isinstance(own, str) else "VAR_POSITIONAL"
            if own not in self._named and variadic not in self._variadic:
                raise self._no_place(name)
        return chosen

    def layout(self, case: Case) -> dict[str, Place]:
        """Return the port's parameter, or a position in its *args, for each of the case's arguments."""
        key = tuple(case.arguments)
        if key not in self._layouts:
            self._layouts[key] = self._layout(case)
        return self._layouts[key]

    def _passed(self, own: Place) -> Place:
        """Return how a parameter must be passed."""
        is_by_position = own in self._positional and (
            self._named[str(own)].kind == "POSITIONAL_ONLY" or "VAR_POSITIONAL" in self._variadic
        )
        return self._positional.index(str(own)) if is_by_position else own

    def _annotated(self, own: Place) -> Container | None:
        return self._named[own].container if isinstance(own, str) and own in self._named else None

    @property
    def annotated_container(self) -> Container | None:
        return next(filter(None, map(self._annotated, self._named)), None)

    @cached_property
    def _for_data(self) -> Collection[Place]:
        """One method of a generic may do without some data. A port that needs it fails that case alone."""
        return self._data_by_name(self._reference.data).values() if self._reference.methods else ()

    def call(self, case: Case) -> PortCall:
        layout = self.layout(case)
        values: dict[Place, Any] = {own: case.arguments[name] for name, own in layout.items()}
        values |= self._extras(case, list(values)).items()
        for own, parameter in self._named.items():
            if parameter.required and own not in values and own not in self._for_data:
                raise CouldNotCheck(
                    f"{self._port} needs {own!r}. Give it with --port-option {own}=VALUE; if R needs it "
                    "too, with --option or --column."
                )
        return PortCall(
            {self._passed(own): value for own, value in values.items()},
            tuple(self._passed(layout[name]) for name in case.data),
            case.form,
            not R_ONLY_TAGS.isdisjoint(case.tags),
            {
                self._passed(own): self.container or self._annotated(own) or "arrays"
                for own in layout.values()
            },
        )

    def describe(self, case: Case, words: Mapping[str, str]) -> str:
        """Write the call, with `words` for the value of each of the reference's arguments."""
        layout = self.layout(case)
        shown = {own: words[name] for name, own in layout.items()}
        shown |= {own: repr(value) for own, value in self._extras(case, list(shown)).items()}
        order = [*self._positional, *range(len(self._positional) + len(shown)), *self._named, *shown]
        parts = [
            shown[own] if isinstance(self._passed(own), int) else f"{own}={shown[own]}"
            for own in sorted(shown, key=order.index)
        ]
        return f"{self._port.rpartition(':')[2]}({', '.join(parts)})"
