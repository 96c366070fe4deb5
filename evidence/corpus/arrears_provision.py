import numpy as np
from support import vectors


def arrears_provision(
    overdue: np.ndarray,
    balance: np.ndarray,
    terms: float = 30,  # R1
    write_off: float = 365,  # R1
    recovery: float = 0.2,  # R1
) -> dict[str, float]:
    overdue, balance = vectors(overdue, balance)  # R2
    unpaid = balance > 0  # R3
    age = overdue[unpaid]  # R4
    age = np.where(np.isnan(age), write_off, age)  # R5
    if terms == 0:  # R6
        raise ValueError("The buckets need distinct limits.")  # R6
    bucket = np.searchsorted(np.sort(terms * np.arange(4)), age, side="left")  # R6
    rate = np.array([0.005, 0.02, 0.1, 0.25, 0.5])[bucket]  # R7
    rate[age >= write_off] = 1  # R8
    provision = np.sum(balance[unpaid] * rate) * (1 - recovery)  # R9
    ledger = float(np.nansum(balance, dtype=np.longdouble))  # R10
    return {"provision": provision, "cover": 100 * provision / ledger}  # R10
