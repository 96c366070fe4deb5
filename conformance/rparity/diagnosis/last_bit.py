"""When a mismatch may be put down to the last bit of a sum."""

from collections.abc import Callable, Sequence
from functools import cached_property

from rparity.core.traits import traits
from rparity.diagnosis.hypothesis import Observation
from rparity.oracles.oracle import Oracle


def _kind(seen: Observation) -> object:
    sides = ((side.error is None, side.has_value) for side in (seen.expected, seen.got))
    return traits(seen.case), *sides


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
        return self._oracle.hangs_on_last_bit(seen.case) and _kind(seen) not in self._kinds_elsewhere
