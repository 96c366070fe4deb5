import statistics

import numpy as np
from support import vectors


def outbreak_alarms(
    cases: np.ndarray,
    baseline: int = 7,  # R1
    guard: int = 2,  # R1
    threshold: float = 3,  # R1
    min_sd: float = 0.5,  # R1
) -> dict[str, float]:
    (cases,) = vectors(cases)  # R2
    start = baseline + guard + 1  # R2
    if len(cases) < start:  # R3
        raise ValueError("The series is shorter than the baseline.")  # R3

    def score(day: int) -> float:
        past = cases[day - guard - baseline : day - guard]  # R5
        known = past[~np.isnan(past)].tolist()  # R6
        if len(known) < 2 or not np.all(np.isfinite(known)):  # R6
            return np.nan  # R6
        spread = max(statistics.stdev(known), min_sd)  # R6
        return float((cases[day] - statistics.mean(known)) / spread)  # R6

    z = np.array([score(day) for day in range(start - 1, len(cases))])  # R4
    alarm = z > threshold  # R8
    return {
        "days": np.sum(alarm),  # R9
        "episodes": np.sum(np.diff(np.append(0, alarm)) == 1),  # R10
        "excess": np.sum(z[alarm] - threshold),  # R11
    }
