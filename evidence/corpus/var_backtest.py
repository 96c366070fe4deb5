import numpy as np
from support import vectors


def var_backtest(pnl: np.ndarray, var: np.ndarray, level: float = 0.99) -> dict[str, float]:  # R1
    pnl, var = vectors(pnl, var)  # R2
    ok = ~np.isnan(pnl) & ~np.isnan(var)  # R3
    n = np.sum(ok)  # R4
    if n == 0:  # R5
        raise ValueError("There are no complete days.")  # R5
    breaches = np.sum(-pnl[ok] > var[ok])  # R6

    def loglik(p: float) -> float:
        p = min(max(p, 1e-10), 1 - 1e-10)  # R8
        return float(breaches * np.log(p) + (n - breaches) * np.log(1 - p))  # R9

    lr = 2 * (loglik(breaches / n) - loglik(1 - level))  # R11
    return {
        "breaches": float(breaches),  # R12
        "expected": n * (1 - level),  # R13
        "kupiec": lr,  # R14
    }
