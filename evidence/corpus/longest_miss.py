import numpy as np
from support import vectors


def longest_miss(target: np.ndarray, output: np.ndarray, band: float = 0.05) -> float:  # R1
    target, output = vectors(target, output)  # R2
    run = 0  # R3
    longest = 0  # R4
    for i in range(len(target)):  # R5
        gap = abs(output[i] - target[i])  # R6
        if np.isnan(gap):  # R7
            continue  # R7
        run = run + 1 if gap > band * abs(target[i]) else 0  # R8
        longest = max(longest, run)  # R9
    return longest  # R11
