import numpy as np
from support import vectors


def call_quality(
    latency: np.ndarray,
    jitter: np.ndarray,
    lost: np.ndarray,
    codec_delay: float = 10,  # R1
    poor: float = 3.6,  # R1
) -> dict[str, float]:
    latency, jitter, lost = vectors(latency, jitter, lost)  # R2
    lost = np.where(np.isnan(lost), 0, lost)  # R3
    delay = latency + 2 * jitter + codec_delay  # R4
    r = 93.2 - np.where(delay < 160, delay / 40, (delay - 120) / 10) - 2.5 * lost  # R5
    r = np.minimum(np.maximum(r[~np.isnan(r)], 0), 100)  # R6
    mos = 1 + 0.035 * r + 7e-6 * r * (r - 60) * (100 - r)  # R7
    return {"mos": float(np.mean(mos)), "poor.share": float(np.mean(mos < poor))}  # R8
