import numpy as np
from support import vectors


def allowed(reference: np.ndarray) -> np.ndarray:  # R1
    return np.where(reference < 100, 15, 0.15 * reference)  # R2


def within_tolerance(reference: np.ndarray, reading: np.ndarray) -> dict[str, float]:  # R5
    reference, reading = vectors(reference, reading)  # R6
    ok = np.isfinite(reference) & np.isfinite(reading)  # R7
    miss = np.abs(reading[ok] - reference[ok])  # R8
    share = np.mean(miss <= allowed(reference[ok]))  # R9
    return {
        "share": share,  # R10
        "passed": bool(share >= 0.95),  # R11
    }
