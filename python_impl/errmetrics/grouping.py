"""Reduce values by group."""

from collections.abc import Callable
from functools import cached_property, reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from errmetrics.inputs import Floats
from errmetrics.parallel import BLOCK, map_slices

Codes: TypeAlias = NDArray[np.intp]

_ROWS_PER_SHARE = 16 * BLOCK


class Grouping:
    """Which group each row is in, stored by runs where neighbouring rows share their group."""

    def __init__(self, size: int, rows: int, codes: Codes, starts: Codes | None = None) -> None:
        self.size, self.rows = size, rows
        self._codes, self._starts = codes, starts  # With `starts`, there is one code for each run.

    @cached_property
    def codes(self) -> Codes:
        """The group of each row."""
        if self._starts is None:
            return self._codes
        return np.repeat(self._codes, np.diff(self._starts, append=self.rows))

    @cached_property
    def counts(self) -> NDArray[Any]:
        lengths = None if self._starts is None else np.diff(self._starts, append=self.rows)
        return np.bincount(self._codes, lengths, self.size)

    def reduce(self, operation: np.ufunc, start: float, values_of: Callable[[slice], Floats]) -> Floats:
        """Fold `values_of(rows)` into one value for each group, a block at a time."""

        def fold(share: slice) -> Floats:
            result = np.full(self.size, start)
            for first in range(share.start, min(share.stop, self.rows), BLOCK):
                part = slice(first, min(first + BLOCK, share.stop))
                values = values_of(part)
                if self._starts is None:
                    operation.at(result, self._codes[part], values)
                else:
                    low, high = self._starts.searchsorted([first + 1, first + len(values)])
                    offsets = np.maximum(self._starts[low - 1 : high] - first, 0)
                    operation.at(result, self._codes[low - 1 : high], operation.reduceat(values, offsets))
            return result

        shares = map_slices(fold, self.rows, max(_ROWS_PER_SHARE, self.size))
        return reduce(operation, shares) if shares else np.full(self.size, start)

    def members(self) -> list[Codes]:
        """Return the rows of each group, in their order."""
        return np.split(self.codes.argsort(kind="stable"), self.counts.cumsum(dtype=np.intp)[:-1])
