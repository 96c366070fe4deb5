import numpy as np
from support import vectors


def kling_gupta(sim: np.ndarray, obs: np.ndarray, method: str = "2009") -> float:  # R1 R2
    sim, obs = vectors(sim, obs)  # R3
    keep = np.isfinite(sim) & np.isfinite(obs)  # R4
    sim = sim[keep]  # R5
    obs = obs[keep]  # R6
    if len(obs) < 3:  # R7
        return np.nan  # R7
    r = np.corrcoef(sim, obs)[0, 1]  # R8
    beta = np.mean(sim) / np.mean(obs)  # R9
    alpha = np.std(sim, ddof=1) / np.std(obs, ddof=1)  # R10
    if method == "2012":  # R11
        alpha = alpha / beta  # R11
    return float(1 - np.sqrt((r - 1) ** 2 + (alpha - 1) ** 2 + (beta - 1) ** 2))  # R12
