"""Number the groups of a data frame, and reduce values by group."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from errmetrics.inputs import Floats
from errmetrics.parallel import BLOCK, map_slices, thread_count

Codes: TypeAlias = NDArray[np.intp]

_SHORTEST_MEAN_RUN = 8  # Below this, treating runs of equal keys as one costs more than it saves.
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
        return np.asarray(operation.reduce(shares or [np.full(self.size, start)]))


def group(frame: pd.DataFrame, by: list[Hashable]) -> tuple[Grouping, pd.DataFrame]:
    """Return the grouping of `frame`, and each group's keys in sorted order. Missing keys form a group."""
    rows = len(frame)
    if not by:
        return Grouping(1, rows, np.zeros(1, np.intp), np.zeros(1, np.intp)), pd.DataFrame(index=[0])
    keys = frame[by]
    starts = _run_starts(keys)
    codes, labels = _number(keys if starts is None else keys.iloc[starts])
    return Grouping(len(labels), rows, codes, starts), labels


def _run_starts(keys: pd.DataFrame) -> Codes | None:
    def changes(part: pd.DataFrame) -> NDArray[np.bool_]:
        changed = np.zeros(len(part), bool)
        changed[0] = True
        for _, column in part.items():
            values: Any = column.cat.codes.values if column.dtype == "category" else column.values
            if values.dtype == object:  # May hold pd.NA, which NumPy cannot compare.
                values = pd.factorize(values)[0]
            differs = values[1:] != values[:-1]
            changed[1:] |= (
                differs if isinstance(differs, np.ndarray) else differs.to_numpy(bool, na_value=True)
            )
        return changed

    if changes(keys.iloc[:BLOCK]).mean() * _SHORTEST_MEAN_RUN > 1:
        return None
    return changes(keys).nonzero()[0]


def _number(keys: pd.DataFrame) -> tuple[Codes, pd.DataFrame]:
    """Return each row's group, and the groups' keys in sorted order."""
    if keys.shape[1] > 1:
        return _sorted_groups(keys)
    key, rows = keys.iloc[:, 0], len(keys)
    values: Any = key.values
    if key.dtype == np.intp and values.view(np.uintp).max() < rows:
        # Small whole numbers index a table directly, with no hashing.
        present = np.zeros(rows, bool)
        map_slices(lambda part: present.put(values[part], True), rows, _ROWS_PER_SHARE)
        labels = present.nonzero()[0]
        dense = len(labels) == labels[-1] + 1
        return values if dense else (present.cumsum(dtype=np.intp) - 1)[values], pd.DataFrame(
            {key.name: labels}
        )
    # Hashing is the cost, so threads share it; what each found distinct is then grouped.
    step = -(-rows // thread_count())
    shares = map_slices(lambda part: key.iloc[part].factorize(use_na_sentinel=False), rows, step)
    distinct = pd.concat([pd.Series(found, dtype=key.dtype, name=key.name) for _, found in shares])
    codes, labelled = _sorted_groups(pd.DataFrame({key.name: distinct.reset_index(drop=True)}))
    tables = np.split(codes, np.cumsum([len(found) for _, found in shares[:-1]], dtype=np.intp))
    return np.concatenate([table.take(own) for table, (own, _) in zip(tables, shares, strict=True)]), labelled


def _sorted_groups(keys: pd.DataFrame) -> tuple[Codes, pd.DataFrame]:
    keys = keys.reset_index(drop=True)  # An index level could share a key's name.
    grouped = keys.groupby(list(keys.columns), sort=True, dropna=False, observed=True)
    codes = np.asarray(grouped.ngroup(), np.intp)
    examples = np.empty(grouped.ngroups, np.intp)
    examples[codes] = np.arange(len(codes))
    return codes, keys.iloc[examples].reset_index(drop=True)
