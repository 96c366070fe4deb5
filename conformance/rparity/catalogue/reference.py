"""The declaration of one reference function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

import numpy as np

from errmetrics.inputs import Floats
from errmetrics.r.model import Model, Unmodelled
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.rulings import Ruling
from rparity_reference.recording import SHIPPED

Options: TypeAlias = Mapping[str, Any]


class Placeholder(Enum):
    """The value of an option that depends on the data."""

    WEIGHTS = "weights"

    def __str__(self) -> str:
        return self.value


WEIGHTS = Placeholder.WEIGHTS  # Stands for `weights_for(length of the data)`.
NA_RM: tuple[Options, ...] = ({"na.rm": True},)
NA_RM_BOTH_WAYS: tuple[Options, ...] = ({"na.rm": True}, {"na.rm": False})
ACTUAL_FIRST = {"actual": "actual", "predicted": "predicted"}


def weights_for(length: int) -> Floats:
    """Return uneven positive weights whose mean is not 1."""
    return np.resize([2.0, 0.5, 3.0, 1.0, 0.25, 5.0, 1.5], length)


def each(name: str, *values: Any) -> tuple[Options, ...]:
    return tuple({name: value} for value in values)


def _no_formula(*_: Any, **__: Any) -> NoReturn:
    raise Unmodelled("any input")


NO_MODEL = Model(_no_formula)  # For a function that is known by its recording alone.


@dataclass(frozen=True, eq=False)
class Reference:
    """A function, the fixtures that it takes, and the model that predicts its every answer."""

    name: str  # "package::function", or "package@version::function" for a version kept beside the current.
    metric: str  # A key of METRICS.
    model: Model
    parameters: Mapping[str, str]  # Its own names in its own order, each with the fixture input it takes.
    options: tuple[str, ...] = ()  # All its other parameters in its own order, modelled or not.
    variants: tuple[Options, ...] = ()  # Options that are recorded beside the defaults.
    trials: tuple[Options, ...] = ()  # Options worth trying on a port. The model answers them exactly.
    # For an option that makes it another function: the model, by the option's name and value.
    other_models: Mapping[tuple[str, str], Model] = field(default_factory=dict)
    suite: str = "pairs"
    needs: str | None = None  # The package that it comes from, where that is not in its name.
    r_code: str = ""  # An R function to call in place of an export.
    mirror: Callable[..., Any] | None = None  # Its counterpart in errmetrics.r.
    exact_call: str = ""  # The errmetrics call that reproduces it, if it has no mirror.
    python: Callable[..., Any] | None = None  # Runs it, if it is a Python library's.
    help_page: str = ""  # Such as "?Metrics::mae".
    rulings: Mapping[str, Ruling] = field(default_factory=dict)  # By the id of a difference.

    @property
    def label(self) -> str:
        return self.name.partition("::")[0]

    @property
    def function(self) -> str:
        return self.name.partition("::")[2]

    @property
    def package(self) -> str:
        """The package to load; empty for base R."""
        return self.label.partition("@")[0] if self.needs is None else self.needs

    @property
    def pinned(self) -> str:
        return self.label.partition("@")[2]

    @property
    def has_model(self) -> bool:
        return self.model is not NO_MODEL

    @property
    def parameter_names(self) -> list[str]:
        """Every parameter that has a name, in the function's own order. "..1" is the first of `...`."""
        return [*self.parameters, *self.options]

    @property
    def predicted_first(self) -> bool:
        """Whether passing (actual, predicted) by position would change the answer."""
        return next(iter(self.parameters.values())) == "predicted" and not METRICS[self.metric].symmetric

    @property
    def signature(self) -> str:
        names = ["..." if name == "..1" else name for name in self.parameter_names]
        return f"{self.function}({', '.join(names)})"

    def ruling(self, difference_id: str) -> Ruling:
        """Return how one of its differences stands against its help page."""
        ruling = self.rulings[difference_id]
        return ruling._replace(page=ruling.page or self.help_page)

    def recording_path(self, folder: Path = SHIPPED) -> Path:
        return folder / self.label / f"{self.function}.json"
