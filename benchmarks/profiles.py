"""The steps that bound the work whose targets are missed or narrowly met."""

import numpy as np
import pandas as pd
import polars as pl

from errmetrics import mae, nmae, score
from errmetrics.evaluation import read_pairs
from errmetrics.keys import group
from errmetrics.parallel import map_slices
from timing import cells, duration, seconds, series, table


def _show(work, steps):
    for step, function in steps.items():
        cells(work, step, duration(seconds(function)))


def _exact_sums():
    values = series(10**6)[0]
    wide = values.astype(np.longdouble)
    steps = {
        "widen to long double": lambda: values.astype(np.longdouble),
        "add in order": lambda: np.subtract.reduce(wide),
        "subtract the mean": lambda: wide - wide[0],
        "sum the squares": lambda: wide.dot(wide),
    }
    _show("`sum`, `mean`, `sd`, n = 1e6", steps)


def _text_keys(rows=2 * 10**6):
    names = pd.array([f"site-{number}" for number in range(rows // 100)], dtype="str")
    keys = names.take(np.random.default_rng(1).permutation(rows) // 100)
    actual, predicted = series(rows)
    frame, in_arrow = pd.DataFrame({"site": keys, "y": actual, "model": predicted}), keys.__arrow_array__()
    steps = {
        "the whole call": lambda: score(frame, actual="y", predicted="model", by="site"),
        "number the groups": lambda: group([frame.site], rows),
        "of that, Arrow's hashing on two threads": lambda: map_slices(
            lambda part: in_arrow[part].dictionary_encode(), rows, rows // 2
        ),
    }
    _show("`score`, 2e6 rows, shuffled text keys", steps)


def _weights(n):
    (actual, predicted), weights = series(n), series(n, seed=1)[0]
    steps = {
        "the whole call": lambda: mae(actual, predicted, weights=weights),
        "the errors, and their product with the weights": lambda: abs(actual - predicted) @ weights,
        "check the arguments, and add up the weights": lambda: read_pairs(
            actual, predicted, "propagate", weights
        ),
        "of that, the sum": weights.sum,
        "of that, the search for a weight of 0 or less": weights.argmin,
    }
    _show(f"`mae` with weights, n = {n:,}", steps)


def _nulls(n=3 * 10**6):
    complete, with_nans = series(n), series(n, missing=0.05)
    with_nulls = [pl.Series(column, nan_to_null=True) for column in with_nans]
    steps = {
        "the whole call": lambda: mae(*with_nulls, missing="drop"),
        "read the two columns and their nulls": lambda: read_pairs(*with_nulls, "drop"),
        "the same gaps as NaN, in NumPy": lambda: mae(*with_nans, missing="drop"),
        "the same length with nothing to drop": lambda: mae(*complete),
    }
    _show("`mae`, Polars with nulls, n = 3e6", steps)


def _normalised(n=10**7):
    actual, predicted = series(n)
    steps = {
        "the whole call": lambda: nmae(actual, predicted),
        "its `mae` alone": lambda: mae(actual, predicted),
        "of that, subtract the arrays, in blocks on two threads": lambda: map_slices(
            lambda part: (actual[part] - predicted[part])[0], n
        ),
    }
    _show("`nmae`, n = 1e7", steps)


def profiles():
    table("Where the time goes", "Work", "Step", "Time")
    _exact_sums()
    _text_keys()
    _weights(3000)
    _weights(10_000)
    _nulls()
    _normalised()
