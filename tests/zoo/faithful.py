"""Faithful ports, each in a style of its own. All must pass."""

import math
import statistics
from fractions import Fraction
from functools import partial
from itertools import cycle, islice

import numpy as np
import pandas as pd

from errmetrics import r
from zoo.guards import recycled, strict, vectors

FAITHFUL = {}


def faithful(against, **settings):
    def register(port):
        FAITHFUL[getattr(port, "__name__", against)] = port, against, settings
        return port

    return register


@faithful("Metrics::mae")
def plain_python(actual, predicted):
    a, p = (x.tolist() for x in vectors(actual, predicted))
    if not (a and p):
        return math.nan
    length = max(len(a), len(p))
    return sum(abs(x - y) for x, y in islice(zip(cycle(a), cycle(p)), length)) / length


@faithful("Metrics::mape")
def names_in_the_other_order(y_pred, y_true):
    a, p = recycled(y_true, y_pred)
    return np.abs(1 - p / a).mean() if np.isfinite(a).all() else np.nan


@faithful("ie2misc::mape")
def r_order_with_other_names(f, g):
    observed, predicted = strict(g, f, all_zero_allowed=False)
    return np.sum(100 * np.abs((observed - predicted) / observed)) / len(observed)


@faithful("ie2misc::rmse")
def by_norm(sim, obs):
    observed, predicted = strict(obs, sim)
    return np.linalg.norm(predicted - observed) / math.sqrt(len(observed))


@faithful("ie2misc::mae")
def exact_arithmetic(predicted, observed):
    pairs = zip(*strict(observed, predicted), strict=True)
    return statistics.mean(abs(Fraction(x) - Fraction(y)) for x, y in pairs)


@faithful("Metrics::bias")
def summed_backwards(*, actual, predicted):
    a, p = recycled(actual, predicted)
    return (a - p)[::-1].sum() / np.float64(len(a))


@faithful("Metrics::mse")
def with_pandas(actual, predicted):
    frame = pd.DataFrame(dict(zip("ap", recycled(actual, predicted), strict=True)))
    return frame.eval("a - p").pow(2).mean(skipna=False)


@faithful("Metrics::ae")
def returns_a_list(*arguments):
    return np.abs(np.subtract(*recycled(*arguments))).tolist()


@faithful("Metrics::rmse")
def refuses_other_forms(actual, predicted, /):
    if not all(type(x) is np.ndarray and x.ndim == 1 and x.dtype == float for x in (actual, predicted)):
        raise TypeError("float64 vectors only")
    return np.sqrt(np.square(np.subtract(*recycled(actual, predicted))).mean(keepdims=True))


@faithful("ie2misc@0.8.6::mae", options={"na.rm": True})
def with_an_option(predicted, observed, na_rm=False):
    return r.ie2misc_0_8_6.mae(predicted, observed, na_rm)


@faithful("DTWBI::compute.nmae")
def lower_case_r_names(y, x):
    return r.dtwbi.compute_nmae(y, x)


class Smape:
    def __call__(self, truth, estimate):
        a, p = recycled(truth, estimate)
        return np.mean(np.abs(p - a) / ((np.abs(a) + np.abs(p)) / 2))


faithful("Metrics::smape")(Smape())
faithful("Metrics::mase", r_options={"step_size": 2})(partial(r.metrics.mase, step_size=2))
faithful("Metrics::mapk")(r.metrics.mapk)
faithful("Metrics::f1")(r.metrics.f1)
faithful("Metrics::sse", only=["r-types", "overflow"])(r.metrics.sse)
faithful("stats::quantile")(r.base.quantile)
faithful("seeded::rnorm")(lambda seed, n: r.RNG(seed).rnorm(n))


@faithful("Metrics::bias")
def difference_of_means(actual, predicted):
    a, p = recycled(actual, predicted)
    return a.mean() - p.mean()


@faithful("stats::sd")
def numpy_sd(x):
    return np.std(np.asarray(x, dtype=float), ddof=1)


faithful("DTWBI::compute.fb", options={"verbose": True})(r.dtwbi.compute_fb)
faithful("base::mean", options={"trim": 0.1})(r.base.mean)


@faithful("yardstick::mase_vec", options={"m": 2}, only=["clean"])
def seasonal_mase(truth, estimate, m=1):
    if len(truth) <= m:
        raise ValueError("too short")
    return np.mean(np.abs(truth - estimate)) / np.mean(np.abs(truth[m:] - truth[:-m]))
