import numpy as np
from support import vectors


def theil_u(actual: np.ndarray, forecast: np.ndarray) -> float:  # R1
    actual, forecast = vectors(actual, forecast)  # R2
    if len(actual) < 2:  # R2
        raise ValueError("Two values are needed.")  # R2
    base = actual[:-1]  # R3
    missed = (forecast[1:] - actual[1:]) / base  # R4
    moved = np.diff(actual) / base  # R5
    return float(np.sqrt(np.sum(missed**2) / np.sum(moved**2)))  # R6
