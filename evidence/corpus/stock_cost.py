import numpy as np
from support import vectors

SHORTAGE_RATE = 2.5  # R1 R11
HOLDING_RATE = 0.4  # R2 R11
FREE_UNITS = 3  # R3 R10


def excess(a: np.ndarray, b: np.ndarray) -> np.ndarray:  # R5
    return np.asarray(np.maximum(a - b, 0))  # R5


def stock_cost(demand: np.ndarray, order: np.ndarray, price: np.ndarray) -> float:  # R7
    demand, order, price = vectors(demand, order, price)  # R8
    short = excess(demand, order)  # R9
    spare = excess(order, demand + FREE_UNITS)  # R10
    cost = price * (SHORTAGE_RATE * short + HOLDING_RATE * spare)  # R11
    return float(np.nansum(cost))  # R12
