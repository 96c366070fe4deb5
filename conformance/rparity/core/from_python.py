"""Read whatever a Python function returned as an R value."""

import dataclasses
import datetime
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from types import SimpleNamespace
from typing import Any

import numpy as np

from errmetrics.inputs import is_missing_marker
from rparity.core.containers.vectors import joined
from rparity.core.labels import label_texts
from rparity_fixtures import NA, Outcome, RValue
from rparity_fixtures.classes import dates, factor, frame, named_list, text, times
from rparity_fixtures.value import NULL


def as_outcome(result: Any) -> Outcome:
    try:
        return Outcome(from_python(result))
    except (TypeError, ValueError, OverflowError, RecursionError):
        return Outcome(error=f"returned {reprlib.repr(result)}", fault="not-a-number")


def from_python(item: Any) -> RValue:
    """The index of a Series or a DataFrame becomes the attribute `keys`, unless it merely counts rows.

    A DataFrame whose columns are merely counted has the attribute `unnamed`.
    """
    if isinstance(item, bool | np.bool_):
        return RValue.of([float(item)], "logical")
    if isinstance(item, np.datetime64 | np.timedelta64):
        return _array(np.array([item]))
    if isinstance(item, float | Real | Decimal):
        return RValue.of([float(item)])
    if isinstance(item, str):
        return text([str(item)])
    if item is None:
        return NULL
    if is_missing_marker(item) or type(item).__name__ == "NaTType":
        return RValue.of([NA])
    if isinstance(item, datetime.date | datetime.timedelta):
        return _moment(item)
    if (named := _named(item)) is not None:
        return _keyed(list(named))
    if isinstance(item, list | tuple | range):
        return _sequence(item)
    if hasattr(item, "to_pandas"):  # Polars and Arrow.
        item = item.to_pandas()
    if type(item).__module__.startswith("pandas"):
        return _pandas(item)
    if hasattr(item, "__array__") and not isinstance(item, np.generic):
        return _array(np.asanyarray(item))
    raise TypeError


def _moment(item: datetime.date | datetime.timedelta) -> RValue:
    if isinstance(item, datetime.timedelta):
        return _durations([item.total_seconds()])
    if not isinstance(item, datetime.datetime):
        return dates([(item - datetime.date(1970, 1, 1)).days])
    return times([(item if item.tzinfo else item.replace(tzinfo=datetime.UTC)).timestamp()])


def _durations(seconds: Any) -> RValue:
    return RValue.of(seconds).having({"class": text(["difftime"]), "units": text(["secs"])})


def _named(item: Any) -> Iterable[tuple[Any, Any]] | None:
    if isinstance(item, Mapping):
        return item.items()
    if isinstance(item, SimpleNamespace):
        return vars(item).items()
    if hasattr(item, "_asdict"):
        return dict(item._asdict()).items()
    if dataclasses.is_dataclass(item) and not isinstance(item, type):
        return ((field.name, getattr(item, field.name)) for field in dataclasses.fields(item))
    return None


def _label(key: Any) -> str:
    """Write a key as R would write it in a name; R joins several with dots."""
    if isinstance(key, tuple):
        return ".".join(map(_label, key))
    try:
        [label] = label_texts(from_python(key)) or ("NA",)
    except (TypeError, ValueError):
        return str(key)
    return label


def _keyed(members: Sequence[tuple[Any, Any]]) -> RValue:
    values = RValue.of([from_python(member) for _, member in members], "list")
    keys = [key for key, _ in members]
    are_times = all(isinstance(key, datetime.date | np.datetime64) for key in keys)
    index = named_list({"": _sequence(keys)}) if keys and are_times else None
    return values.having({"names": text(map(_label, keys)), "keys": index})


def _sequence(items: Sequence[Any]) -> RValue:
    if all(type(item) is float for item in items):
        return RValue.of(items)
    members = [from_python(item) for item in items]
    is_labelled = any(member.names or "keys" in member.attributes for member in members)
    vector = None if is_labelled else joined(members)
    return RValue.of(members, "list") if vector is None else vector


def _numbers(entries: Any) -> RValue:
    numbers = np.asarray(np.ma.filled(entries.astype(np.float64), NA))
    if entries.dtype.kind == "b":
        return RValue.of(numbers, "logical")
    is_integer = entries.dtype.kind in "iu" and not (np.abs(numbers) >= 2**31).any()
    return RValue.of(numbers, "integer" if is_integer else "double")


def _moments(entries: Any) -> RValue:
    kind = entries.dtype.kind
    micro = entries.astype(f"{kind}8[us]")
    seconds = np.where(np.isnat(micro), NA, micro.astype(np.int64) / 1e6)
    if kind == "m":
        return _durations(seconds)
    return dates(seconds / 86400) if np.datetime_data(entries.dtype)[0] in "YMWD" else times(seconds)


def _array(array: Any) -> RValue:
    entries = array.ravel(order="F")
    kind = array.dtype.kind
    if kind in "fiub":
        value = _numbers(entries)
    elif kind in "mM":
        value = _moments(entries)
    elif kind in "OUT":
        value = _sequence(entries.tolist())
    else:
        raise TypeError
    return value.having({"dim": RValue.of(array.shape, "integer")}) if array.ndim > 1 else value


def _pandas(item: Any) -> RValue:
    import pandas as pd

    if isinstance(item, pd.DataFrame):
        names = [_label(name) for name in item.columns]
        table = frame({str(place): _column(item.iloc[:, place]) for place in range(len(names))})
        unnamed = NULL if _merely_counts(item.columns) else None
        return table.having({"names": text(names), "keys": _keys(item.index), "unnamed": unnamed})
    if isinstance(item, pd.Series):
        return _column(item).having({"keys": _keys(item.index)})
    if isinstance(item, pd.Period):
        return _moment(item.to_timestamp())
    if isinstance(item, pd.Interval):
        return text([str(item).replace(", ", ",")])
    return _column(pd.Series(item))


def _merely_counts(index: Any) -> bool:
    import pandas as pd

    return isinstance(index, pd.RangeIndex) and index.name is None and (index.start, index.step) == (0, 1)


def _keys(index: Any) -> RValue | None:
    import pandas as pd

    if _merely_counts(index):
        return None
    levels = [_column(pd.Series(index.get_level_values(level))) for level in range(index.nlevels)]
    names = ["" if name is None else str(name) for name in index.names]
    return RValue.of(levels, "list").having({"names": text(names)})


def _column(column: Any) -> RValue:
    import pandas as pd

    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        levels = label_texts(_column(pd.Series(column.cat.categories)))
        return factor(np.where(codes < 0, NA, codes + 1.0), levels, column.cat.ordered)
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        column = column.dt.tz_convert("UTC").dt.tz_localize(None)
    if isinstance(column.dtype, np.dtype):
        return _array(column.to_numpy())
    if column.dtype.kind in "fiub":
        numbers = column.to_numpy(np.float64, na_value=NA)
        return RValue.of(numbers, "logical" if column.dtype.kind == "b" else "double")
    return _array(column.to_numpy(object))
