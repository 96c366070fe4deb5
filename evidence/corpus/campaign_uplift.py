import numpy as np
import pandas as pd
from support import vectors


def campaign_uplift(
    spend: np.ndarray,
    mailed: np.ndarray,
    segment: np.ndarray,
    cost: float = 0.5,  # R1
    min_control: int = 2,  # R1
) -> dict[str, float]:
    spend, mailed = vectors(spend, mailed)  # R2
    segment = np.ravel(segment)  # R2
    if len(segment) != len(spend):  # R2
        raise ValueError("Each customer needs a segment.")  # R2
    spend = np.where(np.isnan(spend), 0, spend)  # R3
    gain = 0.0  # R4
    reached = 0  # R5
    for s in pd.unique(segment[~pd.isna(segment)]):  # R6
        test = spend[(segment == s) & (mailed == 1)]  # R7
        control = spend[(segment == s) & (mailed == 0)]  # R8
        if len(test) == 0 or len(control) < min_control:  # R9
            continue  # R9
        gain = gain + len(test) * float(np.mean(test) - np.mean(control))  # R10
        reached = reached + len(test)  # R11
    return {"per.customer": np.divide(gain, reached), "net": gain - cost * reached}  # R13
