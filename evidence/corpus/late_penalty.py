import numpy as np
from support import vectors


def late_penalty(
    promised: np.ndarray, arrived: np.ndarray, grace: float = 5, cap: float = 120
) -> float:  # R1
    promised, arrived = vectors(promised, arrived)  # R2
    delay = arrived - promised  # R3
    delay = delay[~np.isnan(delay)]  # R4
    fee = np.where(delay > 30, 25 + 2 * (delay - 30), np.where(delay > grace, 10, 0))  # R5
    total = np.sum(np.minimum(fee, cap))  # R6
    if np.sum(delay > grace) >= 3:  # R7
        total = total * 1.5  # R7
    return float(total)  # R8
