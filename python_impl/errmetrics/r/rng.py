"""R's default random number stream, without R."""

from typing import Any, Literal

import numpy as np

from errmetrics.inputs import Floats
from errmetrics.r.random_numbers import normal, uniform, weighted
from errmetrics.r.random_numbers.stream import BATCH, Integers, Stream
from errmetrics.r.vectors import INTEGER_MAX

_LARGEST_POPULATION = 4.5e15
_NUMBERS = (int, float, np.integer, np.floating)


class RNG:
    """The stream that follows `set.seed(seed, sample.kind = sample_kind)`: Mersenne Twister and inversion.

    "Rounding" is the sampler of R before 3.6.

    >>> RNG(123).sample_int(100, 6, replace=True)
    array([31, 79, 51, 14, 67, 42])
    >>> RNG(123, sample_kind="Rounding").sample_int(100, 6, replace=True)
    array([29, 79, 41, 89, 95,  5])
    >>> RNG(11).sample_int(4, 8, replace=True, prob=[0.1, 0.5, 0.15, 0.25])
    array([2, 2, 4, 2, 2, 1, 2, 2])
    """

    def __init__(self, seed: int, sample_kind: Literal["Rejection", "Rounding"] = "Rejection") -> None:
        if sample_kind not in ("Rejection", "Rounding"):
            raise ValueError(f"sample_kind must be 'Rejection' or 'Rounding'; got {sample_kind!r}")
        self._rounding = sample_kind == "Rounding"
        self._stream = Stream(_whole("seed", seed, -INTEGER_MAX, INTEGER_MAX))

    def runif(self, n: int) -> Floats:
        """Return R's `runif(n)`."""
        return self._stream.uniforms(_whole("n", n, 0, 2**52))

    def rnorm(self, n: int) -> Floats:
        """Return R's `rnorm(n)`. Each draw takes two uniforms, for precision in the tails."""
        result = np.empty(_whole("n", n, 0, 2**51))
        for start in range(0, len(result), BATCH):
            part = result[start : start + BATCH]
            part[:] = normal.quantiles(self._stream.fine_uniforms(len(part), 27))
        return result

    def sample_int(self, n: int, size: int, replace: bool = False, prob: object = None) -> Integers:
        """Return R's `sample.int(n, size, replace, prob)`: numbers from 1 to `n`.

        `prob` has a weight for each number. The weights need not sum to 1.
        """
        size = _whole("size", size, 0, INTEGER_MAX)
        if _whole("n", n, 1 if size else 0, _LARGEST_POPULATION) != n:
            raise ValueError(f"n must be a whole number; got {n}")
        n = int(n)
        if size > n and not replace:
            raise ValueError(f"cannot take {size} of {n} without replacement")
        chances = None if prob is None else weighted.read_chances(prob, n, 1 if replace else max(size, 1))
        if size == 0:
            return np.empty(0, np.int64)
        if chances is None:
            sample = uniform.with_replacement if replace else uniform.without_replacement
            drawn = sample(self._stream, n, size, self._rounding)
        elif replace:
            drawn = weighted.with_replacement(self._stream, chances, size, self._rounding)
        else:
            drawn = weighted.without_replacement(self._stream, chances, size)
        drawn += 1
        return drawn


def _whole(name: str, value: Any, lowest: float, highest: float) -> int:
    """Return a number with any fraction cut off, as R takes counts and seeds."""
    if not isinstance(value, _NUMBERS) or not lowest <= value <= highest:
        raise ValueError(f"{name} must be a number from {lowest:.0f} to {highest:.0f}; got {value!r}")
    return int(value)
