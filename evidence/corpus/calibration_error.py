import numpy as np
from support import vectors


def calibration_error(outcome: np.ndarray, prob: np.ndarray, bins: int = 10) -> float:  # R1
    outcome, prob = vectors(outcome, prob)  # R2
    if np.isnan(outcome).any() or not np.all((prob >= 0) & (prob <= 1)):  # R2
        raise ValueError("Outcomes and probabilities are needed.")  # R2
    bin = np.minimum(np.floor(prob * bins), bins - 1)  # R3
    total = np.float64(0)  # R4
    for b in np.unique(bin):  # R5
        here = bin == b  # R6
        gap = np.abs(np.mean(outcome[here]) - np.mean(prob[here]))  # R7
        total = total + gap * np.sum(here)  # R8
    return float(total / len(prob))  # R10
