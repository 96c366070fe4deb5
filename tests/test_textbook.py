"""The textbook functions. These tests need NumPy alone, but for those marked `needs`."""

import math
import statistics
import subprocess
import sys
import tracemalloc
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

import errmetrics
from errmetrics import order, parallel
from errmetrics.scoring import METRICS

with suppress(ImportError):
    import pandas as pd
with suppress(ImportError):
    import polars as pl
with suppress(ImportError):
    import pyarrow as pa

pytestmark = pytest.mark.filterwarnings("error")
R_NA = -(2**31)
WEIGHTED = [name for name in METRICS if not name.endswith(("mdae", "iqr", "sd"))]


def function(name):
    metric, options = METRICS[name]
    return partial(getattr(errmetrics, metric), **options)


def root(number):
    return Fraction((Decimal(number.numerator) / number.denominator).sqrt())


def log1p(number):
    return Fraction(number) if number < 1e-20 else Fraction((1 + Decimal(number)).ln())


def exact(actual, predicted):
    """Each definition in exact arithmetic, written apart from errmetrics."""
    a, p, mean = [*map(Fraction, actual)], [*map(Fraction, predicted)], statistics.mean
    errors = [x - y for x, y in zip(a, p, strict=True)]
    steps = [a[t] - a[t - 1] for t in range(1, len(a))]
    mae, mse = mean(map(abs, errors)), mean(e * e for e in errors)
    msle = mean((log1p(x) - log1p(y)) ** 2 for x, y in zip(actual, predicted, strict=True))
    low, _, high = statistics.quantiles(a, method="inclusive")
    sd_a, sd_p = root(statistics.variance(a)), root(statistics.variance(p))
    spreads = {"": mean(a), "_mean": mean(a), "_range": max(a) - min(a), "_iqr": high - low, "_sd": sd_a}
    covariance = (sum(x * y for x, y in zip(a, p, strict=True)) - sum(a) * mean(p)) / (len(a) - 1)
    pearson = covariance / (sd_a * sd_p)

    def kge(variability):
        return 1 - root((pearson - 1) ** 2 + (variability - 1) ** 2 + (mean(p) / mean(a) - 1) ** 2)

    return {
        "mae": mae,
        "mdae": statistics.median(map(abs, errors)),
        "mse": mse,
        "rmse": root(mse),
        "msle": msle,
        "rmsle": root(msle),
        "bias": mean(errors),
        **dict.fromkeys(["pbias", "pbias_actual_minus_predicted"], (sum(a) - sum(p)) / sum(a)),
        "pbias_predicted_minus_actual": (sum(p) - sum(a)) / sum(a),
        "pinball": mae / 2,
        "mape": mean(abs(e / x) for e, x in zip(errors, a, strict=True)),
        "smape": mean(2 * abs(x - y) / (x + y) for x, y in zip(a, p, strict=True)),
        "wape": mae / mean(a),
        **dict.fromkeys(["nse", "r2"], 1 - mse / statistics.pvariance(a)),
        "r2_correlation": pearson**2,
        **dict.fromkeys(["kge", "kge_2009"], kge(sd_p / sd_a)),
        "kge_2012": kge((sd_p / mean(p)) / (sd_a / mean(a))),
        "mase": mae / mean(map(abs, steps)),
        "rmsse": root(mse / mean(step * step for step in steps)),
        **{f"nmae{by}": mae / spread for by, spread in spreads.items()},
        **{f"nrmse{by}": root(mse) / spread for by, spread in spreads.items()},
    }


def sample(seed):
    """Return 3 to 20 pairs of distinct values from 0.01 to 100."""
    generator = np.random.default_rng(seed)
    return (1 + generator.choice(10**4, (2, generator.integers(3, 21)), replace=False)) / 100


def assert_every_metric_is_exact(actual, predicted):
    """A true value that no double can stand for must come as nan, with a warning."""
    truths = exact(actual, predicted)
    for name in METRICS:
        truth = truths[name]
        if abs(truth) > sys.float_info.max or (truth and not float(truth)):
            with pytest.warns(errmetrics.UndefinedMetricWarning, match="too large or too small"):
                assert math.isnan(function(name)(actual, predicted)), name
        else:
            value = function(name)(actual, predicted)
            assert type(value) is float
            cancels = name.startswith(("nse", "r2", "kge", "pbias"))
            assert value == pytest.approx(float(truth), rel=1e-10, abs=1e-13 if cancels else 1e-323), name


@pytest.mark.parametrize("seed", range(30))
def test_every_metric_is_its_definition_in_exact_arithmetic(seed):
    assert_every_metric_is_exact(*sample(seed))


@pytest.mark.parametrize("scale", [1e-321, 1e-310, 1e-170, 1e-160, 1e152, 1e154, 1e200, 1.7e306])
def test_no_scale_overflows_or_underflows(scale):
    for seed in range(3):
        actual, predicted = sample(seed).round() + 1
        assert_every_metric_is_exact(actual * scale, predicted * scale)


@pytest.mark.parametrize("seed", range(30))
def test_nor_does_any_mixture_of_scales(seed):
    generator, values = np.random.default_rng(seed), sample(seed)
    shape = values.shape if seed % 2 else (2, 1)  # A scale for each value, or for each vector.
    assert_every_metric_is_exact(*values * 10.0 ** generator.choice([-300, -170, 0, 160, 306], shape))


def test_extremes_that_scaling_alone_would_not_mend():
    assert errmetrics.rmse([1e300, 3e-200], [1e300, 1e-200]) == pytest.approx(
        2**0.5 * 1e-200, rel=1e-15, abs=0
    )
    assert errmetrics.mdae([1e308, 0], [-1e308, 0]) == 1e308
    assert errmetrics.nmae([-1e308, -1e308, 1e308, 1e308], [0] * 4, by="iqr") == 0.5
    assert errmetrics.rmsse([0], [3e150], train=[0, 1e-150]) == pytest.approx(3e300)
    assert errmetrics.mae([1e200, math.inf], [-1.7e308, 0], weights=[1e200, 1]) == math.inf
    assert math.isnan(errmetrics.rmse([1e200, None], [0, 0]))
    assert errmetrics.rmse([1e200, None], [0, 0], missing="drop") == 1e200
    assert order.median(np.full(3, 1e308)) == order.median(np.full(4, 1e308)) == 1e308
    with pytest.warns(errmetrics.UndefinedMetricWarning, match="too large"):
        assert math.isnan(errmetrics.mape([1e-7], [1e300], percent=True))
    with pytest.warns(errmetrics.UndefinedMetricWarning, match="an actual value is 0"):
        assert errmetrics.mape([1e-300, 0], [1e300, 1]) == math.inf


@pytest.mark.parametrize("unit", [5e-324, 1e-300, 5e307])
def test_only_the_ratios_of_weights_matter(unit):
    actual, predicted, counts = [0.1, 0.7, 40, 9], [0.3, 0.2, 70, math.inf], np.array([1, 2, 3, 0])
    for name in set(WEIGHTED) - {"mase", "rmsse"}:
        expected = function(name)(actual, predicted, weights=counts)
        assert function(name)(actual, predicted, weights=counts * unit) == pytest.approx(expected), name


@pytest.mark.parametrize("seed", range(20))
def test_dropping_removes_whole_pairs_and_weights_are_repeats(seed):
    actual, predicted = sample(seed)
    counts = np.random.default_rng(seed).integers(1, 4, len(actual))
    gappy = [999, *actual, None], [None, *predicted, 999]
    for name in set(METRICS) - {"mase", "rmsse"}:
        metric = function(name)
        assert metric(*gappy, missing="drop") == metric(actual, predicted)
        assert math.isnan(metric(*gappy))
        if name in WEIGHTED:
            weighted = metric([0, *actual], [math.inf, *predicted], weights=[0, *counts])
            assert weighted == pytest.approx(
                metric(actual.repeat(counts), predicted.repeat(counts)), abs=1e-12
            )


@pytest.mark.parametrize("share", [0.001, 0.5, 0.99])
@pytest.mark.parametrize("length", [5000, 40_000, 140_000])
def test_long_input_loses_only_its_gaps_and_zero_weights(length, share):
    generator = np.random.default_rng(0)
    actual, predicted, weights = generator.random((3, length))
    masked, undefined, weightless = generator.random((3, length)) < share / 2
    predicted[undefined], weights[weightless] = np.nan, 0
    kept = ~(masked | undefined)
    expected = np.average(abs(actual - predicted)[kept], weights=weights[kept])
    value = errmetrics.mae(np.ma.array(actual, mask=masked), predicted, weights=weights, missing="drop")
    assert value == pytest.approx(expected, rel=1e-13)


def dictionary(x):
    return pa.array(x).dictionary_encode()


def with_na(x, marker):
    return [marker if value is None else value for value in x]


class NAInteger(int):
    """As the class of rpy2's NA, which a list made from an R vector holds."""


# Each makes a column from a list in which None is the missing value.
FORMS = {
    (): {
        "list": list,
        "column": lambda x: np.array(x, float).reshape(-1, 1),
        "float32": lambda x: np.array(x, np.float32),
        "masked uint8": lambda x: np.ma.masked_equal(np.uint8(with_na(x, 99)), 99),
        "R's integers": lambda x: np.int32(with_na(x, R_NA)),
        "R's integers, big-endian": lambda x: np.array(with_na(x, R_NA), ">i4"),
        "R's integers, masked elsewhere": lambda x: np.ma.array(np.int32(with_na(x, R_NA))),
        "R's integers in a list": lambda x: with_na(x, NAInteger(R_NA)),
        "R's NA among floats": lambda x: [np.int32(R_NA) if value is None else float(value) for value in x],
    },
    ("pandas",): {
        "tuple with pd.NA": lambda x: tuple(with_na(x, pd.NA)),
        "Series": lambda x: pd.Series(x),
        "shifted Series": lambda x: pd.Series(x, index=np.arange(len(x)) + x[0]),
        "object Series": lambda x: pd.Series(x, dtype=object),
        "Int64": lambda x: pd.Series(x, dtype="Int64"),
        "Series of R's integers": lambda x: pd.Series(with_na(x, R_NA), dtype="int32"),
        "Int32 with R's NA": lambda x: pd.Series(with_na(x, R_NA), dtype="Int32"),
        "categorical": lambda x: pd.Series(x, dtype="category"),
        "categorical with R's NA": lambda x: pd.Categorical(np.int32(with_na(x, R_NA))),
        "one-column frame": lambda x: pd.DataFrame({"x": x}),
    },
    ("pandas", "pyarrow"): {
        "Arrow Series": lambda x: pd.Series(x, dtype="float64[pyarrow]"),
        "Arrow dictionary Series": lambda x: pd.Series(pd.arrays.ArrowExtensionArray(dictionary(x))),
    },
    ("pyarrow",): {
        "Arrow": lambda x: pa.array(x),
        "Arrow slice": lambda x: pa.array([None] * 11 + x + [1.5]).slice(11, len(x)),
        "Arrow chunks": lambda x: pa.chunked_array([x[:1], [], x[1:]], pa.int8()),
        "Arrow decimals": lambda x: pa.array(x, pa.decimal128(5, 1)),
        "Arrow with R's NA": lambda x: pa.array(with_na(x, R_NA), pa.int32()),
        "Arrow dictionary": dictionary,
        "Arrow dictionary in chunks": lambda x: pa.chunked_array([dictionary(x[:2]), dictionary(x[2:])]),
        "Arrow dictionary that lists null": lambda x: pa.array(x).dictionary_encode("encode"),
        "Arrow runs": lambda x: pa.RunEndEncodedArray.from_arrays([1, 2, 3], x),
        "Arrow table": lambda x: pa.table({"x": dictionary(x)}),
    },
    ("polars", "pyarrow"): {
        "Polars": lambda x: pl.Series(x),
        "Polars floats": lambda x: pl.Series(x, dtype=pl.Float32),
        "Polars chunks": lambda x: pl.concat([pl.Series(x[:2]), pl.Series(x[2:])], rechunk=False),
        "Polars objects": lambda x: pl.Series(x, dtype=pl.Object),
        "Polars frame": lambda x: pl.DataFrame({"x": x}),
    },
}


@pytest.mark.parametrize(
    "form",
    [
        pytest.param(form, id=name, marks=pytest.mark.needs(*needs))
        for needs, forms in FORMS.items()
        for name, form in forms.items()
    ],
)
def test_any_form_of_input_gives_the_same_number(form):
    actual, predicted = form([10, None, 30]), form([30, 5, 10])
    assert errmetrics.mse(actual, predicted, missing="drop") == 400
    assert errmetrics.mse(actual, [30, 5, 10], missing="drop") == 400
    assert math.isnan(errmetrics.mse(actual, predicted))
    with pytest.raises(ValueError, match="missing value at position 1"):
        errmetrics.mse(actual, predicted, missing="raise")
    assert errmetrics.r.base.mean(actual, na_rm=True) == 20
    assert math.isnan(errmetrics.r.metrics.mse(actual, predicted))


def test_only_32_bit_integers_hold_rs_na():
    assert errmetrics.mae(np.int32([4, R_NA, 9]), np.int32([5, 6, 7]), missing="drop") == 1.5
    for number in ([R_NA], np.int64([R_NA]), np.float64([R_NA])):
        assert errmetrics.bias(number, [0]) == R_NA


@pytest.mark.needs("polars", "pyarrow")
def test_a_null_is_rs_na_and_keeps_its_columns_type():
    from errmetrics.r.vectors import as_vector, is_na

    for make in (pa.array, dictionary, pl.Series):
        for values, kind in (([1, None], "integer"), ([True, None], "logical"), ([math.nan, None], "double")):
            vector = as_vector(make(values), "x")
            assert (vector.type, is_na(vector.values).tolist()) == (kind, [False, True])
        assert as_vector(make(["a", None]), "x").values.tolist() == ["a", None]
    long = pl.Series([1.0, None, math.nan, 4.0] * 50_000)
    assert errmetrics.mae(long[3:], np.zeros(len(long) - 3), missing="drop") == pytest.approx(2.5, rel=1e-4)


def test_the_right_values_of_the_field_reports():
    assert errmetrics.mape([-10, 10], [-12, 12]) == pytest.approx(0.2)
    assert errmetrics.mape([12, 15], [10, 20]) == pytest.approx(0.25)
    assert errmetrics.mae(np.array([[1], [2], [3]]), [1, 2, 3]) == 0
    assert errmetrics.mse(np.uint8([10, 30]), np.uint8([30, 10])) == 400
    assert errmetrics.nmae([-2, -4, -9], [-4, -6, -11]) == 0.4
    observed, simulated = [2, 4, 5, 9, 10], [4, 5, 8, 10, 14]
    published = {"r2": 0.3261, "r2_correlation": 0.9071, "kge_2009": 0.5857, "kge_2012": 0.6076}
    assert {name: round(function(name)(observed, simulated), 4) for name in published} == published
    seasonal = [10, 20, 30, 15, 12, 23, 31, 19], [11, 18, 33, 14, 13, 20, 35, 16]
    assert (errmetrics.mase(*seasonal, season=4), round(errmetrics.mase(*seasonal), 4)) == (0.9, 0.2283)


@pytest.mark.needs("pandas")
def test_series_pair_by_position_unless_their_labels_say_otherwise():
    assert errmetrics.mape(pd.Series([10, 20, 40], index=[1, 2, 3]), pd.Series([10, 20, 40])) == 0
    forwards, backwards = pd.Series([1, 2], index=["a", "b"]), pd.Series([1, 2], index=["b", "a"])
    for predicted, weights in ((backwards, None), (forwards, backwards)):
        with pytest.raises(ValueError, match="another order"):
            errmetrics.mae(forwards, predicted, weights=weights)


@pytest.mark.needs("pandas", "pyarrow")
def test_other_libraries_text_dates_and_tables_are_refused():
    for column, message in [
        (pd.Series(["1", "2"]), "predicted must hold numbers"),
        (pd.Series(pd.to_datetime(["2020-01-01"] * 2)), "dates"),
        (dictionary(["1", None]), "position 0 is text"),
        (pa.array([1, None], pa.date32()), "position 0 is a date"),
        (pa.table({"a": [1, 2], "b": [1, 2]}), r"shape is \(2, 2\)"),
    ]:
        with pytest.raises(ValueError, match=message):
            errmetrics.mae([1, 2], column)


@pytest.mark.parametrize(
    ("metric", "option"),
    [
        ("kge", {"method": 2012}),
        ("pbias", {"sign": -1}),
        ("pinball", {"quantile": 90}),
        ("rmsse", {"season": 0}),
    ],
)
def test_a_bad_option_is_refused_by_name(metric, option):
    with pytest.raises(ValueError, match=f"{next(iter(option))} must be"):
        getattr(errmetrics, metric)([1, 2], [2, 4], **option)


def test_importing_loads_r_only_on_first_use_and_no_other_library():
    code = """import sys, errmetrics
assert not {"errmetrics.r", "pandas", "pyarrow"} & sys.modules.keys()
assert errmetrics.r.metrics.mae([1], [3]) == 2
assert not {"pandas", "pyarrow"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("actual", "predicted", "options", "message"),
    [
        ([], [], {}, "actual is empty"),
        ([1, 2], [1], {}, "actual has 2 values and predicted has 1"),
        ([1, "2"], [1, 2], {}, "position 1 is text"),
        ([1, 10**400], [1, 2], {}, "beyond the range of float64 at position 1"),
        ([Decimal("1e-400")], [1], {}, "beyond the range of float64 at position 0"),
        (np.ones((2, 2)), np.ones((2, 2)), {}, r"shape is \(2, 2\)"),
        ([[1, 2], [3]], [1, 2], {}, "nested"),
        ([1j], [1], {}, "complex"),
        (np.array(["2020-01-01"], "M8[D]"), [1], {}, "dates"),
        ({1: 2}, [1], {}, "dict"),
        ([1, 2], [1, None], {"missing": "raise"}, "predicted has a missing value at position 1"),
        ([1], [1], {"missing": "omit"}, "missing must be one of"),
        ([1], [1], {"by": "sd"}, "by must be one of"),
        ([1, 2], [1, 2], {"weights": [1, -1]}, "position 1 is -1"),
        ([1, 2], [1, 2], {"weights": [1, None]}, "finite"),
        ([1, 2], [1, 2], {"weights": [1, math.inf]}, "position 1 is inf"),
        ([1, 2], [1, 2], {"weights": [0, 0]}, "all 0"),
        ([1, 2], [1, 2], {"weights": [1]}, "1 weights for 2 pairs"),
        ([1, 2], [1, 2], {"weights": [1, 1], "by": "iqr"}, "no single meaning"),
    ],
)
def test_bad_input_is_refused_with_its_cause(actual, predicted, options, message):
    with pytest.raises(ValueError, match=message):
        errmetrics.nmae(actual, predicted, **options)


@pytest.mark.parametrize("name", METRICS)
def test_nothing_left_after_dropping_is_nan_with_a_warning(name):
    with pytest.warns(errmetrics.UndefinedMetricWarning) as caught:
        assert math.isnan(function(name)([None, 1], [1, None], missing="drop"))
    assert any("no complete pair" in str(warning.message) for warning in caught)


def test_mase_keeps_the_season_across_a_gap():
    train = [1, 10, None, 20, 3, 40]
    assert errmetrics.mase([5], [8], train=train, season=2, missing="drop") == 3 / 15
    with pytest.raises(ValueError, match="train needs more than season=6"):
        errmetrics.mase([5], [8], train=train, season=6)


@pytest.fixture(scope="module")
def large():
    actual, predicted = np.random.default_rng(0).lognormal(size=(2, 1_100_003))
    predicted[::17] = np.nan
    return actual, predicted


@pytest.mark.parametrize("name", METRICS)
def test_large_input_gives_one_answer_on_any_number_of_threads(name, large, monkeypatch):
    answers = set()
    for threads in (1, 2, 3):
        monkeypatch.setattr(parallel, "thread_count", lambda threads=threads: threads)
        answers.add(function(name)(*large, missing="drop"))
    monkeypatch.setattr("errmetrics.blocks.BLOCK", 10**9)
    [answer] = answers
    assert answer == pytest.approx(function(name)(*large, missing="drop"), rel=1e-12, abs=1e-15)


def test_overflow_and_underflow_are_seen_on_every_thread(large):
    actual = large[0].copy()
    actual[-2] = 3e200
    assert errmetrics.rmse(actual, large[1], missing="drop") == pytest.approx(
        3e200 / (len(actual) * 16 / 17) ** 0.5
    )
    ordinary = errmetrics.rmse(*large, missing="drop")
    tiny = errmetrics.rmse(large[0] * 1e-170, large[1] * 1e-170, missing="drop")
    assert tiny / 1e-170 == pytest.approx(ordinary, rel=1e-12)


@pytest.mark.needs("pandas")
@pytest.mark.parametrize("dtype", ["float64", "float32", "Float64"])
def test_extra_memory_does_not_grow_with_the_input(dtype):
    actual = pd.Series(np.arange(1.0, 4_000_001), dtype=dtype)
    tracemalloc.start()
    errmetrics.nmae(actual, actual, by="range", missing="drop")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16e6
