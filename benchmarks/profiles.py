"""The steps that bound the work whose targets are missed or narrowly met."""

import numpy as np
import pandas as pd
import polars as pl

from errmetrics import mae
from errmetrics.evaluation import read_pairs
from errmetrics.parallel import map_slices
from timing import cells, duration, seconds, series, table


def profiles():
    table("Where the time goes", "Work", "Step", "Time")
    values, (actual, predicted) = series(10**6)[0], series(10**7)
    (few, few_predicted), weights = series(3000), values[:3000]
    with_nulls = [pl.Series(column, nan_to_null=True) for column in series(3 * 10**6, missing=0.05)]
    wide = values.astype(np.longdouble)
    names = pd.array([f"site-{number}" for number in range(10**5)], dtype="str")
    keys = names.take(np.random.default_rng(1).permutation(10**7) // 100)
    steps = {
        "`sum`, `mean`, `sd`, n = 1e6": {
            "widen to long double": lambda: values.astype(np.longdouble),
            "add in order": lambda: np.subtract.reduce(wide),
            "subtract the mean": lambda: wide - wide[0],
            "sum the squares": lambda: wide.dot(wide),
        },
        "`score`, shuffled text keys": {
            "hash the keys, on one thread": lambda: pd.factorize(keys),
            "the same on two": lambda: map_slices(
                lambda part: pd.factorize(keys[part]), len(keys), len(keys) // 2
            ),
        },
        "`mae` with weights, n = 3,000": {
            "the whole call": lambda: mae(few, few_predicted, weights=weights),
            "the arithmetic": lambda: abs(few - few_predicted) @ weights / weights.sum(),
            "check the arguments, the weights among them": lambda: read_pairs(
                few, few_predicted, "propagate", weights
            ),
            "watch for overflow": np.errstate(over="raise")(lambda: None),
        },
        "`mae`, Polars with nulls, n = 3e6": {
            "the whole call": lambda: mae(*with_nulls, missing="drop"),
            "read the two columns and their nulls": lambda: read_pairs(*with_nulls, "drop"),
            "the same length with nothing to drop": lambda: mae(actual[: 3 * 10**6], predicted[: 3 * 10**6]),
        },
        "`nmae`, n = 1e7": {
            "subtract the arrays, in blocks on two threads": lambda: map_slices(
                lambda part: (actual[part] - predicted[part])[0], len(actual)
            ),
        },
    }
    for work, parts in steps.items():
        for step, function in parts.items():
            cells(work, step, duration(seconds(function)))
