import numpy as np
from support import vectors


def weighted_mape(
    actual: np.ndarray,
    forecast: np.ndarray,
    weights: np.ndarray | None = None,
    percent: bool = True,  # R1
) -> float:
    if weights is None:  # R2
        weights = np.ones(len(actual))  # R2
    actual, forecast, weights = vectors(actual, forecast, weights)  # R3
    use = ~np.isnan(actual) & (actual != 0)  # R4
    ape = np.abs((actual - forecast) / actual)  # R5
    out = np.sum(weights[use] * ape[use]) / np.sum(weights[use])  # R6
    return float(out * 100 if percent else out)  # R7
