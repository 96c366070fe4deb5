import numpy as np
import pandas as pd
import pytest

import errmetrics
from errmetrics.scoring import METRICS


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
            assert row[name] == pytest.approx(expected, rel=1e-11, nan_ok=True), name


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
    "nullable": lambda key: key.astype("Int64").where(key != 1),
    "dates": lambda key: pd.to_datetime(key, unit="D", utc=True),
}


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("by", [["key"], ["half", "key"]])
@pytest.mark.parametrize("keys", KEYS)
def test_any_kind_of_key(keys, by, shuffled):
    frame = frame_of(200, 5, shuffled).assign(key=lambda f: KEYS[keys](f.key), half=lambda f: f.index // 100)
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
