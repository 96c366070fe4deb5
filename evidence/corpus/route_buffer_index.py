import numpy as np
import pandas as pd
from support import vectors


def route_buffer_index(
    minutes: np.ndarray,
    route: np.ndarray,
    prob: float = 0.95,  # R1
    min_trips: int = 3,  # R1
) -> float:
    (minutes,) = vectors(minutes)  # R2
    if len(route) != len(minutes):  # R2
        raise ValueError("Each trip needs a route.")  # R2
    valid = np.isfinite(minutes) & (minutes > 0)  # R3
    trips = [x.to_numpy() for _, x in pd.Series(minutes[valid]).groupby(np.asarray(route)[valid])]  # R4
    trips = [x for x in trips if len(x) >= min_trips]  # R5
    if len(trips) == 0:  # R6
        return np.nan  # R6
    buffer = []  # R7
    for x in trips:  # R7
        usual = np.median(x)  # R8
        buffer.append((np.quantile(x, prob) - usual) / usual)  # R9
    return float(100 * np.average(buffer, weights=[len(x) for x in trips]))  # R11
