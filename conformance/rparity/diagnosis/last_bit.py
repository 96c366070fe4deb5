"""When a mismatch may be put down to the last bit of a sum."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from rparity.core.comparison import aligned
from rparity.core.tolerance import apart
from rparity.core.traits import traits
from rparity.diagnosis.hypothesis import Observation
from rparity.oracles.oracle import Oracle
from rparity_fixtures import RValue

_MARGIN = 4  # Another order of adding may tip more ties than those that were tried.


def _kind(seen: Observation) -> object:
    sides = ((side.error is None, side.has_value) for side in (seen.expected, seen.got))
    return traits(seen.case), *sides


def _allowing(value: RValue, sizes: Any) -> RValue:
    """Give each number of R's answer the room that its own jump takes."""
    ends = np.cumsum([len(leaf) for leaf in value.leaves() if leaf.is_numeric])
    parts = iter(np.split(_MARGIN * sizes, ends))
    return value.map_leaves(
        lambda leaf: replace(leaf, allowance=leaf.allowance + next(parts)) if leaf.is_numeric else leaf
    )


def _is_within(expected: RValue, got: RValue) -> bool:
    """Where a number jumps at all, the port may have none. Labels have no size, so they are not judged."""
    if len(expected) != len(got):
        return False
    if expected.type == got.type == "list":
        return all(map(_is_within, expected.values, got.values))
    if not (expected.is_quantity and got.is_quantity):
        return True
    is_undefined = ~np.isfinite(expected.values) | ~np.isfinite(got.values)
    is_wrong = apart(expected.values, got.values, expected.allowance)
    return not (is_wrong & ~(is_undefined & (expected.allowance > 0))).any()


class LastBit:
    """It is for a function with no model. A model can say how the port sums."""

    def __init__(
        self, observations: Sequence[Observation], oracle: Oracle, is_explained: Callable[[Observation], bool]
    ) -> None:
        self._observations, self._oracle, self._is_explained = observations, oracle, is_explained

    @cached_property
    def _kinds_elsewhere(self) -> set[object]:
        steady = (seen for seen in self._observations if not self._oracle.hangs_on_last_bit(seen.case))
        return {_kind(seen) for seen in steady if not (seen.agrees or self._is_explained(seen))}

    def may_explain(self, seen: Observation) -> bool:
        """Not if a mismatch of the same kind comes where no last bit matters."""
        if "infinite" in traits(seen.case) or seen.got.error is not None:
            return False
        if not self._oracle.hangs_on_last_bit(seen.case) or _kind(seen) in self._kinds_elsewhere:
            return False
        return not seen.expected.has_value or self._is_within_jumps(seen)

    def _is_within_jumps(self, seen: Observation) -> bool:
        """Tell whether each of the port's numbers is as near to R's as rounding can take R itself."""
        sizes = self._oracle.jump_sizes(seen.case)
        if sizes is None:
            return False
        return np.isinf(sizes).all() or _is_within(
            *aligned(_allowing(seen.expected.value, sizes), seen.got.value)
        )
