import numpy as np
from support import vectors


def error_summary(obs: np.ndarray, pred: np.ndarray) -> dict[str, float]:  # R1
    obs, pred = vectors(obs, pred)  # R2
    e = pred - obs  # R3
    e = e[np.isfinite(e)]  # R4
    if len(e) == 0:  # R5
        raise ValueError("no complete pairs")  # R5
    return {
        "bias": np.median(e),  # R6
        "spread": 1.4826 * np.median(np.abs(e - np.median(e))),  # R7
        "p90": np.quantile(np.abs(e), 0.9),  # R8
        "worst": e[np.argmax(np.abs(e))],  # R9
    }
