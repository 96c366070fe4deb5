"""The one comparison, and its tolerance."""

import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from rparity.cases import Case
from rparity.notation import plain_name
from rparity_fixtures import Outcome

RELATIVE = 1e-12
ABSOLUTE = 16 * sys.float_info.epsilon  # Times the size of the terms that cancel.
_LARGEST_UNKNOWN_TERM = 100.0

POLICY = (
    f"Numbers agree within {RELATIVE:g} of the larger, plus {ABSOLUTE:.1e} of the terms that cancel in them. "
    "NA and NaN are one class, infinities must be equal, and any error agrees with any error."
)


def unknown_terms(*vectors: Any) -> float:
    """Guess what cancels in a function with no declaration: terms as large as its inputs, up to a cap."""
    sizes = np.abs(np.concatenate([np.zeros(0), *vectors]))
    sizes = sizes[np.isfinite(sizes)]
    return min(float(sizes.mean()), _LARGEST_UNKNOWN_TERM) if len(sizes) else 0.0


@lru_cache(maxsize=1024)
def _slack(cancelling: Callable[..., float], case: Case) -> float:
    numbers = [vector.values if vector.is_numeric else np.zeros(0) for vector in case.vectors]
    with np.errstate(all="ignore"):
        return ABSOLUTE * min(cancelling(*numbers), sys.float_info.max)


def by_name(outcome: Outcome) -> tuple[list[str], list[float | str]]:
    """Return names and values sorted by name, with R's dots as underscores and letter case ignored."""
    names = list(map(plain_name, outcome.names or ()))
    order = sorted(range(len(names)), key=names.__getitem__)
    return [names[place] for place in order], [outcome.values[place] for place in order]


def agree(
    first: Outcome, second: Outcome, cancelling: Callable[..., float], case: Case, relative: float = RELATIVE
) -> bool:
    """Tell whether two outcomes of `case` are the same. Values go by name if both have names."""
    if first.error is not None or second.error is not None:
        return first.error is not None and second.error is not None and not (first.fault or second.fault)
    ones: Sequence[Any] = first.values
    others: Sequence[Any] = second.values
    if first.names and second.names:
        (names, ones), (other_names, others) = by_name(first), by_name(second)
        if names != other_names:
            return False
    if len(ones) != len(others):
        return False
    for one, other in zip(ones, others, strict=True):
        if one == other or (one != one and other != other):
            continue
        if isinstance(one, str) or isinstance(other, str):
            return False
        gap, allowed = abs(one - other), relative * max(abs(one), abs(other))
        if not gap <= sys.float_info.max:
            return False
        if gap > allowed and gap > allowed + _slack(cancelling, case) * (relative / RELATIVE):
            return False
    return True


def identical(first: Outcome, second: Outcome) -> bool:
    """Tell whether two outcomes that agree have the same numbers to the last bit."""
    return all(x == y or (x != x and y != y) for x, y in zip(first.values, second.values, strict=True))
