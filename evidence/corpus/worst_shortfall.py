import numpy as np
from support import vectors


def worst_shortfall(budget: np.ndarray, revenue: np.ndarray) -> float:  # R1
    budget, revenue = vectors(budget, revenue)  # R2
    gain = revenue - budget  # R3
    gain[np.isnan(gain)] = 0  # R4
    balance = np.cumsum(gain)  # R5
    peak = np.maximum(np.maximum.accumulate(balance), 0)  # R6
    return float(np.max(peak - balance))  # R7
