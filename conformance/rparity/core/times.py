"""When the entries of a series fall, on R's side and on a port's."""

from typing import Any

import numpy as np

from rparity.core.labels import key_levels
from rparity_fixtures import RValue
from rparity_fixtures.classes import row_count, times

_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_PERIODS_A_YEAR = {"yearmon": 12.0, "yearqtr": 4.0}


def in_seconds(value: RValue) -> Any:
    if "Date" in value.classes:
        return value.values * _SECONDS["days"]
    return value.values * _SECONDS[value.texts("units")[0]] if "difftime" in value.classes else value.values


def times_of(series: RValue) -> RValue | None:
    """Return the time of each row of a `ts`, `zoo` or `xts` series."""
    if "tsp" in series.attributes:
        start, _, frequency = series.attributes["tsp"].values
        return RValue.of(start + np.arange(row_count(series)) / frequency)
    index = series.attributes.get("index")
    if index is None or not index.is_numeric or index.is_factor:
        return None
    return times(index.values) if "xts" in series.classes else index


def periods_a_year(series: RValue) -> float | None:
    """Return how many periods a series has in a year, if they are whole months."""
    if "tsp" in series.attributes:
        frequency = float(series.attributes["tsp"].values[2])
        return frequency if frequency in (1, 2, 4, 12) else None
    index = times_of(series)
    return _PERIODS_A_YEAR.get(index.classes[0]) if index and index.classes else None


def port_times(got: RValue, expected: RValue) -> RValue | None:
    """Return the times that a port's index gives, on the scale of R's series, or None if it gives none."""
    if (own := times_of(got)) is not None or not (levels := key_levels(got)):
        return own
    (name, index), wanted = levels[0], times_of(expected)
    if wanted is None or not index.is_numeric or index.is_factor:
        return None
    if index.type == "integer" and wanted.type != "integer":  # They count rows, unless they are named years.
        return index if name and periods_a_year(expected) == 1 else None
    if not index.is_time or wanted.is_time:
        return index
    if (frequency := periods_a_year(expected)) is None:
        return None  # A weekly or daily `ts` has no calendar.
    months = in_seconds(index).astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
    return RValue.of(1970 + months // (12 / frequency) / frequency)
