"""A case: one call of a reference, made of a fixture and options."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from rparity_fixtures import Arguments, RValue, input_hash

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
    def vectors(self) -> list[RValue]:
        return [self.arguments[name] for name in self.data]

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.arguments.values()))

    def with_vectors(self, vectors: Iterable[RValue], suffix: str = "") -> "Case":
        changed = dict(zip(self.data, vectors, strict=True))
        return replace(self, id=self.id + suffix, arguments={**self.arguments, **changed})
