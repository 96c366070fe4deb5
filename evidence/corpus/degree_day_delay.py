import numpy as np
from support import vectors


def degree_day_delay(
    station: np.ndarray,
    gridded: np.ndarray,
    base: float = 10,  # R1
    upper: float = 30,  # R1
    target: float = 100,  # R1
) -> dict[str, float]:
    station, gridded = vectors(station, gridded)  # R2

    def heat(temp: np.ndarray) -> np.ndarray:
        units = np.minimum(np.maximum(temp, base), upper) - base  # R4
        units = np.where(np.isnan(units), 0, units)  # R5
        return np.cumsum(units, dtype=np.longdouble).astype(float)  # R6

    def first(reached: np.ndarray) -> float:
        return float(np.argmax(reached)) if np.any(reached) else np.nan  # R10

    seen = heat(station)  # R8
    modelled = heat(gridded)  # R9
    return {
        "days": first(modelled >= target) - first(seen >= target),  # R10
        "drift": np.max(np.abs(modelled - seen), initial=0),  # R11
    }
