"""How far two numbers may be apart and still agree."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from rparity_fixtures import Outcome, RValue

RELATIVE = 1e-12
ROUNDING = 16 * sys.float_info.epsilon  # How far rounding may move a term, as a share of its size.
FLOAT32_RELATIVE = 2e-5

POLICY = (
    f"Numbers agree within {RELATIVE:g} of the larger. Where terms cancel, they may also differ by as much "
    "as rounding moves R's own answer. NA and NaN are one class, and infinities must be equal."
)


def apart(expected: Any, got: Any, allowance: Any, relative: float = RELATIVE) -> Any:
    """Mark the numbers that do not agree. A wider `relative` widens the allowance in proportion."""
    with np.errstate(all="ignore"):
        gap = np.abs(expected - got)
        allowed = relative * np.maximum(np.abs(expected), np.abs(got)) + allowance * (relative / RELATIVE)
    close = (gap <= allowed) & (gap <= sys.float_info.max)
    return ~(close | (expected == got) | ((expected != expected) & (got != got)))


def allowing(outcome: Outcome, cancelling: float) -> Outcome:
    """Return an outcome that allows for rounding in terms of this size."""
    if not cancelling > 0 or outcome.error is not None:
        return outcome
    allowance = ROUNDING * min(cancelling, sys.float_info.max)
    return outcome.holding(outcome.value.map_leaves(lambda leaf: replace(leaf, allowance=allowance)))


def without_allowance(outcome: Outcome) -> Outcome:
    return outcome.holding(outcome.value.map_leaves(lambda leaf: replace(leaf, allowance=0.0)))


def allowing_as(outcome: Outcome, model: Outcome) -> Outcome:
    """Return an outcome with the allowances of another answer to the same case."""
    allowances = [leaf.allowance for leaf in model.value.leaves()]
    if outcome.error is not None or not any(map(np.any, allowances)):
        return outcome
    if list(map(len, outcome.value.leaves())) != list(map(len, model.value.leaves())):
        return outcome
    remaining = iter(allowances)

    def allow(leaf: RValue) -> RValue:
        return replace(leaf, allowance=next(remaining))

    return outcome.holding(outcome.value.map_leaves(allow))
