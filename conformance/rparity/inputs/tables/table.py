"""Read columns of numbers from a data file, whole or by group."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute

from rparity.core.notation import one_line
from rparity.inputs.tables.delimited import read_delimited
from rparity.inputs.tables.header import MOST_ROWS, is_header, locate, no_header
from rparity.inputs.tables.numbers import as_doubles, labels, parse_numbers
from rparity_fixtures import CouldNotCheck, RValue

LARGEST_FILE = 4 * 2**30
MOST_GROUPS = 1_000_000
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_FOOTER_ROWS = 3
_SUMMARY = re.compile(r"(?is)(grand |sub)?totals?\b.*|all|sum|mean|average|(source|note)s?:.*")


def _read_parquet(path: Path, wanted: Sequence[str]) -> list[Any]:
    from pyarrow import parquet

    with parquet.ParquetFile(path) as file:
        names = file.schema_arrow.names
        if not is_header(names, wanted):
            raise no_header([names], wanted)
        _require_rows(file.metadata.num_rows)
        chosen = [names[place] for place in locate(names, wanted)]
        table = file.read(list(dict.fromkeys(chosen)))
    return [table[name] for name in chosen]


def _require_rows(count: int) -> None:
    if not 0 < count <= MOST_ROWS:
        raise CouldNotCheck(f"it has {count:,} rows of data, and there must be from 1 to {MOST_ROWS:,}.")


def _refuse_summaries(table: Any, grouping: int | None) -> None:
    """Refuse totals or notes among the last rows, unless the label is that of a real group or series."""
    for place, column in enumerate(table.columns):
        for label in column[-_FOOTER_ROWS:].to_pylist():
            if _SUMMARY.fullmatch(label.strip()):
                rows = compute.equal(column, label).to_numpy().nonzero()[0]
                if len(rows) == 1 or not (place == grouping or rows[-1] - rows[-2] == 1):
                    raise CouldNotCheck(
                        f"data row {rows[-1] + 1} is labelled {label!r}, and so may be no observation. "
                        "Delete or rename it."
                    )


def _data_rows(table: Any, places: list[int], grouped: bool) -> list[Any]:
    """Return the columns at `places` without the empty rows."""
    filled = reduce(
        compute.or_, (compute.not_equal(compute.utf8_trim_whitespace(c), "") for c in table.columns)
    )
    if not compute.all(filled).as_py():
        table = table.filter(filled)
    _require_rows(table.num_rows)
    _refuse_summaries(table, places[-1] if grouped else None)
    return [table.column(place) for place in places]


def _read(path: Path, numeric: Sequence[str], by: str | None, sheet: str | None) -> tuple[list[Any], bool]:
    """Return the columns, and whether the file's separator is the semicolon."""
    wanted, suffix = [*numeric, *([by] if by else [])], path.suffix.lower()
    if path.stat().st_size > LARGEST_FILE:
        raise CouldNotCheck("it is past the limit of 4 GiB.")
    if suffix in _WORKBOOKS:
        from rparity.inputs.tables.excel import read_workbook

        return _data_rows(*read_workbook(path, wanted, len(numeric), sheet), bool(by)), False
    if sheet:
        raise CouldNotCheck("it is not a workbook, so it has no sheets.")
    if suffix in (".parquet", ".pq"):
        return _read_parquet(path, wanted), False
    table, places, separator = read_delimited(path, wanted)
    return _data_rows(table, places, bool(by)), separator == ";"


def _refuse_respellings(names: Sequence[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        plain = " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())
        if (other := seen.setdefault(plain, name)) != name:
            raise CouldNotCheck(
                f"the groups {other!a} and {name!a} may be one group spelt two ways. Spell them alike, or "
                "further apart."
            )


def _split(numbers: Mapping[str, Any], keys: Any) -> dict[str, dict[str, RValue]]:
    encoded = labels(keys).combine_chunks().dictionary_encode()
    if len(encoded.dictionary) > MOST_GROUPS:
        raise CouldNotCheck(f"it has {len(encoded.dictionary):,} groups, past the limit of {MOST_GROUPS:,}.")
    _refuse_respellings(names := encoded.dictionary.to_pylist())
    codes = encoded.indices.to_numpy()
    order, ends = codes.argsort(kind="stable"), np.bincount(codes).cumsum().tolist()
    ordered = {key: values[order] for key, values in numbers.items()}
    return {
        label: {key: RValue.of(values[start:end]) for key, values in ordered.items()}
        for label, start, end in zip(names, [0, *ends], ends, strict=False)
    }


def read_groups(
    path: Path,
    columns: Mapping[str, str],
    by: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> dict[str, dict[str, RValue]]:
    """Return each group's vectors, keyed as `columns` is. Without `by` there is one group, named ""."""
    try:
        read, semicolons = _read(path, list(columns.values()), by, sheet)
        raw = dict(zip(columns.values(), read, strict=False))
        if name := next((name for name, column in raw.items() if pa.types.is_temporal(column.type)), None):
            raise CouldNotCheck(f"column {name!r} holds dates or durations, not numbers.")
        is_number = {
            name: pa.types.is_floating(c.type) or pa.types.is_integer(c.type) for name, c in raw.items()
        }
        texts = {name: column.cast(pa.string()) for name, column in raw.items() if not is_number[name]}
        parsed = parse_numbers(texts, decimal, semicolons)
        numbers = {
            key: as_doubles(raw[name]) if is_number[name] else parsed[name] for key, name in columns.items()
        }
        return (
            _split(numbers, read[-1])
            if by
            else {"": {key: RValue.of(values) for key, values in numbers.items()}}
        )
    except CouldNotCheck as error:
        reason = str(error)
    except UnicodeError:
        reason = "it is not UTF-8 text. Save it as CSV UTF-8, .xlsx or .parquet."
    except (OSError, pa.ArrowException) as error:
        reason = f"{one_line(getattr(error, 'strerror', None) or str(error), 200)}."
    raise CouldNotCheck(f"Cannot read {path}: {reason}")
