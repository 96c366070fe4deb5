import numpy as np
from support import vectors


def huber(actual: np.ndarray, predicted: np.ndarray, delta: float = 1.35, na_rm: bool = False) -> float:  # R1
    actual, predicted = vectors(actual, predicted)  # R2
    e = np.abs(actual - predicted)  # R3
    quadratic = 0.5 * e**2  # R4
    linear = delta * (e - 0.5 * delta)  # R5
    loss = np.where(e <= delta, quadratic, linear)  # R6
    return float(np.nanmean(loss) if na_rm else np.mean(loss))  # R7
