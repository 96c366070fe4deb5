import numpy as np
import pandas as pd
from support import vectors


def worst_store(sales: np.ndarray, forecast: np.ndarray, store: np.ndarray, min_rows: int = 2) -> float:  # R1
    sales, forecast = vectors(sales, forecast)  # R2
    worst = 0.0  # R3
    for rows in pd.Series(sales).groupby(pd.Series(np.asarray(store)).values).indices.values():  # R2 R4
        if len(rows) < min_rows:  # R5
            continue  # R5
        wape = np.sum(np.abs(sales[rows] - forecast[rows])) / np.sum(np.abs(sales[rows]))  # R6
        if np.isfinite(wape) and wape > worst:  # R7
            worst = wape  # R7
    return float(worst)  # R9
