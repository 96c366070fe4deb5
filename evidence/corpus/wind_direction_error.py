import numpy as np
from support import vectors


def wind_direction_error(
    measured: np.ndarray, modelled: np.ndarray, speed: np.ndarray, calm: float = 0.5
) -> float:  # R1
    measured, modelled, speed = vectors(measured, modelled, speed)  # R2
    turn = np.abs(modelled - measured) % 360  # R3
    turn = np.minimum(turn, 360 - turn)  # R4
    windy = speed >= calm  # R5
    return float(np.nanmedian(turn[windy]))  # R6
