import numpy as np
from support import vectors


def trimmed_error(
    actual: np.ndarray, predicted: np.ndarray, trim: float = 0.1, squared: bool = False
) -> float:  # R1
    actual, predicted = vectors(actual, predicted)  # R2
    e = np.abs(actual - predicted)  # R3
    e = np.sort(e[~np.isnan(e)])  # R3
    if squared:  # R4
        e = e**2  # R4
    cut = int(np.floor(len(e) * trim))  # R5
    kept = e[: len(e) - cut]  # R6
    return float(np.mean(kept))  # R7
