"""A first port of legacy.R. It has faults, which docs/porting.md finds."""

import numpy as np


def range_error(obs, sim):
    obs, sim = np.asarray(obs, dtype=float).ravel(), np.asarray(sim, dtype=float).ravel()
    if len(obs) != len(sim):
        raise ValueError("obs and sim differ in length")
    return np.mean(np.abs(obs - sim)) / np.ptp(obs) if len(obs) else np.nan
