import statistics

import numpy as np
from support import vectors


def process_capability(
    measured: np.ndarray,
    lsl: float = 0,  # R1
    usl: float = 10,  # R1
    sigma: str = "within",  # R1
) -> dict[str, float]:
    if sigma not in ("within", "overall"):  # R2
        raise ValueError("The kind of sigma is unknown.")  # R2
    (measured,) = vectors(measured)  # R3
    x = measured[~np.isnan(measured)]  # R3
    if len(x) < 5:  # R4
        raise ValueError("At least five parts are needed.")  # R4
    if sigma == "within":  # R5
        s = float(np.nanmean(np.abs(np.diff(measured))) / 1.128)  # R6
    else:
        s = statistics.stdev(x.tolist()) if np.all(np.isfinite(x)) else np.nan  # R7
    centre = statistics.mean(x.tolist())  # R8
    return {
        "cp": np.divide(usl - lsl, 6 * s),  # R9
        "cpk": np.divide(np.minimum(usl - centre, centre - lsl), 3 * s),  # R10
        "ppm": 1e6 * np.mean((x < lsl) | (x > usl)),  # R11
    }
