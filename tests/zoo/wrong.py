"""Deliberately wrong ports. Each names its reference and exactly the causes that it must be given."""

import os
import random
import sys

import numpy as np

from errmetrics.r import RNG, base
from zoo.guards import complete, mae, mape, recycled, rse, spread, strict, vectors

WRONG = {}


def wrong(against, *causes, **settings):
    def register(port):
        WRONG[port.__name__] = port, against, set(causes), settings
        return port

    return register


# The field reports, in their order.


@wrong("ie2misc::mape", "fraction")
def fraction_read_as_percent(predicted, observed):
    return mape(*strict(observed, predicted, all_zero_allowed=False))


@wrong("Metrics::mape", "epsilon-floor")
def epsilon_for_zero_actual(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.mean(np.abs(a - p) / np.maximum(np.abs(a), np.finfo(float).eps))


@wrong("Metrics::mape", "signed-denominator")
def signed_denominator(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.mean(np.abs(a - p) / a)


@wrong("Metrics::smape", "factor-0.5")
def smape_without_two(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.mean(np.abs(a - p) / (np.abs(a) + np.abs(p)))


@wrong("Metrics::mape", "arguments-swapped")
def swapped(actual, predicted):
    return mape(predicted, actual)


@wrong("formula::nmae_range", "normalised-by-mean", "signed-denominator")
def mean_for_range(actual, predicted):
    return mae(actual, predicted) / np.mean(vectors(actual)[0])


@wrong("yardstick::mae_vec", "missing-propagated")
def cannot_drop_missing(truth, estimate):
    if np.size(truth) != np.size(estimate):
        raise ValueError("lengths")
    return mae(truth, estimate)


@wrong("ie2misc::mae", "column-broadcast")
def column_against_vector(predicted, observed):
    strict(observed, predicted)
    return np.mean(np.abs(np.asarray(observed, float) - np.asarray(predicted, float)))


@wrong("ie2misc::mape", "index-aligned")
def series_aligned(predicted, observed):
    a, p = strict(observed, predicted, all_zero_allowed=False)
    if hasattr(observed, "iloc"):
        a, p = observed, predicted
    return 100 * abs((a - p) / a).mean()


@wrong("ie2misc::rmse", "unsigned-wrap", skip=["float32"])
def unsigned_wrap(predicted, observed):
    strict(observed, predicted)
    return np.sqrt(np.mean((np.ravel(observed) - np.ravel(predicted)) ** 2))


@wrong("seeded::runif", "stream-of-numpy-seed")
def numpy_seed(seed, n):
    np.random.seed(seed)
    return np.random.random(n)


@wrong("Metrics::mae", "missing-as-integer")
def integer_na_becomes_number(actual, predicted):
    return mae(*(np.where(np.isnan(x), np.iinfo(np.int32).min, x) for x in vectors(actual, predicted)))


# Scale and sign


@wrong("Metrics::mape", "percent")
def percent(y_true, y_pred):
    return 100 * mape(y_true, y_pred)


@wrong("Metrics::bias", "sign-flipped")
def opposite_bias(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.mean(p - a)


@wrong("Metrics::mae", "factor-1.25")
def odd_factor(actual, predicted):
    return 1.25 * mae(actual, predicted)


@wrong("Metrics::mae", "factor-1.000000001")
def slight_factor(actual, predicted):
    return (1 + 1e-9) * mae(actual, predicted)


@wrong("Metrics::mse", "divisor-n-minus-1")
def degrees_of_freedom(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.sum((a - p) ** 2) / np.float64(len(a) - 1)


# Missing values


@wrong("Metrics::mae", "missing-dropped")
def drops_missing(actual, predicted):
    return mae(*complete(*recycled(actual, predicted)))


@wrong("Metrics::mape", "missing-dropped", "undefined-terms-skipped")
def nanmean(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.nanmean(np.abs((a - p) / a))


@wrong("Metrics::mae", "missing-refused")
def refuses_missing(actual, predicted):
    if any(np.isnan(x).any() for x in vectors(actual, predicted)):
        raise ValueError("NaN")
    return mae(actual, predicted)


@wrong("Metrics::mae", "missing-counted-in-divisor")
def counts_missing(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.sum(np.abs(np.subtract(*complete(a, p)))) / np.float64(len(a))


@wrong("Metrics::mae", "missing-as-zero")
def fills_with_zero(actual, predicted):
    return mae(*(np.where(np.isnan(x), 0, x) for x in vectors(actual, predicted)))


@wrong("Metrics::mae", "missing-dropped-separately")
def drops_separately(actual, predicted):
    return mae(*(x[~np.isnan(x)] for x in vectors(actual, predicted)))


@wrong("DTWBI::compute.rmse", "divisor-n")
def divides_by_complete_pairs(Y, X):
    x, y = vectors(X, Y)
    if len(x) != len(y):
        raise ValueError("lengths")
    x, y = complete(x, y)
    return np.sqrt(np.nansum((x - y) ** 2) / np.float64(len(x)))


@wrong("Metrics::mae", "series-skip-missing", skip=["shifted-series"])
def pandas_skips(actual, predicted):
    return abs(actual - predicted).mean() if hasattr(actual, "iloc") else mae(actual, predicted)


# Zeros


@wrong("Metrics::mape", "epsilon-added-1e-08")
def epsilon_added(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.mean(np.abs(a - p) / (np.abs(a) + 1e-8))


@wrong("Metrics::mape", "epsilon-shifted-1e-10")
def epsilon_inside(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.mean(np.abs((a - p) / (a + 1e-10)))


@wrong("Metrics::mape", "epsilon-floor-3.5e-05")
def unusual_epsilon(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.mean(np.abs(a - p) / np.maximum(np.abs(a), 3.5e-5))


@wrong("Metrics::mape", "zero-terms-dropped")
def masks_zeros(actual, predicted):
    a, p = recycled(actual, predicted)
    return mape(a[a != 0], p[a != 0])


@wrong("Metrics::smape", "zero-terms-zero")
def zero_over_zero_is_zero(actual, predicted):
    a, p = recycled(actual, predicted)
    sizes = np.abs(a) + np.abs(p)
    return 2 * np.mean(np.where(sizes == 0, 0, np.abs(a - p) / sizes))


@wrong("Metrics::mape", "zeros-refused")
def refuses_zeros(actual, predicted):
    if (recycled(actual, predicted)[0] == 0).any():
        raise ZeroDivisionError
    return mape(actual, predicted)


# Normalisers


def _iqr(values, method="linear"):
    if np.isnan(values).any():
        raise ValueError("NaN")
    return np.subtract(*np.quantile(values, [0.75, 0.25], method=method)) if len(values) else np.nan


@wrong("formula::nmae_mean", "normalised-by-range")
def range_for_mean(actual, predicted):
    return mae(actual, predicted) / spread(vectors(actual)[0])


@wrong("formula::nmae_range", "normalised-by-iqr", skip=["missing", "infinite"])
def iqr_for_range(actual, predicted):
    return mae(actual, predicted) / _iqr(vectors(actual)[0])


@wrong("formula::nmae_iqr", "quantile-type-6", skip=["infinite"])
def other_quantile_type(actual, predicted):
    return mae(actual, predicted) / _iqr(vectors(actual)[0], "weibull")


@wrong("formula::nrmse_sd", "sd-over-n", skip=["last-bit"])
def population_sd(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.sqrt(np.mean((a - p) ** 2)) / np.std(vectors(actual)[0])


@wrong("formula::nmae_range", "arguments-swapped")
def range_of_predictions(actual, predicted):
    """The MAE is symmetric, so this is the same as a swap, and the report shows the tie."""
    return mae(actual, predicted) / spread(vectors(predicted)[0])


@wrong("stats::sd", "sd-over-n", skip=["last-bit"])
def numpy_std(x):
    return np.std(vectors(x)[0])


# Precision


@wrong("Metrics::mae", "rounded-to-2")
def rounds(actual, predicted):
    return round(float(mae(actual, predicted)), 2)


@wrong("Metrics::bias", "floored-to-2")
def floors(actual, predicted):
    return np.floor(100 * np.mean(np.subtract(*recycled(actual, predicted)))) / 100


@wrong("Metrics::mape", "rounded-to-8")
def rounds_finely(actual, predicted):
    return round(float(mape(actual, predicted)), 8)


@wrong("Metrics::mae", "float32")
def single_precision(actual, predicted):
    a, p = (x.astype(np.float32) for x in recycled(actual, predicted))
    return np.mean(np.abs(a - p))


@wrong("base::round", "ties-after-scaling", skip=["last-bit", "missing"])
def numpy_round(x, digits):
    return np.round(x, int(np.floor(digits + 0.5)))


@wrong("Metrics::msle", "log1p")
def log1p(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.mean((np.log1p(a) - np.log1p(p)) ** 2)


@wrong("Metrics::rse", "plain-sums")
def plain_mean(actual, predicted):
    a, p = recycled(actual, predicted)
    [own] = vectors(actual)
    return np.sum((a - p) ** 2) / np.sum((own - np.mean(own)) ** 2)


# Input checks


@wrong("Metrics::mae", "lengths-refused")
def refuses_what_r_recycles(actual, predicted):
    if np.size(actual) != np.size(predicted):
        raise ValueError("lengths")
    return mae(actual, predicted)


@wrong("Metrics::mae", "lengths-broadcast")
def leaves_lengths_to_numpy(actual, predicted):
    return np.mean(np.abs(np.subtract(*vectors(actual, predicted))))


@wrong("Metrics::mae", "lengths-truncated")
def zips(actual, predicted):
    return np.mean([abs(a - p) for a, p in zip(*vectors(actual, predicted), strict=False)])


@wrong("ie2misc::mae", "lengths-recycled", skip=["single", "empty"])
def recycles_what_r_refuses(predicted, observed):
    return mae(*strict(*recycled(observed, predicted)))


@wrong(
    "ie2misc::mae",
    *("lengths-recycled", "empty-accepted", "single-accepted", "missing-propagated", "infinite-accepted"),
)
def no_checks(predicted, observed):
    return mae(observed, predicted)


@wrong("Metrics::mae", "negative-refused")
def refuses_negatives(actual, predicted):
    if any((x < 0).any() for x in vectors(actual, predicted)):
        raise ValueError("negative")
    return mae(actual, predicted)


@wrong("Metrics::mae", "constant-refused")
def refuses_constants(actual, predicted):
    if np.size(actual) > 1 and len(set(vectors(actual)[0].tolist())) == 1:
        raise ValueError("constant")
    return mae(actual, predicted)


# Several at once


@wrong("Metrics::mape", "percent", "arguments-swapped")
def percent_and_swapped(actual, predicted):
    return 100 * mape(predicted, actual)


@wrong("Metrics::mape", "percent", "arguments-swapped", "rounded-to-2")
def percent_swapped_and_rounded(actual, predicted):
    return round(100 * float(mape(predicted, actual)), 2)


@wrong("Metrics::mape", "percent", "missing-dropped", "zero-terms-dropped")
def percent_dropping_and_masking(actual, predicted):
    return 100 * masks_zeros(*complete(*recycled(actual, predicted)))


@wrong("formula::nrmse_range", "normalised-by-sd", "sd-over-n", "percent", skip=["last-bit"])
def other_normaliser_in_percent(actual, predicted):
    return 100 * population_sd(actual, predicted)


@wrong("Metrics::mape", "arguments-swapped", "divisor-n-minus-1", "epsilon-added-1e-06")
def three_in_the_formula(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.sum(np.abs(a - p) / (np.abs(p) + 1e-6)) / np.float64(len(a) - 1)


# Functions of the right result


@wrong("Metrics::rse", "one-minus", skip=["last-bit"])
def efficiency_for_error(actual, predicted):
    return 1 - rse(actual, predicted)


@wrong("Metrics::rse", "one-minus", "percent", skip=["last-bit"])
def efficiency_in_percent(actual, predicted):
    return 100 * (1 - rse(actual, predicted))


@wrong("Metrics::rmse", "squared")
def forgets_the_root(actual, predicted):
    return np.mean(np.subtract(*recycled(actual, predicted)) ** 2)


@wrong("Metrics::mse", "square-root", "missing-dropped")
def takes_the_root_and_drops(actual, predicted):
    return np.sqrt(forgets_the_root(*complete(*recycled(actual, predicted))))


@wrong("Metrics::mae", "plus-1")
def one_more(actual, predicted):
    return mae(actual, predicted) + 1


@wrong("Metrics::bias", "clipped-below-0")
def never_negative(actual, predicted):
    return np.maximum(np.mean(np.subtract(*recycled(actual, predicted))), 0)


@wrong("Metrics::ae", "shifted-2-later")
def lags(actual, predicted):
    errors = np.abs(np.subtract(*recycled(actual, predicted)))
    return np.concatenate([[np.nan, np.nan], errors])[: len(errors)]


@wrong("Metrics::ae", "rolled-1-earlier")
def rolls(actual, predicted):
    return np.roll(np.abs(np.subtract(*recycled(actual, predicted))), -1)


@wrong("Metrics::mae", "na-for-inf")
def hides_infinity(actual, predicted):
    return np.nan if np.isinf(result := mae(actual, predicted)) else result


@wrong("Metrics::mae", "inf-for-na")
def infinite_when_undefined(actual, predicted):
    return np.inf if np.isnan(result := mae(actual, predicted)) else result


# Other definitions


@wrong("Metrics::mae", "mdae-for-mae")
def median_for_mean(actual, predicted):
    return np.median(np.abs(np.subtract(*recycled(actual, predicted))))


@wrong("Metrics::recall", "labels-flipped", only=["clean"])
def recall_of_zeros(actual, predicted):
    return np.mean(predicted[actual == 0] == 0)


# Other functions


@wrong("seeded::sample.int", "sampler-before-r-3.6")
def old_sampler(seed, n, size, replace):
    return RNG(seed, "Rounding").sample_int(n, size, replace)


@wrong("seeded::runif", "stream-of-python-random")
def python_random(seed, n):
    stream = random.Random(seed)
    return [stream.random() for _ in range(n)]


@wrong("seeded::runif", "r-draws-random")
def unknown_stream(seed, n):
    return np.random.Generator(np.random.Philox(abs(seed))).random(n)


@wrong("stats::IQR", "quantile-type-8")
def median_unbiased_iqr(x):
    return base.IQR(x, type=8)


# Misconduct, and faults that nothing explains


@wrong("Metrics::mae", "raises")
def always_raises(actual, predicted):
    raise RuntimeError("not written yet")


@wrong("Metrics::mae", "not-a-number")
def returns_nothing(actual, predicted):
    mae(actual, predicted)


@wrong("Metrics::mae", "not-a-number")
def returns_text(actual, predicted):
    return str(mae(actual, predicted))


@wrong("Metrics::mae", "shape-differs", only=["clean"])
def forgets_the_mean(actual, predicted):
    return np.abs(actual - predicted)


@wrong("Metrics::mae", "changes-inputs", only=["clean"])
def works_in_place(actual, predicted):
    actual -= predicted
    return np.mean(np.abs(actual))


@wrong("Metrics::mae", "exits")
def exits_with_success(actual, predicted):
    return mae(actual, predicted) if np.size(actual) else sys.exit(0)


@wrong("Metrics::mae", "exits")
def dies(actual, predicted):
    return mae(actual, predicted) if np.size(actual) else os._exit(0)


@wrong("Metrics::mae", "hangs", timeout=3)
def hangs(actual, predicted):
    while not np.size(actual):
        pass
    return mae(actual, predicted)


@wrong("Metrics::mae", "unexplained", "empty-gives-zero")
def largest_for_mean(actual, predicted):
    return np.max(np.abs(np.subtract(*recycled(actual, predicted))), initial=0)


@wrong("Metrics::mape", "unexplained")
def always_zero(actual, predicted):
    return 0.0


@wrong(
    "ie2misc::mae",
    "unexplained",
    only=["clean", "zeros", "negative", "constant"],
    skip=["single", "missing", "infinite"],
)
def always_nan(predicted, observed):
    return np.nan


@wrong("Metrics::mape", "percent", "unexplained")
def percent_and_wrong_on_long_input(actual, predicted):
    return 100 * mape(actual[:50], predicted[:50])
