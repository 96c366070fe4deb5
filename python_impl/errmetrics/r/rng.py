"""R's default random number stream, without R."""

import math
from statistics import NormalDist
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from errmetrics.inputs import Floats
from errmetrics.r.vectors import INTEGER_MAX

Integers: TypeAlias = NDArray[np.int64]

_LARGEST_POPULATION = 4.5e15
_HASHED_ABOVE = 10**7  # From here R samples without replacement by drawing again on a repeat.
_BATCH = 65_536
# R never returns 0: it becomes half of 1 / (2**32 - 1), as R's own constant gives that.
_INSTEAD_OF_ZERO = 0.5 * 2.328306437080797e-10


class _UntouchedPile(dict[int, int]):
    """Stands for `list(range(n))` where only a few places will be touched."""

    def __missing__(self, place: int) -> int:
        return place


class RNG:
    """The stream that follows `set.seed(seed, sample.kind = sample_kind)`: Mersenne Twister and inversion.

    "Rounding" is the sampler of R before 3.6.

    >>> RNG(123).sample_int(100, 6, replace=True)
    array([31, 79, 51, 14, 67, 42])
    >>> RNG(123, sample_kind="Rounding").sample_int(100, 6, replace=True)
    array([29, 79, 41, 89, 95,  5])
    """

    def __init__(self, seed: int, sample_kind: Literal["Rejection", "Rounding"] = "Rejection") -> None:
        if sample_kind not in ("Rejection", "Rounding"):
            raise ValueError(f"sample_kind must be 'Rejection' or 'Rounding'; got {sample_kind!r}")
        self._rounding = sample_kind == "Rounding"
        state, words = _whole("seed", seed, -INTEGER_MAX, INTEGER_MAX), []
        for _ in range(675):
            state = (69069 * state + 1) % 2**32
            words.append(state)
        twister = np.random.MT19937(0)
        twister.state = {
            "bit_generator": "MT19937",
            "state": {"key": np.array(words[-624:], dtype=np.uint32), "pos": 624},
        }
        self._twister = twister

    def _words(self, count: int) -> Integers:
        return self._twister.random_raw(count).view(np.int64)

    def runif(self, n: int) -> Floats:
        """Return R's `runif(n)`."""
        result = np.empty(_whole("n", n, 0, 2**52))
        for start in range(0, len(result), _BATCH):
            part = result[start : start + _BATCH]
            np.multiply(self._words(len(part)), 2.0**-32, part)
            np.maximum(part, _INSTEAD_OF_ZERO, out=part)
        return result

    def rnorm(self, n: int) -> Floats:
        """Return R's `rnorm(n)`. Each draw takes two uniforms, for precision in the tails."""
        coarse, fine = self.runif(2 * _whole("n", n, 0, 2**51)).reshape(-1, 2).T
        chances = (np.floor(coarse * 2**27) + fine) / 2**27
        return np.fromiter(map(NormalDist().inv_cdf, chances.tolist()), np.float64, len(chances))

    def sample_int(self, n: int, size: int, replace: bool = False) -> Integers:
        """Return R's `sample.int(n, size, replace)`: numbers from 1 to `n`."""
        size = _whole("size", size, 0, INTEGER_MAX)
        if _whole("n", n, 1 if size else 0, _LARGEST_POPULATION) != n:
            raise ValueError(f"n must be a whole number; got {n}")
        n = int(n)
        if size > n and not replace:
            raise ValueError(f"cannot take {size} of {n} without replacement")
        if replace:
            return self._indices(n, size) + 1
        hashed = n > _HASHED_ABOVE and size <= n / 2
        return np.array(self._redrawn(n, size) if hashed else self._dealt(n, size), dtype=np.int64) + 1

    def _indices(self, n: int, count: int) -> Integers:
        """Return the next `count` indices below `n`."""
        if self._rounding:
            if n <= INTEGER_MAX:
                return np.array(n * self.runif(count), dtype=np.int64)
            coarse, fine = self.runif(2 * count).reshape(-1, 2).T
            return np.array(n * ((np.floor(2**25 * coarse) + fine) / 2**25), dtype=np.int64)
        result, filled = np.empty(count, np.int64), 0
        while filled < count:  # Never more tries than are still needed, so none is drawn in vain.
            tries = self._tries(_bits(n), min(count - filled, _BATCH))
            accepted = tries.compress(tries < n)
            result[filled : filled + len(accepted)] = accepted
            filled += len(accepted)
        return result

    def _tries(self, bits: int, count: int) -> Integers:
        """Return numbers of `bits` bits, each made of the top halves of as many words as R takes."""
        halves = self._words(count * (bits // 16 + 1)).reshape(count, -1) >> 16
        tries = halves[:, 0]
        for column in halves.T[1:]:
            tries = tries << 16 | column
        return tries & (1 << bits) - 1

    def _falling_indices(self, n: int, size: int) -> list[int]:
        """Return an index below `n`, one below `n - 1`, and so on."""
        if self._rounding:
            return list(map(int, np.arange(n, n - size, -1) * self.runif(size)))
        indices, end = [], n - size
        while n > end:
            bits = _bits(n)
            # Only as many tries as are sure to be used before `n` needs fewer bits.
            for index in self._tries(bits, min(n - end, n - (1 << bits) // 2, _BATCH)).tolist():
                if index < n:
                    indices.append(index)
                    n -= 1
        return indices

    def _dealt(self, n: int, size: int) -> list[int]:
        """Draw from a pile whose last item fills each hole."""
        pile, drawn = list(range(n)) if n <= 4 * size else _UntouchedPile(), []
        for last, index in zip(range(n - 1, -1, -1), self._falling_indices(n, size), strict=False):
            drawn.append(pile[index])
            pile[index] = pile[last]
        return drawn

    def _redrawn(self, n: int, size: int) -> list[int]:
        drawn: dict[int, None] = {}
        while len(drawn) < size:
            drawn.update(dict.fromkeys(self._indices(n, size - len(drawn)).tolist()))
        return list(drawn)


def _bits(n: int) -> int:
    return math.ceil(math.log2(n))


def _whole(name: str, value: Any, lowest: float, highest: float) -> int:
    """Return a number with any fraction cut off, as R takes counts and seeds."""
    if not isinstance(value, int | float | np.integer | np.floating) or not lowest <= value <= highest:
        raise ValueError(f"{name} must be a number from {lowest:.0f} to {highest:.0f}; got {value!r}")
    return int(value)
