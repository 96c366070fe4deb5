import numpy as np
from support import vectors


def scaled_rmse(obs: np.ndarray, sim: np.ndarray, by: str = "sd") -> float:  # R1 R2
    obs, sim = vectors(obs, sim)  # R3
    ok = ~np.isnan(obs) & ~np.isnan(sim)  # R4
    obs = obs[ok]  # R5
    sim = sim[ok]  # R6
    if len(obs) < 2:  # R7
        return np.nan  # R7
    rmse = np.sqrt(np.mean((sim - obs) ** 2))  # R8
    if by == "sd":  # R9 R10
        scale = np.std(obs, ddof=1)  # R10
    elif by == "range":  # R9 R11
        scale = np.max(obs) - np.min(obs)  # R11
    elif by == "mean":  # R9 R12
        scale = np.abs(np.mean(obs))  # R12
    else:
        scale = np.quantile(obs, 0.75) - np.quantile(obs, 0.25)  # R13
    return float(100 * rmse / scale)  # R14
