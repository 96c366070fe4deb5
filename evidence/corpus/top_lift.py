import numpy as np
from support import vectors


def top_lift(bought: np.ndarray, propensity: np.ndarray, depth: float = 0.2) -> float:  # R1
    bought, propensity = vectors(bought, propensity)  # R2
    if len(bought) < 5:  # R3
        return np.nan  # R3
    best = np.argsort(-propensity, kind="stable")  # R4
    called = best[: max(int(np.floor(depth * len(best))), 1)]  # R5
    return float(np.mean(bought[called]) / np.mean(bought))  # R6
