"""Split columns by the labels in another."""

import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute

from rparity.inputs.tables.limits import check_groups
from rparity.inputs.tables.numbers import MISSING_LABEL, MISSING_TEXT, tidied
from rparity_fixtures import CouldNotCheck, RValue
from rparity_fixtures.classes import take_rows

_SAME_FOR_ANY_ROWS = {"class", "levels", "tzone"}  # Unlike a series' span, or names.


def labels(column: Any) -> Any:
    """Return an Arrow array as text, with each spelling held once."""
    return column.cast(pa.string()).fill_null("NA").dictionary_encode()


def _names(spellings: Any) -> Any:
    """Return each spelling's group. Every way to write a missing label is the group NA."""
    names = tidied(spellings, MISSING_LABEL)
    merged = compute.unique(tidied(spellings.filter(names.is_null()), MISSING_TEXT)).to_pylist()
    if len(merged) > 1:
        word = next(filter(None, merged))
        raise CouldNotCheck(f"the group {word!r} may be a name or a missing label. Rename it, or write NA.")
    return names.fill_null("NA").dictionary_encode()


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
    unified = pa.chunked_array(batches).unify_dictionaries()[:rows]
    batches.clear()
    spellings = np.concatenate([chunk.indices for chunk in unified.chunks])
    names = _names(unified.chunk(0).dictionary[: spellings.max() + 1])
    check_groups(len(names.dictionary))
    _refuse_respellings(groups := names.dictionary.to_pylist())
    codes = names.indices.to_numpy().astype(np.min_scalar_type(len(groups)))[spellings]
    del unified, spellings
    pa.default_memory_pool().release_unused()
    ends = np.bincount(codes).cumsum().tolist()
    order = codes.argsort(kind="stable").astype(np.int32)
    return order, dict(zip(groups, map(slice, [0, *ends], ends), strict=True))


def split(columns: dict[int, RValue], batches: list[Any], rows: int) -> dict[str, dict[int, RValue]]:
    """`batches` come from `labels`. They and `columns` are emptied on the way, to free their memory."""
    order, spans = _arrange(batches, rows)
    groups: dict[str, dict[int, RValue]] = {name: {} for name in spans}
    for place in list(columns):
        column = columns.pop(place)
        if column.attributes.keys() - _SAME_FOR_ANY_ROWS:
            for name, span in spans.items():
                groups[name][place] = take_rows(column, order[span])
            continue
        values = column.values if column.is_numeric else np.array(column.values, object)
        column = column.holding(values[order])
        del values
        for name, span in spans.items():
            groups[name][place] = RValue(column.type, column.values[span], attributes=column.attributes)
    return groups
