"""Draws that follow a seed: from R's stream, or from the Python one that a port used in its place."""

import random
from typing import Any

import numpy as np

from errmetrics.inputs import Floats
from errmetrics.r.model import Call
from errmetrics.r.rng import RNG


class _NumpyStream:
    def __init__(self, generator: Any) -> None:
        self._generator = generator
        self.runif, self.rnorm = generator.random, generator.standard_normal

    def sample_int(self, n: int, size: int, replace: bool = False) -> Any:
        if n > 10**8 and not replace:
            raise ValueError("NumPy would shuffle the whole population")
        return self._generator.choice(n, size, replace) + 1


class _PythonStream:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def runif(self, n: int) -> list[float]:
        return [self._random.random() for _ in range(n)]

    def rnorm(self, n: int) -> list[float]:
        return [self._random.gauss() for _ in range(n)]

    def sample_int(self, n: int, size: int, replace: bool = False) -> list[int]:
        return (self._random.choices if replace else self._random.sample)(range(1, n + 1), k=size)


def _stream(call: Call, seed: int) -> Any:
    match call.rules.sampler:
        case "numpy-legacy":
            return _NumpyStream(np.random.RandomState(seed))
        case "numpy-default":
            return _NumpyStream(np.random.default_rng(seed))
        case "python":
            return _PythonStream(seed)
        case sample_kind:
            return RNG(seed, sample_kind)


def uniform(call: Call, seed: int, n: int) -> Floats:
    return np.asarray(_stream(call, seed).runif(n))


def normal(call: Call, seed: int, n: int) -> Floats:
    return np.asarray(_stream(call, seed).rnorm(n))


def sample(call: Call, seed: int, n: int, size: int, replace: bool) -> Floats:
    return np.asarray(_stream(call, seed).sample_int(n, size, replace), dtype=np.float64)


def successive(call: Call, seed: int, n: int, size: int, replace: bool) -> Floats:
    """A sample, two normals, another sample and two uniforms, all from one stream."""
    stream = _stream(call, seed)
    first = [stream.sample_int(n, size, replace), stream.rnorm(2)]
    return np.concatenate([*first, stream.sample_int(n, size, replace), stream.runif(2)])
