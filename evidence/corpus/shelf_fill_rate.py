import numpy as np
from support import vectors


def shelf_fill_rate(
    demand: np.ndarray,
    delivered: np.ndarray,
    opening: float = 0,  # R1
    spoilage: float = 0.05,  # R1
) -> dict[str, float]:
    demand, delivered = vectors(demand, delivered)  # R2
    if np.any(np.isnan(demand)):  # R2
        raise ValueError("Some demand is missing.")  # R2
    delivered = np.where(np.isnan(delivered), 0, delivered)  # R3
    stock = opening  # R4
    sold = np.zeros(len(demand))  # R5
    for day in range(len(demand)):  # R6
        stock = stock + delivered[day]  # R7
        sold[day] = np.minimum(stock, demand[day])  # R8
        stock = np.floor((stock - sold[day]) * (1 - spoilage))  # R9
    return {
        "fill": np.sum(sold) / np.sum(demand),  # R11
        "stockouts": np.nan if np.any(np.isnan(sold)) else np.sum(sold < demand),  # R12
        "closing": stock,  # R13
    }
