import numpy as np
from support import vectors


def baseflow_index(flow: np.ndarray, alpha: float = 0.925, passes: int = 3) -> float:  # R1
    (flow,) = vectors(flow)  # R2
    flow = flow[np.isfinite(flow) & (flow >= 0)]  # R2
    if len(flow) < 5:  # R3
        return np.nan  # R3
    base = flow  # R4
    if passes < 0:  # R5
        raise ValueError("The number of passes is negative.")  # R5
    for _ in range(int(passes)):  # R5
        quick = np.zeros(len(base))  # R6
        for i in range(1, len(base)):  # R7
            quick[i] = np.maximum(0, alpha * quick[i - 1] + (1 + alpha) / 2 * (base[i] - base[i - 1]))  # R8
        base = np.flip(base - np.minimum(quick, base))  # R10
    return float(np.sum(base) / np.sum(flow))  # R12
