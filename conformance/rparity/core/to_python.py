"""Give an R value to a Python function, in the containers that it is written for."""

import re
from typing import Any, Literal, TypeAlias

import numpy as np

from rparity.core.containers.frames import flat_columns
from rparity.core.times import periods_a_year, times_of
from rparity_fixtures import Arguments, RValue
from rparity_fixtures.classes import axis_labels, labels

Container: TypeAlias = Literal["arrays", "series", "lists", "numbers", "polars"]

# What holds a vector. Arrays are the first choice, and the others are tried in this order.
CONTAINER_WORDS: dict[Container, str] = {
    "arrays": "NumPy arrays",
    "series": "pandas Series and DataFrames",
    "numbers": "NumPy arrays, with a factor's labels as numbers",
    "lists": "lists",
    "polars": "Polars Series and frames",
}
CONTAINERS = tuple(CONTAINER_WORDS)

_CALENDAR_STEPS: dict[float, str] = {1: "YS", 4: "QS", 12: "MS"}


def fits_container(arguments: Arguments, container: Container) -> bool:
    """Only labels that read as numbers can be given as numbers."""
    levels = (level for value in arguments.values() if value.is_factor for level in value.texts("levels"))
    return container != "numbers" or all(re.fullmatch(r"-?\d+(\.\d+)?", level) for level in levels)


def to_python(value: RValue, container: Container = "arrays", typed: bool = False) -> Any:
    """Numbers become float64 with NaN for NA. If `typed`, R's integers and logicals keep their type."""
    if value.type in ("null", "other"):
        return None
    if value.is_frame:
        return _polars_frame(value) if container == "polars" else _frame(value)
    if value.type == "list":
        members = [to_python(member, container, typed) for member in value.values]
        return dict(zip(value.names, members, strict=True)) if value.names else members
    if value.scalar:
        return _entries(value)[0] if value.is_factor or value.is_time else value.plain()
    if len(value.dim) > 1:
        return _matrix(value, container, typed)
    if container == "series":
        return _series(value, typed)
    if container == "polars":
        return _polars(value, "", typed)
    if container == "numbers" and value.is_factor:
        return np.array([np.nan if label is None else float(label) for label in labels(value)])
    entries = _entries(value, typed)
    if container == "lists":
        return [*labels(value)] if value.is_factor else entries.tolist()
    return entries


def _entries(vector: RValue, typed: bool = False) -> Any:
    values = vector.values
    if vector.type == "double" and not vector.attributes:
        return values.copy()
    if vector.is_factor:
        import pandas as pd

        levels = pd.Index(vector.texts("levels"))
        return pd.Categorical.from_codes(
            np.nan_to_num(values).astype(int) - 1, levels, "ordered" in vector.classes
        )
    if vector.type == "character":
        return np.array(values, dtype=object if None in values else str)
    gaps = ~np.isfinite(values) if vector.is_time else np.isnan(values)
    if vector.is_time:
        unit, ticks = ("D", np.floor(values)) if "Date" in vector.classes else ("us", np.rint(values * 1e6))
        moments = np.where(gaps, 0, ticks).astype(np.int64).astype(f"datetime64[{unit}]")
        moments[gaps] = "NaT"
        return moments
    if typed and vector.type != "double":
        whole = np.where(gaps, 0, values).astype(bool if vector.type == "logical" else np.int64)
        return np.ma.array(whole, mask=gaps) if gaps.any() else whole
    return values.copy()


def _matrix(value: RValue, container: Container, typed: bool) -> Any:
    array = np.asanyarray(_entries(value, typed)).reshape(value.dim, order="F")
    if container == "series" and array.ndim == 2:
        import pandas as pd

        return pd.DataFrame(array, _index(value), list(axis_labels(value, 1)) or None)
    return array.tolist() if container == "lists" else array


def _index(value: RValue) -> Any:
    """Return the times of a series, or else the names of the entries or rows, or None."""
    import pandas as pd

    if (moments := times_of(value)) is None:
        if "zoo" in value.classes:  # Its index is text or a factor.
            return pd.Index(_entries(value.attributes["index"]))
        return list(value.names or value.texts("row.names") or axis_labels(value, 0)) or None
    frequency, years = periods_a_year(value), moments.values
    if frequency is None or frequency not in _CALENDAR_STEPS or not len(years) or not 1 <= years[0] < 9000:
        return pd.Index(_series(moments, typed=True).array)
    months = np.rint((years - 1970) * 12).astype(np.int64)
    starts = pd.DatetimeIndex(months.astype("datetime64[M]").astype("datetime64[s]"))
    step = 12 // frequency
    is_regular = months[0] % step == 0 and (np.diff(months) == step).all()
    return pd.DatetimeIndex(starts, freq=_CALENDAR_STEPS[frequency]) if is_regular else starts


def _series(vector: RValue, typed: bool) -> Any:
    import pandas as pd

    if vector.type == "list":
        return pd.Series([to_python(member) for member in vector.values], dtype=object)
    entries = _entries(vector, typed)
    series = pd.Series(entries.astype(float).filled(np.nan) if hasattr(entries, "filled") else entries)
    zone = next(iter(vector.texts("tzone")), "")
    if "POSIXct" in vector.classes and zone not in ("", "UTC", "GMT"):
        series = series.dt.tz_localize("UTC").dt.tz_convert(zone)
    return series if (index := _index(vector)) is None else series.set_axis(index)


def _frame(table: RValue) -> Any:
    """Whole numbers and logicals keep their type unless they have gaps, as when pandas reads a file."""
    import pandas as pd

    columns = flat_columns(table)
    frame = pd.DataFrame({place: _series(column, typed=True) for place, (_, column) in enumerate(columns)})
    frame.columns = pd.Index([name for name, _ in columns])
    return frame.set_axis(list(names)) if (names := table.texts("row.names")) else frame


def _polars(vector: RValue, name: str, typed: bool) -> Any:
    """NA becomes null."""
    import polars as pl

    if vector.type == "list":
        return pl.Series(name, [to_python(member, "lists") for member in vector.values], strict=False)
    if vector.is_factor:
        return pl.Series(name, labels(vector), pl.Enum(vector.texts("levels")))
    if vector.type == "character":
        return pl.Series(name, vector.values, pl.String)
    if vector.is_time:
        return pl.Series(name, _entries(vector))
    series = pl.Series(name, vector.values.copy(), nan_to_null=True)
    if typed and vector.type != "double":
        return series.cast(pl.Boolean if vector.type == "logical" else pl.Int64)
    return series


def _polars_frame(table: RValue) -> Any:
    import polars as pl

    return pl.DataFrame([_polars(column, name, typed=True) for name, column in flat_columns(table)])
