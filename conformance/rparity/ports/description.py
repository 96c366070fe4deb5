"""What can be told of a Python function without calling it: its parameters and its constants."""

import inspect
import re
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

from rparity.core.to_python import Container
from rparity.ports.constants import Constants, constants_of
from rparity.ports.reach import plain_function, reachable


class Parameter(NamedTuple):
    name: str
    kind: str  # As inspect.Parameter names it.
    required: bool
    default: Any = None  # If it is a boolean, a number or text.
    container: Container | None = None  # What its annotation asks for.


class Description(NamedTuple):
    parameters: list[Parameter]
    constants: Constants


def _container(annotation: Any, function: Any) -> Container | None:
    """Annotations may be text, so they are read as text."""
    written = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    if annotation is inspect.Parameter.empty or re.search(r"ndarray|NDArray|ArrayLike|Categorical", written):
        return None
    if found := re.search(r"([\w.]*?)\.?\b(Series|DataFrame)\b", written):
        meant = getattr(function, "__globals__", {}).get(found[1].partition(".")[0] or found[2])
        origin = meant.__name__ if isinstance(meant, ModuleType) else getattr(meant, "__module__", found[1])
        return "polars" if str(origin).partition(".")[0] in ("polars", "pl") else "series"
    return "lists" if re.search(r"\b(list|List|Sequence)\b", written) else None


def _parameters(function: Callable[..., Any]) -> list[Parameter]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # Written in C, with no signature.
        return [Parameter("args", "VAR_POSITIONAL", False)]
    return [
        Parameter(
            p.name,
            p.kind.name,
            p.default is p.empty and "VAR" not in p.kind.name,
            p.default if type(p.default) in (bool, int, float, str) else None,
            _container(p.annotation, plain_function(function)),
        )
        for p in parameters
    ]


def describe(function: Callable[..., Any]) -> Description:
    return Description(_parameters(function), constants_of(reachable(function)))
