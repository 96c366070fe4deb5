import numpy as np
from support import vectors


def interval_score(y: np.ndarray, lower: np.ndarray, upper: np.ndarray, level: float = 80) -> float:  # R1
    y, lower, upper = vectors(y, lower, upper)  # R2
    alpha = 1 - level / 100  # R3
    width = upper - lower  # R4
    under = np.maximum(lower - y, 0)  # R5
    over = np.maximum(y - upper, 0)  # R6
    return float(np.mean(width + 2 / alpha * (under + over)))  # R7
