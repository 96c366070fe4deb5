import numpy as np
from support import vectors


def agreement_limits(
    device: np.ndarray,
    standard: np.ndarray,
    z: float = 1.96,
    relative: bool = False,  # R1
) -> dict[str, float]:
    device, standard = vectors(device, standard)  # R2
    d = device - standard  # R3
    if relative:  # R4
        d = 100 * d / ((device + standard) / 2)  # R4
    d = d[np.isfinite(d)]  # R5
    centre = np.mean(d)  # R6
    half = z * np.std(d, ddof=1)  # R7
    return {
        "lower": centre - half,  # R8
        "upper": centre + half,  # R9
    }
