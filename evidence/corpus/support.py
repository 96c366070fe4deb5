"""What the ports share. No fault is put here."""

from typing import Any

import numpy as np


def vectors(*given: Any) -> list[np.ndarray]:
    """Return the arguments as flat float arrays of one length, with NaN for a gap."""
    if any(np.asarray(values).dtype.kind == "U" for values in given):
        raise TypeError("Numbers are needed, not text.")
    arrays = [np.asarray(values, dtype=float).ravel() for values in given]
    if len({len(array) for array in arrays}) > 1:
        raise ValueError("The lengths differ.")
    return arrays


def condition(value: Any) -> float:
    """Return a number that is about to be tested. R's `if` stops on NA."""
    if np.isnan(value):
        raise ValueError("A value is missing.")
    return float(value)
