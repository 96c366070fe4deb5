import numpy as np
from support import vectors


def ensemble_crps(members: np.ndarray, observed: np.ndarray, fair: bool = False) -> float:  # R1
    [members], [observed] = vectors(members), vectors(observed)  # R1
    members = np.sort(members[~np.isnan(members)])  # R2
    m = len(members)  # R3
    if m < 2:  # R4
        return np.nan  # R4
    distance = np.mean(np.abs(members - np.median(observed)))  # R5
    pairs = m * (m - 1) if fair else m**2  # R6
    spread = np.sum((2 * np.arange(1, m + 1) - m - 1) * members) / pairs  # R7
    return float(distance - spread)  # R8
