import numpy as np
import pandas as pd
from support import vectors


def rank_distance(truth: np.ndarray, score: np.ndarray, k: int = 5) -> float:  # R1
    truth, score = vectors(truth, score)  # R2
    if np.isnan(truth).any() or np.isnan(score).any():  # R2
        raise ValueError("A value is missing.")  # R2
    wanted = pd.Series(-truth).rank(method="min").to_numpy()  # R3
    given = pd.Series(-score).rank(method="first").to_numpy()  # R4
    top = wanted <= k  # R5
    return float(np.mean(np.abs(wanted[top] - given[top])))  # R6
