"""Read a column of text as dates or times, and never guess which of day and month comes first."""

import re
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute

from rparity.inputs.tables.numbers import as_doubles, first_cell
from rparity_fixtures import CouldNotCheck, RValue
from rparity_fixtures.classes import dates, times

_DAY = 86_400
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d"
    rf"|\d\d?\.?[- /]{_MONTH}[- /](?:\d\d){{1,2}}|{_MONTH} \d\d?,? \d{{4}}"
)
_TIME = r"(\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?) ?([ap]m)? ?(z|utc|gmt|[-+]\d\d(?::?\d\d)?)?"
DATE_PATTERN = rf"(?i)^({_DATE})(?:(?:t|,? +){_TIME})?$"
_ADVICE = "Write dates as 2024-01-31."


def _seconds(text: str, day_first: bool) -> float | None:
    """Return a moment in UTC, or None if the calendar has no such day."""
    [(date, hour, minutes, half, zone)] = re.findall(DATE_PATTERN, text.lower())
    first, second, third = re.findall(r"\d+|[a-z]+", date)
    if first.isdigit() and len(first) == 4:
        year, month, day = first, second, third
    elif second.isalpha() or (day_first and first.isdigit()):
        day, month, year = first, second, third
    else:
        month, day, year = first, second, third
    if month.isalpha():
        month = str(_MONTHS.index(month[:3]) + 1)
    if half:
        hour = str(int(hour) % 12 + (12 if half == "pm" else 0))
    offset = zone if zone.startswith(("+", "-")) else "Z"
    try:
        moment = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}{minutes}{offset}")
    except ValueError:
        return None
    return moment.timestamp()


def _any_spelling(name: str, cells: Any) -> Any:
    """Return the seconds of dates that only one order of day and month can explain."""
    distinct = compute.unique(cells).drop_null()
    places = compute.index_in(cells, distinct)
    texts = distinct.to_pylist()
    readings = [pa.array([_seconds(text, order) for text in texts], pa.float64()) for order in (True, False)]
    best, other = (reading.take(places) for reading in sorted(readings, key=lambda item: item.null_count))
    if found := first_cell(name, cells, compute.and_(best.is_null(), cells.is_valid())):
        raise CouldNotCheck(f"{found}, which is no date, or lacks its century. {_ADVICE}")
    if other.null_count == best.null_count and (
        found := first_cell(name, cells, compute.not_equal(best, other))
    ):
        raise CouldNotCheck(f"{found}, where the day or the month may come first. {_ADVICE}")
    return as_doubles(best)


def timestamp_seconds(column: Any) -> Any:
    """Return Arrow timestamps as R holds them. Whole seconds are split off, as nanoseconds pass 2^53."""
    per_second = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}[column.type.unit]
    ticks = column.cast(pa.int64()).fill_null(0).to_numpy()
    whole, part = np.divmod(ticks, per_second)
    return as_doubles(pa.array(whole + part / per_second, mask=np.asarray(column.is_null())))


def read_dates(name: str, cells: Any) -> RValue:
    """`cells` all fit DATE_PATTERN, or are null. A time without a zone is taken to be in UTC."""
    has_times = compute.any(compute.match_substring(cells, ":")).as_py()
    has_zones = compute.any(compute.ends_with(cells, "Z")).as_py()
    try:
        seconds = timestamp_seconds(cells.cast(pa.timestamp("us", "UTC" if has_zones else None)))
    except pa.ArrowInvalid:
        seconds = _any_spelling(name, cells)
    return times(seconds) if has_times else dates(np.where(np.isnan(seconds), seconds, seconds / _DAY))
