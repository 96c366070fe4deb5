import numpy as np
from support import vectors


def peak_flow_bias(obs: np.ndarray, sim: np.ndarray, top: float = 0.02) -> float:  # R1
    obs, sim = vectors(obs, sim)  # R2
    obs = np.sort(obs[~np.isnan(obs)])[::-1]  # R3
    sim = np.sort(sim[~np.isnan(sim)])[::-1]  # R4
    k = max(1, int(np.ceil(top * len(obs))))  # R5
    high_obs = np.sum(obs[:k])  # R6
    high_sim = np.sum(sim[:k])  # R7
    return float(100 * (high_sim - high_obs) / high_obs)  # R8
