import numpy as np
from support import vectors

EDGES = (0.2, 0.4, 0.6, 0.8)  # R1 R4


def band_shares(score: np.ndarray) -> np.ndarray:  # R3
    [score] = vectors(score)  # R3
    band = np.searchsorted(EDGES, score[~np.isnan(score)], side="right")  # R4
    counts = np.bincount(band, minlength=5) + 0.5  # R5
    return np.asarray(counts / np.sum(counts))  # R6


def stability_index(expected: np.ndarray, actual: np.ndarray) -> float:  # R9
    before = band_shares(expected)  # R10
    after = band_shares(actual)  # R11
    return float(np.sum((after - before) * np.log(after / before)))  # R12
