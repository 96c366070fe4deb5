import numpy as np
from support import vectors


def geh_pass_rate(
    counted: np.ndarray,
    modelled: np.ndarray,
    hours: float = 1,  # R1
    limit: float = 5,  # R1
    by_flow: bool = False,  # R1
) -> float:
    counted, modelled = vectors(counted, modelled)  # R2
    obs = counted / hours  # R3
    mod = modelled / hours  # R4
    geh = np.sqrt(2 * (mod - obs) ** 2 / (mod + obs))  # R5
    geh[(obs == 0) & (mod == 0)] = 0  # R6
    known = ~np.isnan(geh)  # R8
    passes = geh[known] < limit  # R7
    if by_flow:  # R8
        return float(np.sum(passes * obs[known]) / np.sum(obs[known]))  # R8
    return float(np.mean(passes))  # R8
