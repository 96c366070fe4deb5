import numpy as np
from support import vectors


def direction_hits(actual: np.ndarray, forecast: np.ndarray, count_flat: bool = True) -> float:  # R1
    actual, forecast = vectors(actual, forecast)  # R2
    a = np.sign(np.diff(actual))  # R3
    f = np.sign(np.diff(forecast))  # R4
    use = ~np.isnan(a) & ~np.isnan(f)  # R5
    if not count_flat:  # R6
        use = use & (a != 0)  # R6
    return float(100 * np.mean(a[use] == f[use]))  # R7
