"""The pieces of base R 4.5 that ports get wrong. Each takes one vector of numbers."""

import math
from collections.abc import Callable

import numpy as np

from errmetrics import order
from errmetrics.formulas import Value
from errmetrics.inputs import Floats
from errmetrics.r import arithmetic
from errmetrics.r.convention import Convention
from errmetrics.r.formulas.rounding import rounded
from errmetrics.r.model import Call, Model
from errmetrics.r.vectors import NA, RVector, as_vector

MODELS: dict[str, Model] = {}
_PLAIN = Convention(empty="allow")
_DROPPING = _PLAIN._replace(missing="drop")
_REFUSING = _PLAIN._replace(missing="refuse")
_QUARTILES = (0, 0.25, 0.5, 0.75, 1)
_PROBABILITY_SLACK = 100 * float(np.finfo(float).eps)


def _total(call: Call, x: RVector) -> Value:
    return call.present(x).sum() if call.rules.plain_sums else arithmetic.total(call.present(x))


MODELS["sum"] = Model(_total, _PLAIN, _DROPPING)


def sum(x: object, *, na_rm: bool = False) -> float:
    """The sum, accumulated in order in long double."""
    return MODELS["sum"].number(x, na_rm=na_rm)


def _mean(call: Call, x: RVector, trim: float = 0) -> Value:
    values = call.present(x)
    if trim >= 0.5:
        return _median(call, x)
    if trim > 0 and not np.isnan(values).any():
        cut = math.floor(len(values) * trim)
        values = np.sort(values)[cut : len(values) - cut]
    return values.sum() / len(values) if call.rules.plain_sums else arithmetic.mean(values, x.is_whole)


MODELS["mean"] = Model(_mean, _PLAIN, _DROPPING)


def mean(x: object, trim: float = 0, na_rm: bool = False) -> float:
    """The mean, refined in a second pass, after the share `trim` is cut from each end."""
    return MODELS["mean"].number(x, na_rm=na_rm, trim=trim)


def _sd(call: Call, x: RVector) -> Value:
    return arithmetic.sd(call.present(x), 0 if call.rules.population_sd else 1)


MODELS["sd"] = Model(_sd, _PLAIN, _DROPPING)


def sd(x: object, na_rm: bool = False) -> float:
    """The standard deviation, with n − 1 as divisor."""
    return MODELS["sd"].number(x, na_rm=na_rm)


def _median(call: Call, x: RVector) -> Value:
    return order.median(call.present(x).copy())


MODELS["median"] = Model(_median, _PLAIN, _DROPPING)


def median(x: object, na_rm: bool = False) -> float:
    """The median."""
    return MODELS["median"].number(x, na_rm=na_rm)


def _extreme(operation: np.ufunc, of_nothing: float) -> Callable[[Call, RVector], Value]:
    def extreme(call: Call, x: RVector) -> Value:
        values = call.present(x)
        if not len(values):
            call.warn(f"there are no values, so the result is {of_nothing}")
        return operation.reduce(values, initial=of_nothing)

    return extreme


MODELS["min"] = Model(_extreme(np.minimum, np.inf), _PLAIN, _DROPPING)


def min(x: object, *, na_rm: bool = False) -> float:
    """The smallest value; inf, with a warning, if there is none."""
    return MODELS["min"].number(x, na_rm=na_rm)


MODELS["max"] = Model(_extreme(np.maximum, -np.inf), _PLAIN, _DROPPING)


def max(x: object, *, na_rm: bool = False) -> float:
    """The largest value; −inf, with a warning, if there is none."""
    return MODELS["max"].number(x, na_rm=na_rm)


def _quantile(call: Call, x: RVector, probs: object = _QUARTILES, type: float | None = None) -> Floats:
    kind = call.rules.quantile_type if type is None else type
    if kind not in range(1, 10):
        raise ValueError(f"type must be a whole number from 1 to 9; got {kind}")
    wanted = as_vector(probs, "probs").numbers()
    if (np.abs(wanted - wanted.clip(0, 1)) > _PROBABILITY_SLACK).any() or np.isinf(wanted).any():
        raise ValueError("probs must lie from 0 to 1")
    result, known = np.full(len(wanted), NA), ~np.isnan(wanted)
    result[known] = order.quantiles(call.present(x).copy(), wanted[known].clip(0, 1).tolist(), int(kind))
    return result


MODELS["quantile"] = Model(_quantile, _REFUSING, _DROPPING)


def quantile(x: object, probs: object = _QUARTILES, na_rm: bool = False, *, type: int = 7) -> Floats:
    """Sample quantiles of any of R's nine types. Missing values are an error unless `na_rm`.

    Types 1 to 3 are R 4.5's, which allow for rounding in n · p. Before 4.5, this gave 29:

    >>> quantile(range(1, 101), 0.29, type=2).tolist()
    [29.5]
    """
    return MODELS["quantile"].vector(x, na_rm=na_rm, probs=probs, type=type)


def _interquartile_range(call: Call, x: RVector, type: float | None = None) -> Value:
    low, high = _quantile(call, x, (0.25, 0.75), type)
    return high - low


MODELS["IQR"] = Model(_interquartile_range, _REFUSING, _DROPPING)


def IQR(x: object, na_rm: bool = False, type: int = 7) -> float:
    """The interquartile range. Missing values are an error unless `na_rm`."""
    return MODELS["IQR"].number(x, na_rm=na_rm, type=type)


MODELS["round"] = Model(rounded, _PLAIN._replace(ties="nearest-double"))


def round(x: object, digits: float = 0) -> Floats | float:
    """Round as R 4 does, which on ties is neither Python's way nor NumPy's. A number gives a float."""
    values = MODELS["round"].vector(x, digits=digits)
    return values if hasattr(x, "__len__") else float(values[0])
