import numpy as np
from support import vectors


# R adds in extended precision, which decides the ratio when every policy has the same rate.
def running_total(x: np.ndarray) -> np.ndarray:
    return np.cumsum(x, dtype=np.longdouble).astype(float)  # R8 R9 R10


def total(x: np.ndarray) -> float:
    return float(running_total(x)[-1])  # R8 R9 R10


def premium_gini(
    loss: np.ndarray,
    premium: np.ndarray,
    exposure: np.ndarray | None = None,
    normalise: bool = True,  # R1
) -> float:
    years = np.ones(np.size(loss)) if exposure is None else exposure  # R2
    loss, premium, years = vectors(loss, premium, years)  # R3
    ok = np.isfinite(loss) & np.isfinite(premium) & np.isfinite(years) & (years > 0)  # R4
    if np.sum(ok) < 2:  # R5
        return np.nan  # R5

    def gini(key: np.ndarray) -> float:
        o = np.argsort(key[ok] / years[ok], kind="stable")  # R7
        x = np.append(0, running_total(years[ok][o])) / total(years[ok])  # R8
        y = np.append(0, running_total(loss[ok][o])) / total(loss[ok])  # R9
        return 1 - total(np.diff(x) * (y[:-1] + y[1:]))  # R10

    return float(np.divide(gini(premium), gini(loss))) if normalise else gini(premium)  # R12
