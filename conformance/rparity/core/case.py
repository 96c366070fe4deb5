"""A case: one call of a reference."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from rparity_fixtures import Arguments, RValue, input_hash

# Inputs that a float64 array cannot express, or on which only long double keeps a sum finite.
R_ONLY_TAGS = frozenset({"r-types", "overflow"})

# "generated" cases are made to fit the function, and "derived" ones are variations of the user's "own".
# Fuzzing tries "fuzz" cases, and keeps what it has "found".
Source: TypeAlias = Literal["shipped", "own", "generated", "derived", "fuzz", "found"]

OWN_DATA, VARIATIONS, ORDINARY, EDGES, FORMS_GROUP = GROUPS = (
    "your data",
    "variations of your data",
    "ordinary inputs",
    "edges",
    "Python forms",
)


@dataclass(frozen=True, eq=False)
class Case:
    """`data` names the arguments that hold the actual and the predicted values, as far as there are any."""

    id: str
    arguments: Arguments
    data: tuple[str, ...]
    tags: tuple[str, ...] = ()
    form: str = ""  # A Python-only form in which the port gets the data.
    source: Source = "shipped"
    private: bool = False  # Whether it holds data that git does not take.

    @property
    def fixture_id(self) -> str:
        """A shipped case's id without the options that `make_cases` appends to it."""
        return self.id.partition("[")[0]

    @property
    def has_options(self) -> bool:
        return self.id != self.fixture_id

    @property
    def is_ordinary(self) -> bool:
        return "clean" in self.tags

    @property
    def is_made_up(self) -> bool:
        return self.source in ("generated", "derived", "fuzz")

    @property
    def group(self) -> str:
        if self.form:
            return FORMS_GROUP
        if self.source in ("own", "derived"):
            return OWN_DATA if self.source == "own" else VARIATIONS
        return ORDINARY if self.is_ordinary else EDGES

    @cached_property
    def hash(self) -> str:
        return input_hash(self.arguments)

    @cached_property
    def vectors(self) -> list[RValue]:
        return [self.arguments[name] for name in self.data]

    @cached_property
    def columns(self) -> list[RValue]:
        """Every vector in its arguments, at any depth, those with a role first."""
        others = [value for name, value in self.arguments.items() if name not in self.data]
        leaves = (leaf for value in (*self.vectors, *others) for leaf in value.leaves())
        return [leaf for leaf in leaves if not leaf.scalar and leaf.type != "null"]

    @cached_property
    def size(self) -> int:
        return sum(len(leaf) for value in self.arguments.values() for leaf in value.leaves())

    def with_vectors(self, vectors: Iterable[RValue], suffix: str = "") -> "Case":
        changed = dict(zip(self.data, vectors, strict=True))
        return replace(self, id=self.id + suffix, arguments={**self.arguments, **changed})
