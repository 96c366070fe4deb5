import numpy as np
from support import vectors


def count_deviance(
    claims: np.ndarray,
    rate: np.ndarray,
    exposure: np.ndarray | None = None,
    reduce: str = "mean",  # R1 R2
) -> float:
    if exposure is None:  # R3
        exposure = np.ones(len(claims))  # R3
    claims, rate, exposure = vectors(claims, rate, exposure)  # R4
    mu = np.maximum(rate * exposure, 0.001)  # R5
    term = np.where(claims > 0, claims * np.log(claims / mu), 0)  # R6
    total = 2 * np.sum(term - claims + mu)  # R7
    return float(total if reduce == "total" else total / len(claims))  # R8
