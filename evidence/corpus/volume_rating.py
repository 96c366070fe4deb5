import numpy as np
from support import condition, vectors


def volume_rating(obs: np.ndarray, sim: np.ndarray) -> str:  # R1
    obs, sim = vectors(obs, sim)  # R2
    bias = 100 * np.nansum(obs - sim) / np.nansum(obs)  # R3
    size = condition(np.abs(bias))  # R4
    if size < 10:  # R5
        return "very good"  # R5
    if size < 15:  # R6
        return "good"  # R6
    if size < 25:  # R7
        return "satisfactory"  # R7
    return "unsatisfactory"  # R8
