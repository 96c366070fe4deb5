import math
import statistics
import tracemalloc
from decimal import Decimal
from fractions import Fraction
from functools import partial
from operator import itemgetter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import errmetrics
from errmetrics import parallel
from errmetrics.scoring import METRICS

pytestmark = pytest.mark.filterwarnings("error")


def function(name):
    metric, options = METRICS[name]
    return partial(getattr(errmetrics, metric), **options)


def exact(name, actual, predicted):
    """Each definition in exact arithmetic, written apart from errmetrics."""
    a, p, mean = [*map(Fraction, actual)], [*map(Fraction, predicted)], statistics.mean
    errors = [x - y for x, y in zip(a, p, strict=True)]
    mae, mse = mean(map(abs, errors)), mean(e * e for e in errors)
    msle = mean(
        ((1 + Decimal(x)).ln() - (1 + Decimal(y)).ln()) ** 2 for x, y in zip(actual, predicted, strict=True)
    )
    low, _, high = statistics.quantiles(a, method="inclusive")
    spreads = {"mean": mean(a), "range": max(a) - min(a), "iqr": high - low, "sd": statistics.stdev(a)}
    metric, options = METRICS[name]
    spread = spreads[options.get("by", "mean")]
    covariance = mean((x - mean(a)) * (y - mean(p)) for x, y in zip(a, p, strict=True))
    pearson = covariance / (statistics.pstdev(a) * statistics.pstdev(p))
    variability = statistics.stdev(p) / statistics.stdev(a)
    if options.get("method") == "2012":
        variability = (statistics.stdev(p) / mean(p)) / (statistics.stdev(a) / mean(a))
    too_high = options.get("sign") == "predicted_minus_actual"
    return {
        "pbias": (sum(p) - sum(a) if too_high else sum(a) - sum(p)) / sum(a),
        "pinball": mae / 2,
        "r2": 1 - mse / statistics.pvariance(a),
        "r2_correlation": pearson**2,
        "kge": 1 - math.dist((pearson, variability, mean(p) / mean(a)), (1, 1, 1)),
        "rmsse": math.sqrt(mse / mean((a[t] - a[t - 1]) ** 2 for t in range(1, len(a)))),
        "mae": mae,
        "mdae": statistics.median(map(abs, errors)),
        "mse": mse,
        "rmse": math.sqrt(mse),
        "msle": msle,
        "rmsle": msle.sqrt(),
        "bias": mean(errors),
        "mape": mean(abs(e / x) for e, x in zip(errors, a, strict=True)),
        "smape": mean(2 * abs(x - y) / (x + y) for x, y in zip(a, p, strict=True)),
        "wape": mae / mean(a),
        "nse": 1 - mse / statistics.pvariance(a),
        "mase": mae / mean(abs(a[t] - a[t - 1]) for t in range(1, len(a))),
        "nmae": mae / spread,
        "nrmse": math.sqrt(mse) / spread,
    }[metric]


values = st.integers(1, 10**4).map(lambda hundredths: hundredths / 100)
pairs = st.lists(st.tuples(values, values), min_size=3, max_size=20, unique_by=(itemgetter(0), itemgetter(1)))


@given(pairs)
def test_every_metric_is_its_definition_in_exact_arithmetic(data):
    actual, predicted = zip(*data, strict=True)
    for name in METRICS:
        value = function(name)(actual, predicted)
        assert type(value) is float
        assert value == pytest.approx(float(exact(name, actual, predicted)), rel=1e-11, abs=1e-13), name


@given(pairs, st.data())
def test_dropping_removes_whole_pairs_and_weights_are_repeats(data, more):
    actual, predicted = map(np.array, zip(*data, strict=True))
    counts = more.draw(st.lists(st.integers(1, 3), min_size=len(data), max_size=len(data)))
    gappy = [999, *actual, None], [None, *predicted, 999]
    for name in set(METRICS) - {"mase", "rmsse"}:
        metric = function(name)
        assert metric(*gappy, missing="drop") == metric(actual, predicted)
        assert math.isnan(metric(*gappy))
        if not name.endswith(("mdae", "iqr", "sd")):
            weighted = metric([0, *actual], [math.inf, *predicted], weights=[0, *counts])
            assert weighted == pytest.approx(
                metric(actual.repeat(counts), predicted.repeat(counts)), abs=1e-12
            )


FORMS = {
    "list": lambda x: [None if value is np.nan else value for value in x],
    "tuple with pd.NA": lambda x: tuple(pd.NA if value is np.nan else value for value in x),
    "column": lambda x: np.array(x).reshape(-1, 1),
    "float32": lambda x: np.array(x, np.float32),
    "masked uint8": lambda x: np.ma.array(np.nan_to_num(x).astype(np.uint8), mask=np.isnan(x)),
    "Series": pd.Series,
    "shifted Series": lambda x: pd.Series(x, index=np.arange(len(x)) + int(x[0])),
    "object Series": lambda x: pd.Series(x, dtype=object),
    "Int64": lambda x: pd.Series(x, dtype="Int64"),
    "Arrow": lambda x: pd.Series(x, dtype="float64[pyarrow]"),
    "categorical": lambda x: pd.Series(x, dtype="category"),
    "one-column frame": lambda x: pd.DataFrame({"x": x}),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_form_of_input_gives_the_same_number(form):
    actual, predicted = FORMS[form]([10, np.nan, 30]), FORMS[form]([30, 5, 10])
    assert errmetrics.mse(actual, predicted, missing="drop") == 400
    assert errmetrics.mse(actual, [30, 5, 10], missing="drop") == 400
    assert math.isnan(errmetrics.mse(actual, predicted))


def test_the_right_values_of_the_field_reports():
    assert errmetrics.mape([-10, 10], [-12, 12]) == pytest.approx(0.2)
    assert errmetrics.mape([12, 15], [10, 20]) == pytest.approx(0.25)
    assert errmetrics.mae(np.array([[1], [2], [3]]), [1, 2, 3]) == 0
    assert errmetrics.mape(pd.Series([10, 20, 40], index=[1, 2, 3]), pd.Series([10, 20, 40])) == 0
    assert errmetrics.mse(np.uint8([10, 30]), np.uint8([30, 10])) == 400
    assert errmetrics.nmae([-2, -4, -9], [-4, -6, -11]) == 0.4


@pytest.mark.parametrize(
    ("actual", "predicted", "options", "message"),
    [
        ([], [], {}, "actual is empty"),
        ([1, 2], [1], {}, "actual has 2 values and predicted has 1"),
        ([1, "2"], [1, 2], {}, "position 1 is text"),
        ([1, 2], pd.Series(["1", "2"]), {}, "predicted must hold numbers"),
        (np.ones((2, 2)), np.ones((2, 2)), {}, r"shape is \(2, 2\)"),
        ([[1, 2], [3]], [1, 2], {}, "nested"),
        ([1j], [1], {}, "complex"),
        (pd.Series(pd.to_datetime(["2020-01-01"])), [1], {}, "dates"),
        ({1: 2}, [1], {}, "dict"),
        (pd.Series([1, 2], index=["a", "b"]), pd.Series([1, 2], index=["b", "a"]), {}, "another order"),
        ([1, 2], [1, None], {"missing": "raise"}, "predicted has a missing value at position 1"),
        ([1], [1], {"missing": "omit"}, "missing must be one of"),
        ([1], [1], {"by": "sd"}, "by must be one of"),
        ([1, 2], [1, 2], {"weights": [1, -1]}, "position 1 is -1"),
        ([1, 2], [1, 2], {"weights": [1, None]}, "finite"),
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


@pytest.mark.parametrize("dtype", ["float64", "float32", "Float64"])
def test_extra_memory_does_not_grow_with_the_input(dtype):
    actual = pd.Series(np.arange(1.0, 4_000_001), dtype=dtype)
    tracemalloc.start()
    errmetrics.nmae(actual, actual, by="range", missing="drop")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16e6
