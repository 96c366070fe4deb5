import numpy as np
import pandas as pd
from support import vectors


def worst_store(sales: np.ndarray, forecast: np.ndarray, store: np.ndarray, min_rows: int = 2) -> float:  # R1
    sales, forecast = vectors(sales, forecast)  # R2
    if len(store) != len(sales):  # R2
        raise ValueError("Each value needs a store.")  # R2
    worst = 0.0  # R3
    for rows in pd.Series(sales).groupby(np.asarray(store)).indices.values():  # R4
        if len(rows) < min_rows:  # R5
            continue  # R5
        wape = np.sum(np.abs(sales[rows] - forecast[rows])) / np.sum(np.abs(sales[rows]))  # R6
        if np.isfinite(wape) and wape > worst:  # R7
            worst = wape  # R7
    return float(worst)  # R9
