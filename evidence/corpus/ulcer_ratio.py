import numpy as np
from support import vectors


def ulcer_ratio(nav: np.ndarray, periods: int = 12, risk_free: float = 0) -> float:  # R1
    (nav,) = vectors(nav)  # R2
    nav = nav[nav > 0]  # R2
    n = len(nav)  # R3
    if n < 3:  # R4
        return np.nan  # R4
    drawdown = 100 * (nav / np.maximum.accumulate(nav) - 1)  # R5
    ulcer = np.sqrt(np.mean(drawdown**2))  # R6
    growth = 100 * np.log(nav[-1] / nav[0]) * periods / (n - 1)  # R7
    return float((growth - risk_free) / ulcer)  # R8
