import numpy as np


def vectors(first, second):
    first, second = np.asarray(first, float).ravel(), np.asarray(second, float).ravel()
    if len(first) != len(second):
        raise ValueError("lengths")
    return first, second


def errors(sim, obs, power=1):
    e = np.abs(np.subtract(*vectors(obs, sim))) ** power
    return {"label": "errors", "n": len(e), "size": {"total": e.sum(), "mean": e.mean()}}


def signs(x, k):
    x, k = vectors(x, k)
    return np.array([[(x > k).sum(), (x < k).sum(), (x == k).sum()], [x.sum(), k.sum(), len(x)]])
