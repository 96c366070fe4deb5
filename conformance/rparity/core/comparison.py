"""The one comparison, and its tolerance."""

import sys
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter
from typing import Any

import numpy as np

from rparity.core.case import Case
from rparity.core.notation import plain_name
from rparity_fixtures import Outcome

RELATIVE = 1e-12
ABSOLUTE = 16 * sys.float_info.epsilon  # Times the size of the terms that cancel.

POLICY = (
    f"Numbers agree within {RELATIVE:g} of the larger, plus {ABSOLUTE:.1e} of the terms that cancel in them. "
    "NA and NaN are one class, infinities must be equal, and any error agrees with any error."
)


def unknown_terms(*vectors: Any) -> float:
    """Guess what cancels in a function with no declaration: percentages, or less if its inputs are small."""
    sizes = np.abs(np.concatenate([np.zeros(0), *vectors]))
    sizes = sizes[np.isfinite(sizes)]
    return 100 * min(float(sizes.mean()), 1) if len(sizes) else 0.0


@lru_cache(maxsize=1024)
def _slack(cancelling: Callable[..., float], case: Case) -> float:
    numbers = [vector.values if vector.is_numeric else np.zeros(0) for vector in case.vectors]
    with np.errstate(all="ignore"):
        return ABSOLUTE * min(cancelling(*numbers), sys.float_info.max)


def by_name(outcome: Outcome, other: Outcome) -> Outcome:
    """Sort an outcome by name. A name such as "fit$mae" is cut to "fit" if `other` labels no deeper."""
    theirs = set(map(plain_name, other.names or ()))

    def shared(name: str) -> str:
        paths = accumulate(name.split("$"), lambda path, label: f"{path}${label}")
        return next((path for path in reversed(list(paths)) if path in theirs), name)

    spelt = {name: shared(plain_name(name)) for name in set(outcome.names or ())}
    named = sorted(
        zip(map(spelt.__getitem__, outcome.names or ()), outcome.values, strict=True), key=itemgetter(0)
    )
    return Outcome(tuple(value for _, value in named), names=tuple(name for name, _ in named))


def agree(
    first: Outcome, second: Outcome, cancelling: Callable[..., float], case: Case, relative: float = RELATIVE
) -> bool:
    """Tell whether two outcomes of `case` are the same. Values go by name if both have names."""
    if first.error is not None or second.error is not None:
        return first.error is not None and second.error is not None and not (first.fault or second.fault)
    if first.names and second.names and first.names != second.names:
        first, second = by_name(first, second), by_name(second, first)
        if first.names != second.names:
            return False
    ones, others = first.values, second.values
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
