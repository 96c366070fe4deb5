import numpy as np
from support import vectors


def imbalance_charge(
    metered: np.ndarray,
    nominated: np.ndarray,
    price: np.ndarray,
    deadband: float = 0.015,  # R1
    per_mwh: bool = False,  # R1
) -> float:
    metered, nominated, price = vectors(metered, nominated, price)  # R2
    gap = metered - nominated  # R3
    allowed = np.maximum(deadband * np.abs(nominated), 2)  # R4
    excess = np.maximum(np.abs(gap) - allowed, 0)  # R5
    rate = np.where(gap < 0, 1.25, 0.1) * price  # R7
    charge = np.nansum(excess * rate)  # R8
    if per_mwh:  # R9
        charge = charge / np.nansum(metered)  # R9
    return float(charge)  # R10
