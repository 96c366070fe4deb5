import numpy as np
from support import vectors


def glycemia_risk(glucose: np.ndarray, unit: str = "mg/dL") -> dict[str, float]:  # R1 R2
    if unit not in ("mg/dL", "mmol/L"):  # R2
        raise ValueError("The unit is not known.")  # R2
    (glucose,) = vectors(glucose)  # R3
    g = glucose[~np.isnan(glucose)]  # R3
    if unit == "mmol/L":  # R4
        g = g * 18  # R4

    def pct(inside: np.ndarray) -> float:
        return float(100 * np.sum(inside) / len(g))  # R5

    hypo = pct(g < 54) + 0.8 * pct((g >= 54) & (g < 70))  # R6
    hyper = pct(g > 250) + 0.5 * pct((g > 180) & (g <= 250))  # R7
    return {
        "in.range": pct((g >= 70) & (g <= 180)),  # R8
        "risk": np.minimum(3 * hypo + 1.6 * hyper, 100),  # R9
    }
