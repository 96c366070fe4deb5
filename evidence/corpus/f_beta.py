import numpy as np
from support import vectors


def f_beta(truth: np.ndarray, score: np.ndarray, cutoff: float = 0.5, beta: float = 1) -> float:  # R1
    truth, score = vectors(truth, score)  # R2
    if np.isnan(truth).any() or np.isnan(score).any():  # R2
        raise ValueError("A value is missing.")  # R2
    flagged = score >= cutoff  # R3
    tp = np.sum(flagged & (truth == 1))  # R4
    fp = np.sum(flagged & (truth != 1))  # R5
    fn = np.sum(~flagged & (truth == 1))  # R6
    if tp == 0:  # R7
        return 0.0  # R7
    precision = tp / (tp + fp)  # R8
    recall = tp / (tp + fn)  # R9
    return float((1 + beta**2) * precision * recall / (beta**2 * precision + recall))  # R10
