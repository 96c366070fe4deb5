"""Split columns by the labels in another."""

import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from rparity.inputs.tables.limits import check_groups
from rparity.inputs.tables.numbers import tidied
from rparity_fixtures import CouldNotCheck, RValue


def labels(column: Any) -> Any:
    """Return an Arrow array as the names of groups."""
    return tidied(column.cast(pa.string())).fill_null("NA").dictionary_encode()


def _refuse_respellings(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        plain = " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())
        if (other := seen.setdefault(plain, name)) != name:
            raise CouldNotCheck(
                f"the groups {other!a} and {name!a} may be one group spelt two ways. Spell them alike, or "
                "further apart."
            )


def _arrange(batches: list[Any], rows: int) -> tuple[Any, dict[str, slice]]:
    """Return the order that brings each group's rows together, and where each group then lies."""
    merged = pa.chunked_array(batches)[:rows].combine_chunks()
    batches.clear()
    codes = merged.indices.to_numpy()
    counts = np.bincount(codes)
    check_groups(len(counts))
    _refuse_respellings(names := merged.dictionary[: len(counts)].to_pylist())
    ends = counts.cumsum().tolist()
    order = codes.astype(np.min_scalar_type(len(counts))).argsort(kind="stable").astype(np.int32)
    return order, dict(zip(names, map(slice, [0, *ends], ends), strict=True))


def split(columns: dict[int, RValue], batches: list[Any], rows: int) -> dict[str, dict[int, RValue]]:
    """`batches` come from `labels`. They and `columns` are emptied on the way, to free their memory."""
    order, spans = _arrange(batches, rows)
    groups: dict[str, dict[int, RValue]] = {name: {} for name in spans}
    for place in list(columns):
        column = columns.pop(place)
        values = column.values if column.is_numeric else np.array(column.values, object)
        column = column.holding(values[order])
        for name, span in spans.items():
            groups[name][place] = RValue(column.type, column.values[span], attributes=column.attributes)
    return groups
