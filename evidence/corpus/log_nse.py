import numpy as np
from support import vectors


def log_nse(obs: np.ndarray, sim: np.ndarray) -> float:  # R1
    obs, sim = vectors(obs, sim)  # R2
    ok = ~(np.isnan(obs) | np.isnan(sim))  # R3
    eps = np.mean(obs[ok]) / 100  # R4
    lo = np.log(obs[ok] + eps)  # R5
    ls = np.log(sim[ok] + eps)  # R6
    return float(1 - np.sum((ls - lo) ** 2) / np.sum((lo - np.mean(lo)) ** 2))  # R7
