"""The pieces of base R that ports get wrong. Each takes one vector of numbers."""

from errmetrics.inputs import Floats
from errmetrics.r.convention import Convention
from errmetrics.r.formulas import summaries
from errmetrics.r.model import Model

_PLAIN = Convention(empty="allow")
_DROPPING = _PLAIN._replace(missing="drop")
_REFUSING = _PLAIN._replace(missing="refuse")

MODELS = {
    "sum": Model(summaries.total, _PLAIN, _DROPPING),
    "mean": Model(summaries.mean, _PLAIN, _DROPPING),
    "sd": Model(summaries.sd, _PLAIN, _DROPPING),
    "median": Model(summaries.median, _PLAIN, _DROPPING),
    "min": Model(summaries.minimum, _PLAIN, _DROPPING),
    "max": Model(summaries.maximum, _PLAIN, _DROPPING),
    "quantile": Model(summaries.quantile, _REFUSING, _DROPPING),
    "IQR": Model(summaries.interquartile_range, _REFUSING, _DROPPING),
    "round": Model(summaries.rounded, _PLAIN._replace(ties="nearest-double")),
}


def sum(x: object, *, na_rm: bool = False) -> float:
    """The sum, accumulated in order in long double."""
    return MODELS["sum"].number(x, na_rm=na_rm)


def mean(x: object, *, na_rm: bool = False) -> float:
    """The mean, refined in a second pass. R's `trim` is not offered."""
    return MODELS["mean"].number(x, na_rm=na_rm)


def sd(x: object, na_rm: bool = False) -> float:
    """The standard deviation, with n − 1 as divisor."""
    return MODELS["sd"].number(x, na_rm=na_rm)


def median(x: object, na_rm: bool = False) -> float:
    """The median."""
    return MODELS["median"].number(x, na_rm=na_rm)


def min(x: object, *, na_rm: bool = False) -> float:
    """The smallest value; inf, with a warning, if there is none."""
    return MODELS["min"].number(x, na_rm=na_rm)


def max(x: object, *, na_rm: bool = False) -> float:
    """The largest value; −inf, with a warning, if there is none."""
    return MODELS["max"].number(x, na_rm=na_rm)


def quantile(x: object, probs: object = summaries.QUARTILES, na_rm: bool = False, *, type: int = 7) -> Floats:
    """Sample quantiles of any of R's nine types. Missing values are an error unless `na_rm`."""
    return MODELS["quantile"].vector(x, na_rm=na_rm, probs=probs, type=type)


def IQR(x: object, na_rm: bool = False, type: int = 7) -> float:
    """The interquartile range. Missing values are an error unless `na_rm`."""
    return MODELS["IQR"].number(x, na_rm=na_rm, type=type)


def round(x: object, digits: float = 0) -> Floats | float:
    """Round as R 4 does, which on ties is neither Python's way nor NumPy's. A number gives a float."""
    values = MODELS["round"].vector(x, digits=digits)
    return values if hasattr(x, "__len__") else float(values[0])
