import numpy as np
from support import vectors


def decayed_rmse(obs: np.ndarray, pred: np.ndarray, halflife: float = 7) -> float:  # R1
    obs, pred = vectors(obs, pred)  # R2
    age = len(obs) - np.arange(1, len(obs) + 1)  # R3
    w = 0.5 ** (age / halflife)  # R4
    squared = (obs - pred) ** 2  # R5
    ok = ~np.isnan(squared)  # R6
    return float(np.sqrt(np.sum(w[ok] * squared[ok]) / np.sum(w[ok])))  # R7
