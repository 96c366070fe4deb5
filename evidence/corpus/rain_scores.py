import numpy as np
from support import vectors


def rain_scores(gauge: np.ndarray, radar: np.ndarray, wet: float = 0.2) -> dict[str, float]:  # R1
    gauge, radar = vectors(gauge, radar)  # R2
    ok = ~np.isnan(gauge) & ~np.isnan(radar)  # R3
    seen = gauge[ok] > wet  # R4
    said = radar[ok] > wet  # R5
    hits = np.sum(seen & said)  # R6
    misses = np.sum(seen & ~said)  # R7
    alarms = np.sum(~seen & said)  # R8
    return {
        "pod": hits / (hits + misses),  # R9
        "far": alarms / (hits + alarms),  # R10
        "csi": hits / (hits + misses + alarms),  # R11
    }
