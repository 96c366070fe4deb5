import numpy as np
import pandas as pd
from support import vectors


def site_rmse(obs: np.ndarray, sim: np.ndarray, site: np.ndarray) -> pd.Series:  # R1
    obs, sim = vectors(obs, sim)  # R2
    if len(site) != len(obs) or len(obs) == 0:  # R2
        raise ValueError("Each value needs a site.")  # R2
    squared = pd.Series((obs - sim) ** 2)  # R3
    means = squared.groupby(np.asarray(site), dropna=True).mean()  # R4
    return pd.Series(np.sqrt(means))  # R5
