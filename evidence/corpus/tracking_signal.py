import numpy as np
from support import vectors


def tracking_signal(
    demand: np.ndarray, forecast: np.ndarray, window: int = 6, limit: float = 4
) -> float:  # R1
    demand, forecast = vectors(demand, forecast)  # R2
    e = (demand - forecast)[-int(window) :]  # R3
    signal = np.sum(e) / np.mean(np.abs(e))  # R4
    if np.isnan(signal):  # R5
        return 0.0  # R5
    return float(max(-limit, min(limit, signal)))  # R6
