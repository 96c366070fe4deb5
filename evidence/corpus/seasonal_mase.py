import numpy as np
from support import vectors


def seasonal_mase(actual: np.ndarray, forecast: np.ndarray, train: np.ndarray, m: int = 12) -> float:  # R1
    actual, forecast = vectors(actual, forecast)  # R2
    [train] = vectors(train)  # R2
    if len(train) <= m:  # R3
        m = 1  # R3
    naive = np.nanmean(np.abs(train[int(m) :] - train[: -int(m)]))  # R4
    error = np.mean(np.abs(actual - forecast))  # R5
    return float(error / naive)  # R6
