"""Read whatever a port returned as an outcome."""

import dataclasses
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from errmetrics.inputs import is_missing_marker
from rparity_fixtures import NA, Outcome


def _named(value: Any) -> Iterable[tuple[Any, Any]] | None:
    if isinstance(value, Mapping):
        return value.items()
    if hasattr(value, "_asdict"):
        return value._asdict().items()  # type: ignore[no-any-return]
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return ((field.name, getattr(value, field.name)) for field in dataclasses.fields(value))
    if hasattr(value, "iloc"):  # A frame goes by its columns, then each column by its index.
        if value.axes[-1].inferred_type == "string":
            return value.items()  # type: ignore[no-any-return]
        if value.ndim == 2:
            return (("", column) for _, column in value.items())
    return None


def _leaves(value: Any, path: str) -> Iterator[tuple[str, float | str]]:
    """Yield (name, value) in R's order, naming values as the bridge names R's."""
    if isinstance(value, str):
        yield path, str(value)
    elif isinstance(value, float | Real | Decimal | np.bool_):
        yield path, float(value)
    elif is_missing_marker(value):
        yield path, NA
    elif (named := _named(value)) is not None:
        for name, member in named:
            yield from _leaves(member, f"{path}${name}".strip("$"))
    elif isinstance(value, list | tuple | range):
        for member in value:
            yield from _leaves(member, path)
    elif hasattr(value, "__array__") and not isinstance(value, np.generic):
        for member in np.asanyarray(value).ravel(order="F").tolist():
            yield from _leaves(member, path)
    else:
        raise TypeError


def as_outcome(value: Any) -> Outcome:
    try:
        if value is None:
            raise TypeError
        leaves = list(_leaves(value, ""))
    except (TypeError, ValueError, OverflowError, RecursionError):
        return Outcome(error=f"returned {reprlib.repr(value)}", fault="not-a-number")
    names = tuple(name for name, _ in leaves)
    return Outcome(tuple(leaf for _, leaf in leaves), names=names if any(names) else None)
