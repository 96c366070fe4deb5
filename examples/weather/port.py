"""The finished port of scores.R."""

import pandas as pd


def score_table(days: pd.DataFrame, within: float = 0.25) -> pd.DataFrame:
    days = days.dropna(subset=["ozone", "fitted", "weather"])
    error = days.fitted - days.ozone
    groups = days.assign(error=error, close=error.abs() <= within * days.ozone).groupby(
        "weather", observed=True
    )
    return groups.agg(
        first=("date", lambda dates: dates.min(skipna=False)),
        days=("error", "size"),
        bias=("error", "mean"),
        spread=("error", "std"),
        close=("close", "mean"),
    )
