"""A case: one call of a reference, made of a fixture and options."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from rparity.catalogue.reference import Options, Reference
from rparity.notation import option_text
from rparity_fixtures import Arguments, Fixture, Vector, input_hash, suite

# Inputs that a float64 array cannot express, or on which only long double keeps a sum finite.
R_ONLY_TAGS = frozenset({"r-types", "overflow"})


@dataclass(frozen=True, eq=False)
class Case:
    """`data` names the arguments that hold the actual and the predicted values, as far as there are any."""

    id: str
    arguments: Arguments
    data: tuple[str, ...]
    tags: tuple[str, ...] = ()
    form: str = ""  # A Python-only form in which the port gets the data.

    @property
    def fixture_id(self) -> str:
        """A shipped case's id without the options that `make_cases` appends to it."""
        return self.id.partition("[")[0]

    @property
    def has_options(self) -> bool:
        return self.id != self.fixture_id

    @cached_property
    def hash(self) -> str:
        return input_hash(self.arguments)

    @cached_property
    def vectors(self) -> list[Vector]:
        return [self.arguments[name] for name in self.data]

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.arguments.values()))

    def with_vectors(self, vectors: Iterable[Vector], suffix: str = "") -> "Case":
        changed = dict(zip(self.data, vectors, strict=True))
        return replace(self, id=self.id + suffix, arguments={**self.arguments, **changed})


def make_cases(fixtures: Iterable[Fixture], parameters: Mapping[str, str], options: Options) -> list[Case]:
    """`parameters` gives the fixture input that each of the function's parameters takes."""
    given = {name: Vector.of_option(value) for name, value in options.items()}
    suffix = (
        f"[{','.join(f'{name}={option_text(value)}' for name, value in options.items())}]" if options else ""
    )
    data = tuple(name for role in ("actual", "predicted") for name in parameters if parameters[name] == role)
    return [
        Case(
            fixture.id + suffix,
            {name: fixture.inputs[role] for name, role in parameters.items() if role in fixture.inputs}
            | given,
            data,
            fixture.tags,
        )
        for fixture in fixtures
    ]


def fixtures_of(reference: Reference) -> list[Fixture]:
    return [
        fixture
        for fixture in suite(reference.suite)
        if not reference.python or R_ONLY_TAGS.isdisjoint(fixture.tags)
    ]


def recorded_cases(reference: Reference) -> list[Case]:
    """Return every case that the reference's recording must hold."""
    fixtures = fixtures_of(reference)
    return [
        case
        for options in ({}, *reference.variants)
        for case in make_cases(fixtures, reference.parameters, options)
    ]
