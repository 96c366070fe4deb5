from contextlib import suppress

import numpy as np
import pytest

import errmetrics
from errmetrics.scoring import METRICS

with suppress(ImportError):
    import pandas as pd
    import pyarrow as pa

pytestmark = pytest.mark.needs("pandas", "pyarrow")


def frame_of(rows, groups, shuffled):
    generator = np.random.default_rng(0)
    keys = np.arange(rows) * groups // rows
    frame = pd.DataFrame(generator.lognormal(size=(rows, 4)), columns=["y", "one", "two", "w"])
    frame.loc[3::41, "one"] = frame.loc[5::97, "y"] = np.nan
    return frame.assign(key=generator.permutation(keys) if shuffled else keys)


def assert_rows_match(table, frame, by, names, **options):
    groups = dict(iter(frame.groupby(by, dropna=False, observed=True)))
    assert len(table) == len(groups) * table.predicted.nunique()
    for (_, row), group in zip(
        table.iterrows(),
        np.repeat(np.fromiter(groups.values(), object), table.predicted.nunique()),
        strict=True,
    ):
        assert row[by].dropna().to_dict() == group[by].astype(object).iloc[0].dropna().to_dict()
        for name in names:
            metric, variant = METRICS[name]
            extra = {key: group[value] if key == "weights" else value for key, value in options.items()}
            extra |= variant
            expected = getattr(errmetrics, metric)(group.y, group[row.predicted], **extra)
            assert row[name] == pytest.approx(expected, rel=1e-11, abs=0, nan_ok=True), name


@pytest.mark.parametrize("missing", ["propagate", "drop"])
@pytest.mark.parametrize("shuffled", [False, True])
def test_each_group_gets_what_the_function_gives_it(shuffled, missing):
    frame = frame_of(300, 12, shuffled)
    table = errmetrics.score(
        frame, actual="y", predicted=["one", "two"], by="key", metrics=METRICS, missing=missing
    )
    assert list(table.columns) == ["key", "predicted", *METRICS]
    assert_rows_match(table, frame, ["key"], METRICS, missing=missing)


KEYS = {
    "sparse": lambda key: key * 7,
    "negative": lambda key: 2 - key,
    "text with gaps": lambda key: key.map("site {}".format).where(key != 2),
    "objects with gaps": lambda key: key.astype(str).astype(object).where(key != 2, None),
    "categories, some unused": lambda key: pd.Categorical(key, categories=range(9, -1, -1)),
    "floats with gaps": lambda key: (key / 2).where(key != 1),
    "32 bits": lambda key: key.astype("int32"),
    "nullable": lambda key: key.astype("Int64").where(key != 1),
    "dates": lambda key: pd.to_datetime(key, unit="D", utc=True),
}


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("by", [["key"], ["half", "key"]])
@pytest.mark.parametrize("keys", KEYS)
@pytest.mark.parametrize("rows", [200, 20_000])
def test_any_kind_of_key(rows, keys, by, shuffled):
    frame = frame_of(rows, 5, shuffled)
    frame = frame.assign(key=KEYS[keys](frame.key), half=frame.index // (rows // 2))
    table = errmetrics.score(frame, actual="y", predicted="two", by=by, metrics="mae", missing="drop")
    assert_rows_match(table, frame, by, ["mae"], missing="drop")


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("keys", ["sparse", "text with gaps"])
def test_groups_that_span_blocks_and_threads(keys, shuffled):
    frame = frame_of(1_200_000, 7, shuffled).assign(
        key=lambda f: KEYS[keys](pd.Series(range(7))).take(f.key).values
    )
    names = ["rmse", "nmae_range", "nse"]
    table = errmetrics.score(
        frame, actual="y", predicted="one", by="key", metrics=names, missing="drop", weights="w"
    )
    assert_rows_match(table, frame, ["key"], names, missing="drop", weights="w")


@pytest.mark.filterwarnings("ignore:.*too large or too small")
@pytest.mark.parametrize("scale", [1e-321, 1e-170, 1e154, 5e306])
def test_a_group_that_overflows_or_underflows_is_right_and_spares_the_others(scale):
    frame = frame_of(120, 4, shuffled=True)
    frame.loc[frame.key == 2, ["y", "one"]] *= scale
    table = errmetrics.score(frame, actual="y", predicted="one", by="key", metrics=METRICS, missing="drop")
    assert_rows_match(table, frame, ["key"], METRICS, missing="drop")
    assert np.isfinite(table.nse).all()
    names = ["rmse", "kge", "mape"]
    table = errmetrics.score(frame, actual="y", predicted="two", by="key", metrics=names, weights="w")
    assert_rows_match(table, frame, ["key"], names, weights="w")


def test_a_result_beyond_doubles_is_nan_with_a_warning():
    frame = pd.DataFrame({"g": [1, 2, 3], "y": [1e200, 3, 1e-200], "f": 0})
    with pytest.warns(errmetrics.UndefinedMetricWarning, match="mse of 'f'.*too large or too small"):
        table = errmetrics.score(frame, actual="y", predicted="f", by="g", metrics=["mse", "rmse"])
    np.testing.assert_array_equal(table[["mse", "rmse"]].T, [[np.nan, 9, np.nan], [1e200, 3, 1e-200]])


def test_quartiles_further_apart_than_a_double_reaches():
    frame = pd.DataFrame({"y": [-1e308, 1e308], "f": [-1e308, 0]})
    assert errmetrics.score(frame, actual="y", predicted="f", metrics="nmae_iqr").nmae_iqr.item() == 0.5


@pytest.mark.parametrize(
    "column",
    [
        lambda x: np.int32([-(2**31) if value is None else value for value in x]),
        lambda x: pd.arrays.ArrowExtensionArray(pa.array(x).dictionary_encode()),
    ],
    ids=["R's integers", "Arrow dictionary"],
)
def test_rs_na_and_arrows_null_are_missing_as_values_and_as_keys(column):
    frame = pd.DataFrame({"g": column([7, 7, 7, None]), "y": column([4, None, 9, 1]), "f": [5, 6, 7, 7]})
    table = errmetrics.score(frame, actual="y", predicted="f", by="g", metrics="mae", missing="drop")
    assert (table.g.isna().tolist(), table.mae.tolist()) == ([False, True], [1.5, 6])


def test_pinball_takes_its_quantile():
    frame = pd.DataFrame({"y": [10, 20], "f": [6, 22]})
    assert (
        errmetrics.score(frame, actual="y", predicted="f", metrics="pinball", quantile=0.75).pinball[0]
        == 1.75
    )


def test_without_keys_the_frame_is_one_group():
    frame = pd.DataFrame({"y": [1, 2, 4, 8], "f": [2, 2, 3, 5]})
    table = errmetrics.score(frame, actual="y", predicted="f", metrics=["mae", "mase"], season=2)
    assert table.to_dict("records") == [{"predicted": "f", "mae": 1.25, "mase": 1.25 / 4.5}]


def test_an_undefined_group_warns_and_spares_the_others():
    frame = pd.DataFrame({"g": [1, 2], "y": [0, 4], "f": [1, 5]})
    with pytest.warns(errmetrics.UndefinedMetricWarning, match="mape of 'f'.*actual value is 0"):
        assert errmetrics.score(frame, actual="y", predicted="f", by="g").mape.tolist() == [np.inf, 0.25]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"predicted": "g"}, "no column 'g'"),
        ({"predicted": "site"}, "'site' must hold numbers"),
        ({"metrics": "maee"}, "each metric must be one of"),
        ({"metrics": []}, "at least one"),
        ({"by": "mae"}, "its own column 'mae'"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    frame = pd.DataFrame({"y": [1], "f": [2], "site": ["a"], "mae": [0]})
    with pytest.raises(ValueError, match=message):
        errmetrics.score(frame, **{"actual": "y", "predicted": "f", **options})


def test_columns_with_two_levels():
    frame = pd.DataFrame({("k", ""): [1, 2], ("y", "a"): [1, 2], ("y", "p"): [2, 4]})
    table = errmetrics.score(frame, actual=("y", "a"), predicted=[("y", "p")], by=[("k", "")], metrics="mae")
    assert (table["predicted"].tolist(), table["mae"].tolist()) == ([("y", "p")] * 2, [1, 2])
