import numpy as np
from support import vectors


def smoothed_errors(load: np.ndarray, forecast: np.ndarray, alpha: float = 0.3) -> np.ndarray:  # R1
    load, forecast = vectors(load, forecast)  # R2
    if len(load) < 1:  # R2
        raise ValueError("There are no values.")  # R2
    error = np.abs(load - forecast)  # R3
    level = error.copy()  # R4
    for t in range(1, len(error)):  # R5
        level[t] = alpha * error[t] + (1 - alpha) * level[t - 1]  # R6
    return np.asarray(level[-3:])  # R8
