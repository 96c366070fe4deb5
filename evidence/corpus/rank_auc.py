import numpy as np
import pandas as pd
from support import vectors


def rank_auc(label: np.ndarray, score: np.ndarray) -> float:  # R1
    label, score = vectors(label, score)  # R2
    ok = ~np.isnan(label) & ~np.isnan(score)  # R3
    positive = label[ok] > 0  # R4
    r = pd.Series(score[ok]).rank(method="average").to_numpy()  # R5
    n1 = np.sum(positive)  # R6
    n0 = np.sum(~positive)  # R7
    return float((np.sum(r[positive]) - n1 * (n1 + 1) / 2) / (n1 * n0))  # R8
