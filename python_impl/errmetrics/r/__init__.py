"""R's own answers, quirks included, under R's names (dots become underscores) and in R's argument order.

Where R stops, these raise ValueError; where R warns about the data, they give an `RWarning`.
Integers that fit 32 bits are R integers, booleans are logicals, None, `pd.NA` and masked entries are NA,
and nan is NaN. NA and NaN both come back as nan.

>>> from errmetrics import r
>>> r.metrics.mape([10, 20], [12, 15]), r.ie2misc.mape([12, 15], [10, 20])
(0.225, 22.5)
"""

from errmetrics.r import base, dtwbi, ie2misc, ie2misc_0_8_6, metrics
from errmetrics.r.model import RWarning
from errmetrics.r.rng import RNG

__all__ = ["RNG", "RWarning", "base", "dtwbi", "ie2misc", "ie2misc_0_8_6", "metrics"]
