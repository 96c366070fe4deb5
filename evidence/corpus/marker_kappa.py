import numpy as np
from support import vectors


def marker_kappa(
    first: np.ndarray,
    second: np.ndarray,
    pass_mark: float = 40,  # R1
    band: float = 10,  # R1
    power: float = 2,  # R1
) -> float:
    first, second = vectors(first, second)  # R2
    both = ~np.isnan(first) & ~np.isnan(second)  # R3
    if not np.any(both):  # R4
        return np.nan  # R4
    if band < 0:  # R5
        raise ValueError("The grade boundaries must rise.")  # R5

    def grade(mark: np.ndarray) -> np.ndarray:
        return np.searchsorted(pass_mark + band * np.arange(4), mark[both], side="right")  # R5

    counts = np.zeros((5, 5))  # R6
    np.add.at(counts, (grade(first), grade(second)), 1)  # R6
    observed = counts / np.sum(counts)  # R6
    expected = np.outer(np.sum(observed, axis=1), np.sum(observed, axis=0))  # R7
    penalty = np.abs(np.subtract.outer(np.arange(5.0), np.arange(5.0))) ** power  # R8
    return float(1 - np.sum(penalty * observed) / np.sum(penalty * expected))  # R9
