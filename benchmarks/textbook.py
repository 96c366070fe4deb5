"""The textbook functions and `score`, beside NumPy, pandas, Polars, scikit-learn, utilsforecast and R."""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
from sklearn import metrics as sklearn
from utilsforecast import evaluation, losses

import errmetrics
from rparity_fixtures import RValue
from rparity_reference.session import RSession
from timing import cells, extra_megabytes, r_seconds, row, seconds, series, table

# Ours, and the one-liner for arrays, pandas Series, Polars Series and Polars expressions alike.
WORK = {
    "mae": (errmetrics.mae, lambda a, p: abs(a - p).mean()),
    "mape": (errmetrics.mape, lambda a, p: abs((a - p) / a).mean()),
    "rmse": (errmetrics.rmse, lambda a, p: ((a - p) ** 2).mean() ** 0.5),
    "smape": (errmetrics.smape, lambda a, p: 2 * (abs(a - p) / (abs(a) + abs(p))).mean()),
    "nmae by mean": (errmetrics.nmae, lambda a, p: abs(a - p).mean() / a.mean()),
    "nmae by range": (
        partial(errmetrics.nmae, by="range"),
        lambda a, p: abs(a - p).mean() / (a.max() - a.min()),
    ),
    "mse": (errmetrics.mse, lambda a, p: ((a - p) ** 2).mean()),
    "bias": (errmetrics.bias, lambda a, p: (a - p).mean()),
    "wape": (errmetrics.wape, lambda a, p: abs(a - p).sum() / abs(a).sum()),
    "msle": (errmetrics.msle, lambda a, p: ((np.log1p(a) - np.log1p(p)) ** 2).mean()),
    "rmsle": (errmetrics.rmsle, lambda a, p: ((np.log1p(a) - np.log1p(p)) ** 2).mean() ** 0.5),
    "nse": (errmetrics.nse, lambda a, p: 1 - ((a - p) ** 2).sum() / ((a - a.mean()) ** 2).sum()),
    "nrmse by sd": (
        partial(errmetrics.nrmse, by="sd"),
        lambda a, p: ((a - p) ** 2).mean() ** 0.5 / a.std(ddof=1),
    ),
    "mase": (errmetrics.mase, lambda a, p: abs(a - p).mean() / abs(a[1:] - a[:-1]).mean()),
}
TARGETED = list(WORK)[:6]
SKLEARN = {
    "mae": sklearn.mean_absolute_error,
    "mape": sklearn.mean_absolute_percentage_error,
    "rmse": sklearn.root_mean_squared_error,
    "mse": sklearn.mean_squared_error,
    "msle": sklearn.mean_squared_log_error,
    "rmsle": sklearn.root_mean_squared_log_error,
    "nse": sklearn.r2_score,
}
IN_R = {
    **{name: f"Metrics::{name}(a, p)" for name in ("mae", "mape", "rmse", "smape")},
    "nmae by mean": "Metrics::mae(a, p) / mean(a)",
    "nmae by range": "Metrics::mae(a, p) / (max(a) - min(a))",
}


def large(n=10**7):
    table(f"Textbook functions, n = {n:,}")
    a, p = series(n)
    frame, labelled = pl.DataFrame({"a": a, "p": p}), (pd.Series(a), pd.Series(p))
    with RSession() as session:
        for name, (ours, idiom) in WORK.items():
            peers = {"NumPy": seconds(partial(idiom, a, p))}
            if name in TARGETED:
                expression = idiom(pl.col("a"), pl.col("p"))
                peers["Polars"] = min(
                    seconds(partial(idiom, frame["a"], frame["p"])),
                    seconds(partial(frame.select, expression)),
                )
                peers["R"] = r_seconds(session, IN_R[name], {"a": RValue.of(a), "p": RValue.of(p)})
            if name in SKLEARN:
                peers["scikit-learn"] = seconds(partial(SKLEARN[name], a, p))
            row(f"`{name}`", seconds(partial(ours, a, p)), peers, 2 if name in TARGETED else None)
            if name in TARGETED:
                row(f"`{name}`, Series", seconds(partial(ours, *labelled)), peers, 2)


def gaps_and_ranks(n=10**7):
    table(f"Missing values (5%) and order statistics, n = {n:,}")
    a, p = series(n, missing=0.05)
    frame = pd.DataFrame({"a": a, "p": p})

    def masked(idiom):
        kept = ~(np.isnan(a) | np.isnan(p))
        return idiom(a[kept], p[kept])

    def dropped(idiom):
        kept = frame.dropna()
        return idiom(kept.a, kept.p)

    for name in TARGETED:
        ours, idiom = WORK[name]
        skipping = partial(dropped, idiom) if "nmae" in name else partial(idiom, frame.a, frame.p)
        peers = {"NumPy": seconds(partial(masked, idiom)), "pandas": seconds(skipping)}
        row(f"`{name}`, dropping", seconds(partial(ours, a, p, missing="drop")), peers, 1.5)
    x, y = series(n)
    s, t = pd.Series(x), pd.Series(y)
    peers = {"NumPy": seconds(lambda: np.median(abs(x - y))), "pandas": seconds(lambda: abs(s - t).median())}
    row("`mdae`", seconds(lambda: errmetrics.mdae(x, y)), peers, 1.5)
    peers = {
        "NumPy": seconds(lambda: abs(x - y).mean() / np.subtract(*np.percentile(x, [75, 25]))),
        "pandas": seconds(lambda: abs(s - t).mean() / s.quantile([0.25, 0.75]).diff().iloc[1]),
    }
    row("`nmae by iqr`", seconds(lambda: errmetrics.nmae(x, y, by="iqr")), peers, 1.5)


def small(n=100):
    table(f"Textbook functions, n = {n}")
    a, p = series(n)
    labelled = pd.Series(a), pd.Series(p)
    for name in TARGETED:
        ours, idiom = WORK[name]
        taken = seconds(partial(ours, a, p))
        row(f"`{name}`", taken, {"NumPy": seconds(partial(idiom, a, p))}, 0.5)
        if name in SKLEARN:
            row(f"`{name}`", taken, {"scikit-learn": seconds(partial(SKLEARN[name], a, p))}, 20)
            peers = {"scikit-learn": seconds(partial(SKLEARN[name], *labelled))}
            row(f"`{name}`, Series", seconds(partial(ours, *labelled)), peers, 20)


def weighted():
    table("`mae` with weights")
    idioms = {  # Each peer, and the target.
        "NumPy, dot product": (lambda a, p, w: abs(a - p) @ w / w.sum(), 0.7),
        "NumPy, product and sum": (lambda a, p, w: (abs(a - p) * w).sum() / w.sum(), 0.7),
        "`np.average`": (lambda a, p, w: np.average(abs(a - p), weights=w), 1),
    }
    for n in (3000, 10_000, 40_000):
        (a, p), w = series(n), series(n, seed=1)[0]
        taken = seconds(partial(errmetrics.mae, a, p, weights=w))
        for name, (idiom, target) in idioms.items():
            row(f"n = {n:,}", taken, {name: seconds(partial(idiom, a, p, w))}, target)


def polars_nulls(n=3 * 10**6):
    table(f"Polars Series with nulls (5%), n = {n:,}")
    a, p = (pl.Series(values, nan_to_null=True) for values in series(n, missing=0.05))
    ours = seconds(partial(errmetrics.mae, a, p, missing="drop"))
    row("`mae`, dropping", ours, {"Polars": seconds(lambda: (a - p).abs().mean())}, 0.7)


def memory():
    table("Extra memory of the six targeted functions (limit 16 MB)", "Input", "Most used")
    for n in (10**6, 3 * 10**7):
        a, p = series(n, missing=0.05)
        for form, convert in {
            "float64": np.asarray,
            "float32 Series": partial(pd.Series, dtype="float32"),
        }.items():
            x, y = convert(a), convert(p)
            most = max(
                extra_megabytes(partial(WORK[name][0], x, y, missing=missing))
                for name in TARGETED
                for missing in ("propagate", "drop")
            )
            cells(f"n = {n:,}, {form}", f"{most:.1f} MB")


def _layouts(rows, groups):
    """Yield a frame for each kind and order of keys, with its description."""
    a, p = series(rows)
    in_order = np.arange(rows) // (rows // groups)
    shuffled = np.random.default_rng(1).permutation(in_order)
    names = pd.array([f"site-{number}" for number in range(groups)], dtype="str")
    for layout, keys in {
        "integer keys, rows grouped": in_order,
        "integer keys, rows shuffled": shuffled,
        "text keys, rows grouped": names.take(in_order),
        "text keys, rows shuffled": names.take(shuffled),
    }.items():
        yield layout, pd.DataFrame({"unique_id": keys, "ds": 0, "y": a, "model": p})


def _score(frame):
    return errmetrics.score(frame, actual="y", predicted="model", by="unique_id")


def scoring_beside_polars():
    table("`score` beside Polars, four metrics, groups of 100 rows")
    error = pl.col("y") - pl.col("model")
    metrics = {
        "mae": error.abs().mean(),
        "rmse": (error**2).mean().sqrt(),
        "mape": (error / pl.col("y")).abs().mean(),
        "bias": error.mean(),
    }

    def by_polars(frame):
        return frame.group_by("unique_id").agg(**metrics).sort("unique_id")

    for rows, target in ((5000, 0.5), (2 * 10**6, 2)):
        for layout, frame in _layouts(rows, rows // 100):
            peers = {"Polars": seconds(partial(by_polars, pl.from_pandas(frame)))}
            row(f"{rows:,} rows, {layout}", seconds(partial(_score, frame)), peers, target)


def scoring(rows=10**7, groups=10**5):
    table(f"`score`, {rows:,} rows in {groups:,} groups, four metrics")

    def by_pandas(frame):
        error = frame.y - frame.model
        terms = {"mae": abs(error), "rmse": error**2, "mape": abs(error / frame.y), "bias": error}
        means = pd.DataFrame(terms, copy=False).groupby(frame.unique_id).mean()
        return means.assign(rmse=means.rmse**0.5)

    for layout, frame in _layouts(rows, groups):
        theirs = partial(evaluation.evaluate, frame, [losses.mae, losses.rmse, losses.mape, losses.bias])
        peers = {"pandas": seconds(partial(by_pandas, frame)), "utilsforecast": seconds(theirs)}
        row(layout, seconds(partial(_score, frame)), peers, 2)
