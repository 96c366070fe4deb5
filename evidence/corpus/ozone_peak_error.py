import numpy as np
from support import vectors


def ozone_peak_error(
    monitor: np.ndarray,
    model: np.ndarray,
    hours: int = 8,  # R1
    capture: float = 0.75,  # R1
) -> float:
    monitor, model = vectors(monitor, model)  # R2
    if len(monitor) < hours:  # R3
        return np.nan  # R3

    def highest(x: np.ndarray) -> float:
        means = []  # R5
        for i in range(hours, len(x) + 1):  # R5
            w = x[i - hours : i]  # R6
            means.append(np.nanmean(w) if np.mean(~np.isnan(w)) >= capture else np.nan)  # R7
        return float(np.nanmax(means))  # R9

    observed = highest(monitor)  # R11
    return float(np.divide(100 * (highest(model) - observed), observed))  # R12
