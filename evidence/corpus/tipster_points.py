import numpy as np
from support import condition, vectors


def tipster_points(margin: np.ndarray, tipped: np.ndarray, close: float = 6, bonus: float = 2) -> float:  # R1
    margin, tipped = vectors(margin, tipped)  # R2
    points = 0.0  # R3
    streak = 0  # R4
    for i in range(len(margin)):  # R5
        if np.isnan(margin[i]):  # R6
            continue  # R6
        right = np.sign(tipped[i]) == np.sign(margin[i])  # R7
        streak = streak + 1 if right else 0  # R8
        if not right:  # R9
            continue  # R9
        miss = abs(tipped[i] - margin[i])  # R10
        if condition(miss) == 0:  # R11
            points += 5  # R11
        elif miss <= close:  # R11
            points += 3  # R11
        else:
            points += 1  # R11
        if streak % 3 == 0:  # R12
            points += bonus  # R12
    return points  # R14
