import numpy as np
from support import vectors


def durbin_watson(y: np.ndarray, fitted: np.ndarray, lag: int = 1) -> float:  # R1
    y, fitted = vectors(y, fitted)  # R2
    e = y - fitted  # R3
    e = e[~np.isnan(e)]  # R4
    steps = e[int(lag) :] - e[: -int(lag)]  # R5
    return float(np.sum(steps**2) / np.sum(e**2))  # R6
