import numpy as np
from support import vectors


def skill_score(
    obs: np.ndarray, model: np.ndarray, baseline: np.ndarray, loss: str = "squared", floor: float = -1
) -> float:  # R1 R2
    obs, model, baseline = vectors(obs, model, baseline)  # R3
    power = 2 if loss == "squared" else 1  # R4
    ours = np.nanmean(np.abs(obs - model) ** power)  # R5
    theirs = np.nanmean(np.abs(obs - baseline) ** power)  # R6
    return float(np.maximum(1 - ours / theirs, floor))  # R7
