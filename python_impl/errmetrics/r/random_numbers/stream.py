"""R's Mersenne Twister, as 32-bit words that can be looked at before they are used up."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from errmetrics.inputs import Floats

Integers: TypeAlias = NDArray[np.int64]

BATCH = 32_768  # Draws made at a time, so that the work stays in the cache.
_FEWEST_WORDS = 4096  # Words made at a time, so that short calls share the cost of asking.
# R never returns 0: it becomes half of 1 / (2**32 - 1), as R's own constant gives that.
_INSTEAD_OF_ZERO = 0.5 * 2.328306437080797e-10


class Stream:
    def __init__(self, seed: int) -> None:
        state, words = seed, []
        for _ in range(675):
            state = (69069 * state + 1) % 2**32
            words.append(state)
        self._twister = np.random.MT19937(0)
        self._twister.state = {
            "bit_generator": "MT19937",
            "state": {"key": np.array(words[-624:], dtype=np.uint32), "pos": 624},
        }
        self._ahead: Integers = np.empty(0, np.int64)

    def peek(self, count: int) -> Integers:
        """Return the next words, and leave them in the stream."""
        if len(self._ahead) < count:
            fresh = self._twister.random_raw(max(count - len(self._ahead), _FEWEST_WORDS)).view(np.int64)
            self._ahead = np.concatenate([self._ahead, fresh]) if len(self._ahead) else fresh
        return self._ahead[:count]

    def skip(self, count: int) -> None:
        """Use up words that have been peeked at."""
        self._ahead = self._ahead[count:]

    def uniforms(self, count: int) -> Floats:
        result = np.empty(count)
        for start in range(0, count, 2 * BATCH):
            part = result[start : start + 2 * BATCH]
            as_uniforms(self.peek(len(part)), part)
            self.skip(len(part))
        return result

    def fine_uniforms(self, count: int, coarse_bits: int) -> Floats:
        """Return uniforms that are each made of two: one for the leading bits, and one for the rest."""
        words = self.peek(2 * count)
        self.skip(2 * count)
        uniforms = as_uniforms(words[1::2])
        uniforms += words[::2] >> 32 - coarse_bits
        uniforms *= 2.0**-coarse_bits
        return uniforms


def as_uniforms(words: Integers, out: Floats | None = None) -> Floats:
    uniforms: Floats = np.multiply(words, 2.0**-32, out)
    return np.maximum(uniforms, _INSTEAD_OF_ZERO, out=uniforms)


def bits_for(n: int) -> int:
    """Return how many bits R draws in each try for an index below `n`."""
    return math.ceil(math.log2(n))


def words_for(bits: int) -> int:
    return bits // 16 + 1


def as_tries(words: Integers, bits: int, step: int) -> Integers:
    """Return numbers of `bits` bits, made of the top halves of words. A number starts every `step` words."""
    halves = tries = words >> 16
    if (width := words_for(bits)) > 1:
        starts = len(words) - width + 1
        tries = halves[:starts:step]
        for later in range(1, width):
            tries = tries << 16 | halves[later : later + starts : step]
    return tries & (1 << bits) - 1
