import numpy as np
from support import vectors


def whole_unit_error(sold: np.ndarray, forecast: np.ndarray, pack: float = 1) -> float:  # R1
    sold, forecast = vectors(sold, forecast)  # R2
    ordered = np.round(forecast / pack) * pack  # R3
    ordered[ordered < 0] = 0  # R4
    return float(np.nanmean(np.abs(sold - ordered)))  # R5
