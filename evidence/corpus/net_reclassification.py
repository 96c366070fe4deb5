import numpy as np
from support import vectors


def net_reclassification(
    event: np.ndarray,
    old: np.ndarray,
    new: np.ndarray,
    low: float = 0.075,  # R1
    high: float = 0.2,  # R1
) -> dict[str, float]:
    event, old, new = vectors(event, old, new)  # R2
    if low >= high:  # R2
        raise ValueError("The limits are out of order.")  # R2
    keep = ~np.isnan(event) & ~np.isnan(old) & ~np.isnan(new)  # R3

    def band(risk: np.ndarray) -> np.ndarray:
        return np.searchsorted([low, high], risk[keep], side="right")  # R4

    moved = np.sign(band(new) - band(old))  # R5
    case = event[keep] == 1  # R6
    cases = np.mean(moved[case])  # R7
    controls = -np.mean(moved[~case])  # R8
    return {
        "cases": cases,  # R9
        "controls": controls,  # R10
        "overall": cases + controls,  # R11
    }
