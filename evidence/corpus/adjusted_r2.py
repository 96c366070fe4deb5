import numpy as np
from support import vectors


def adjusted_r2(y: np.ndarray, fitted: np.ndarray, p: float = 1) -> float:  # R1
    y, fitted = vectors(y, fitted)  # R2
    n = len(y)  # R3
    if n <= p + 1:  # R4
        return np.nan  # R4
    rss = np.sum((y - fitted) ** 2)  # R5
    tss = np.sum((y - np.mean(y)) ** 2)  # R6
    return float(1 - (rss / (n - p - 1)) / (tss / (n - 1)))  # R7
