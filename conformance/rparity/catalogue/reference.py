"""The declaration of one reference function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from errmetrics.r.model import Model
from rparity.catalogue.metrics import METRICS
from rparity_reference.recording import SHIPPED

Options: TypeAlias = Mapping[str, Any]

NA_RM: tuple[Options, ...] = ({"na.rm": True},)
ACTUAL_FIRST = {"actual": "actual", "predicted": "predicted"}


@dataclass(frozen=True, eq=False)
class Reference:
    """A function, the fixtures that it takes, and the model that predicts its every answer."""

    name: str  # "package::function", or "package@version::function" for a version kept beside the current.
    metric: str  # A key of METRICS.
    model: Model
    parameters: Mapping[str, str]  # Its own names in its own order, each with the fixture input it takes.
    variants: tuple[Options, ...] = ()  # Options that are recorded beside the defaults.
    suite: str = "pairs"
    needs: str | None = None  # The package that it comes from, where that is not in its name.
    r_code: str = ""  # An R function to call in place of an export.
    mirror: Callable[..., Any] | None = None  # Its counterpart in errmetrics.r.
    exact_call: str = ""  # The errmetrics call that reproduces it, if it has no mirror.
    python: Callable[..., Any] | None = None  # Runs it, if it is a Python library's.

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
    def option_names(self) -> list[str]:
        return list(dict.fromkeys(name for variant in self.variants for name in variant))

    @property
    def predicted_first(self) -> bool:
        """Whether passing (actual, predicted) by position would change the answer."""
        return next(iter(self.parameters.values())) == "predicted" and not METRICS[self.metric].symmetric

    @property
    def signature(self) -> str:
        names = ["..." if name == "..1" else name for name in self.parameters]
        return f"{self.function}({', '.join([*names, *self.option_names])})"

    def recording_path(self, folder: Path = SHIPPED) -> Path:
        return folder / self.label / f"{self.function}.json"
