"""R's own .rds and .RData, read without R."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute
from rdata import parser
from rdata.parser import CharFlags, RObject, RObjectType

from errmetrics.r.vectors import as_character, is_na
from rparity.core.notation import one_line
from rparity.inputs.tables.columns import Columns
from rparity.inputs.tables.files import OR_WINDOWS_1252, open_bytes
from rparity.inputs.tables.groups import labels
from rparity.inputs.tables.header import Request, has_columns, select
from rparity.inputs.tables.limits import check_rows
from rparity.inputs.tables.numbers import Numbers
from rparity_fixtures import NA, CouldNotCheck, RValue, classes
from rparity_fixtures.errors import suggestion
from rparity_fixtures.value import RType

_TYPES: dict[RObjectType, RType] = {
    RObjectType.REAL: "double",
    RObjectType.INT: "integer",
    RObjectType.LGL: "logical",
}


def _sequence(state: RObject) -> tuple[Any, Any]:
    """Expand R's short form of `a:b`. The library loses the end of one that falls."""
    count, start, step = map(int, state.value)
    check_rows(count)
    return replace(state.info, type=RObjectType.INT), start + step * np.arange(count)


def _deferred_text(state: RObject) -> tuple[Any, Any]:
    """Expand R's short form of `as.character(numbers)`. The library loses NA in it."""
    numbers, penalty = state.value
    doubles, info = _doubles(numbers.value), replace(numbers.info, type=RObjectType.CHAR, gp=0)
    # Integers are never written with an exponent.
    scipen = 100 if numbers.info.type == RObjectType.INT else int(penalty.value[0])
    texts = [
        None if missing else as_character(number, scipen).encode()
        for number, missing in zip(doubles.tolist(), is_na(doubles), strict=True)
    ]
    return replace(info, type=RObjectType.STR), [RObject(info, text, None) for text in texts]


_SHORT_FORMS: Any = {
    **parser.DEFAULT_ALTREP_MAP,
    b"compact_intseq": _sequence,
    b"deferred_string": _deferred_text,
    b"wrap_list": parser.DEFAULT_ALTREP_MAP[b"wrap_real"],
}


def _doubles(values: Any) -> Any:
    doubles = np.array(np.ma.getdata(values), np.float64)
    missing = np.ma.getmaskarray(values) | is_na(doubles)
    doubles[np.isnan(doubles)] = np.nan
    doubles[missing] = NA
    return doubles


def _string(item: RObject) -> str | None:
    if item.value is None:
        return None
    return str(item.value, "cp1252" if item.info.gp & CharFlags.LATIN1 else "utf-8", OR_WINDOWS_1252)


def _members(pairs: RObject | None) -> Iterator[tuple[str, RObject]]:
    """Yield a pairlist's named members: an object's attributes, or the objects of an .RData."""
    while pairs is not None and pairs.info.type == RObjectType.LIST:
        tag, (member, pairs) = pairs.tag, pairs.value
        if tag is not None:
            yield str(_string((tag.referenced_object or tag).value)), member


def _vector(item: RObject) -> RValue | None:
    """Return an atomic vector with those of its attributes that are atomic too."""
    if item.info.type == RObjectType.STR:
        value = classes.text(map(_string, item.value))
    elif item.info.type in _TYPES:
        value = RValue.of(_doubles(item.value), _TYPES[item.info.type])
    else:
        return None
    return value.having({name: _vector(member) for name, member in _members(item.attributes)})


def _texts(item: RObject, attribute: str) -> list[str]:
    found = dict(_members(item.attributes)).get(attribute)
    is_text = found is not None and found.info.type == RObjectType.STR
    return [_string(text) or "" for text in found.value] if found and is_text else []


def _objects(path: Path) -> dict[str, RObject]:
    with open_bytes(path) as file:
        data = file.read()
    if not data.startswith((b"RD", b"X\n", b"A\n", b"A\r\n", b"B\n")):
        raise CouldNotCheck(
            "it was not written by R's saveRDS or save, with gzip, bzip2, xz or no compression."
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            top = parser.parse_data(data, altrep_constructor_dict=_SHORT_FORMS).object
    except CouldNotCheck:
        raise
    except Exception as error:  # The parser has no error of its own, and damage can raise any.
        raise CouldNotCheck(
            f"it is damaged, or holds what only R can load ({one_line(repr(error))}). Save the data frame "
            "alone with saveRDS."
        ) from None
    return dict(_members(top)) if data.startswith(b"RD") else {path.stem: top}


def _frame(objects: dict[str, RObject], request: Request) -> RObject:
    frames = {name: item for name, item in objects.items() if "data.frame" in _texts(item, "class")}
    if not frames:
        raise CouldNotCheck("it holds no data frame.")
    if request.sheet:
        if request.sheet not in frames:
            raise CouldNotCheck(
                f"there is no data frame {request.sheet!r}.{suggestion(request.sheet, frames)} "
                f"It has: {', '.join(frames)}"
            )
        return frames[request.sheet]
    fitting = [name for name, item in frames.items() if has_columns(_texts(item, "names"), request)]
    if len(fitting) > 1:
        raise CouldNotCheck(
            f"the data frames {', '.join(fitting)} could all be meant. Choose one with --sheet."
        )
    return frames[next(iter(fitting or frames))]


def _column(name: str, item: RObject, rows: int) -> RValue:
    value = _vector(item)
    if value is None or len(value) != rows:
        raise CouldNotCheck(f"column {name!r} is not a plain vector. Convert or remove it.")
    if "integer64" in value.classes:
        raise CouldNotCheck(f"column {name!r} is of class integer64. Convert it with as.numeric.")
    return value


def _as_arrow(value: RValue) -> Any:
    """Return a column as Parquet would hold it, so that its groups get the same names."""
    if value.is_factor or not value.is_numeric:
        return pa.array(classes.labels(value), pa.string())
    numbers = pa.array(value.values, mask=is_na(value.values))
    if "Date" in value.classes:
        return numbers.cast(pa.int32()).cast(pa.date32())
    if "POSIXct" in value.classes:
        has_fractions = np.nan_to_num(value.values % 1).any()
        ticks = compute.round(compute.multiply(numbers, 10**6 if has_fractions else 1))
        return ticks.cast(pa.int64()).cast(pa.timestamp("us" if has_fractions else "s"))
    return numbers.cast({"logical": pa.bool_(), "integer": pa.int64()}.get(value.type, pa.float64()))


def _rows(frame: RObject) -> tuple[int, RObject | None]:
    """Return how many rows there are, and their names unless R wrote NA and -n, its short form of 1 to n."""
    names = dict(_members(frame.attributes)).get("row.names")
    if names is None:
        return 0, None
    if len(names.value) == 2 and np.ma.is_masked(names.value):
        return abs(int(names.value[1])), None
    return len(names.value), names


def read_r_file(path: Path, request: Request) -> Columns:
    frame = _frame(_objects(path), request)
    names = _texts(frame, "names")
    selection = select(names, request)
    rows, stored_names = _rows(frame)
    if not rows:
        raise CouldNotCheck("it has no rows.")
    check_rows(rows)
    values = {place: _column(names[place], frame.value[place], rows) for place in selection.needed}
    groups = [] if selection.by is None else [labels(_as_arrow(values[selection.by]))]
    written = Numbers(request.decimal)
    for place in sorted(selection.numeric):
        value, name = values[place], selection.titles[place]
        if value.is_time or "difftime" in value.classes:
            raise CouldNotCheck(f"column {name!r} holds dates or durations, not numbers.")
        if value.is_quantity and value.type != "logical":
            values[place] = RValue.of(value.values)
        else:
            written.add(name, _as_arrow(value).cast(pa.string()))
    values |= {selection.places[name]: RValue.of(column) for name, column in written.finish().items()}
    row_names = _vector(stored_names) if stored_names and request.whole else None
    return Columns(selection, {place: values[place] for place in selection.titles}, groups, rows, row_names)
