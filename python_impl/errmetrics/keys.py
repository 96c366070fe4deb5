"""Number the groups that a data frame's key columns make."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from errmetrics.grouping import Codes, Grouping
from errmetrics.inputs import floats, is_int32
from errmetrics.parallel import map_slices, share_size

# A NumPy or pandas array. Arrays are many times quicker to slice and build than Series and frames.
Key: TypeAlias = Any

_SHORTEST_MEAN_RUN = 8  # Below this, treating runs of equal keys as one costs more than it saves.
_ROWS_TO_LOOK_FOR_RUNS = 16_384


def group(columns: "list[pd.Series[Any]]", rows: int) -> tuple[Grouping, list[Key]]:
    """Return the grouping, and each column's key for each group, in sorted order. Missing keys come last."""
    if not columns:
        return Grouping(1, rows, np.zeros(1, np.intp), np.zeros(1, np.intp)), []
    keys = [_as_key(column) for column in columns]
    starts = _run_starts(keys, rows)
    if starts is not None:
        keys = [key.take(starts) for key in keys]
    codes, first_labels, counts = _number(keys[0])
    labels = [first_labels]
    for key in keys[1:]:
        inner_codes, inner_labels, _ = _number(key)
        codes, combinations, counts = _number(codes * len(inner_labels) + inner_codes)
        outer, inner = np.divmod(combinations, len(inner_labels))
        labels = [*(label.take(outer) for label in labels), inner_labels.take(inner)]
    grouping = Grouping(len(labels[0]), rows, codes, starts)
    if counts is not None and starts is None:
        grouping.counts = counts  # It need not count them again.
    return grouping, labels


def _as_key(column: "pd.Series[Any]") -> Key:
    arrow_type: Any = getattr(column.dtype, "pyarrow_dtype", None)
    if hasattr(arrow_type, "index_type"):  # pandas cannot sort an Arrow dictionary.
        return column.astype(pd.ArrowDtype(arrow_type.value_type)).array
    key: Key = column.values if isinstance(column.dtype, np.dtype) else column.array
    if is_int32(key.dtype) and np.isnan(numbers := floats(key)).any():  # It may hold R's NA.
        return pd.Series(numbers).astype("Int32" if isinstance(key, np.ndarray) else key.dtype).array
    return key


def _run_starts(keys: list[Key], rows: int) -> Codes | None:
    """Return the rows at which a key changes, or None if there are too many to be of use."""

    def changes(part: slice) -> NDArray[np.bool_]:
        with_next = slice(part.start, part.stop + 1)
        return np.asarray(np.logical_or.reduce([_differs_from_next(key[with_next]) for key in keys]))

    if rows < _ROWS_TO_LOOK_FOR_RUNS:
        return None
    if changes(slice(0, _ROWS_TO_LOOK_FOR_RUNS)).mean() * _SHORTEST_MEAN_RUN > 1:
        return None
    later = map_slices(lambda part: changes(part).nonzero()[0] + part.start + 1, rows, share_size(rows))
    return np.concatenate([np.zeros(1, np.intp), *later])


def _differs_from_next(key: Key) -> Any:
    if isinstance(key, pd.Categorical):
        key = key.codes
    elif key.dtype == object:  # May hold pd.NA, which NumPy cannot compare.
        key = pd.factorize(key)[0]
    differs = key[1:] != key[:-1]
    return differs if isinstance(differs, np.ndarray) else differs.to_numpy(bool, na_value=True)


def _number(key: Key) -> tuple[Codes, Key, Codes | None]:
    """Return each row's group, the groups' keys in sorted order, and their sizes if it counted them."""
    if isinstance(key, np.ndarray) and key.dtype == np.intp and key.view(np.uintp).max() < len(key):
        counts = np.bincount(key)  # Small whole numbers index a table directly, with no hashing.
        labels = counts.nonzero()[0]
        codes = key if len(labels) == len(counts) else (np.cumsum(counts > 0, dtype=np.intp) - 1)[key]
        return codes, labels, counts[labels]
    return *_hashed_on_threads(key), None


def _hashed_on_threads(key: Key) -> tuple[Codes, Key]:
    """Each thread hashes its share of the rows, and then what they found distinct is numbered."""
    rows = len(key)
    step = share_size(rows)
    if step == rows:
        return _hashed(key)
    shares = map_slices(lambda part: pd.factorize(key[part], use_na_sentinel=False), rows, step)
    distinct = pd.concat([pd.Series(found, dtype=key.dtype) for _, found in shares])
    numbers, labels = _hashed(_as_key(distinct))
    tables = np.split(numbers, np.cumsum([len(found) for _, found in shares[:-1]]))
    codes = np.empty(rows, np.intp)

    def renumber(part: slice) -> None:
        share = part.start // step
        tables[share].take(shares[share][0], out=codes[part], mode="clip")  # "raise" would buffer `out`.

    map_slices(renumber, rows, step)
    return codes, labels


def _hashed(key: Key) -> tuple[Codes, Key]:
    codes, labels = pd.factorize(key, sort=True)
    missing = codes < 0
    if not missing.any():
        return codes, labels
    codes = np.where(missing, len(labels), codes)
    examples = np.empty(len(labels) + 1, np.intp)
    examples[codes] = np.arange(len(codes))
    return codes, key.take(examples)
