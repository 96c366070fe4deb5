"""Normal quantiles by algorithm AS 241 of Wichura (1988), which R and Python's `statistics` both use."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from errmetrics.inputs import Floats

_WORTH_ARRAYS = 400  # Fewer quantiles than this are quicker one by one.
# The coefficients of each region's numerator and denominator, from the highest power down.
_CENTRE = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.3871328727963666080),
    (5226.4952788528545610, 28729.085735721942674, 39307.895800092710610, 21213.794301586595867,
     5394.1960214247511077, 687.18700749205790830, 42.313330701600911252, 1.0),
)  # fmt: skip
_TAIL = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177, 1.27045825245236838258,
     3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966, 0.14810397642748007459,
     0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187, 1.0),
)  # fmt: skip


def quantiles(chances: Floats) -> Floats:
    if len(chances) < _WORTH_ARRAYS:
        return _one_by_one(chances)
    offsets = chances - 0.5
    above, below = (_polynomial(terms, 0.180625 - offsets * offsets) for terms in _CENTRE)
    result = above * offsets / below

    tails = (np.abs(offsets) > 0.425).nonzero()[0]
    outer = chances[tails]
    beyond = np.minimum(outer, 1 - outer)
    # NumPy's logarithm differs from R's in the last bit on some processors.
    depths = np.sqrt(-np.fromiter(map(math.log, beyond.data), np.float64, len(tails)))
    above, below = (_polynomial(terms, depths - 1.6) for terms in _TAIL)
    result[tails] = np.copysign(above / below, offsets[tails])

    far = tails[depths > 5]  # About three draws in 10^11.
    result[far] = _one_by_one(chances[far])
    return result


def _one_by_one(chances: Floats) -> Floats:
    return np.fromiter(map(NormalDist().inv_cdf, chances.tolist()), np.float64, len(chances))


def _polynomial(coefficients: Sequence[float], x: Floats) -> Floats:
    values = x * coefficients[0] + coefficients[1]
    for coefficient in coefficients[2:]:
        values *= x
        values += coefficient
    return values
