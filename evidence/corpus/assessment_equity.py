import numpy as np
from support import vectors


def quantile(x: np.ndarray, prob: float) -> float:
    """Interpolate with R's rounding, which decides whether a ratio on the fence is kept."""
    below, above = np.quantile(x, prob, method="lower"), np.quantile(x, prob, method="higher")  # R6
    share = (len(x) - 1) * prob % 1  # R6
    return float(below if below == above else (1 - share) * below + share * above)  # R6


def assessment_equity(assessed: np.ndarray, price: np.ndarray, fence: float = 1.5) -> dict[str, float]:  # R1
    assessed, price = vectors(assessed, price)  # R2
    sold = np.isfinite(assessed) & np.isfinite(price) & (assessed > 0) & (price > 0)  # R3
    if np.sum(sold) < 3:  # R4
        raise ValueError("There are too few sales.")  # R4
    ratio = assessed[sold] / price[sold]  # R5
    low, high = quantile(ratio, 0.25), quantile(ratio, 0.75)  # R6
    keep = (ratio >= low - fence * (high - low)) & (ratio <= high + fence * (high - low))  # R7
    ratio = ratio[keep]  # R8
    level = np.median(ratio)  # R9
    weights = price[sold][keep]  # R12
    return {
        "level": level,  # R10
        "cod": 100 * np.mean(np.abs(ratio - level)) / level,  # R11
        "prd": np.mean(ratio) / (np.sum(ratio * weights) / np.sum(weights)),  # R12
    }
