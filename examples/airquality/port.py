"""The finished port of legacy.R and monthly.R."""

import numpy as np
import pandas as pd


def range_error(obs, sim):
    obs, sim = np.asarray(obs, dtype=float).ravel(), np.asarray(sim, dtype=float).ravel()
    if len(obs) != len(sim):
        raise ValueError("obs and sim differ in length")
    known = ~np.isnan(obs) & ~np.isnan(sim)
    if not known.any():
        return np.nan
    return 100 * np.mean(np.abs(obs[known] - sim[known])) / np.ptp(obs[known])


if __name__ == "__main__":
    for month, days in pd.read_csv("ozone.csv").groupby("Month"):
        print(month, f"{range_error(days.Ozone, days.Fitted):.2f}")
