import numpy as np
from support import vectors


def clipped_log_loss(y: np.ndarray, p: np.ndarray, eps: float = 1e-7) -> float:  # R1
    y, p = vectors(y, p)  # R2
    if not np.all(np.isin(y, [0, 1])):  # R2
        raise ValueError("y must be 0 or 1.")  # R2
    p = np.minimum(np.maximum(p, eps), 1 - eps)  # R3
    return float(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))  # R4
