import numpy as np
from support import vectors


def coverage(y: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> dict[str, float]:  # R1
    y, lower, upper = vectors(y, lower, upper)  # R2
    known = ~np.isnan(y) & ~np.isnan(lower) & ~np.isnan(upper)  # R3
    inside = (y >= lower) & (y <= upper)  # R4
    return {
        "n": np.sum(known),  # R5
        "covered": np.mean(inside[known]),  # R6
        "width": np.median((upper - lower)[known]),  # R7
    }
