"""R's values go both ways exactly, and a port's result is compared on what it means, in any container."""

import datetime
from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.core.comparison import agree, compared_part, compared_values, differences, not_compared
from rparity.core.from_python import as_outcome
from rparity.core.to_python import to_python
from rparity_fixtures import NA, Fixture, RValue, read_fixtures, write_fixtures
from rparity_fixtures.classes import dates, factor, frame, named_list, series, text, times
from rparity_reference.recording import Recording
from rparity_reference.session import RFunction, RSession

pytestmark = pytest.mark.needs("R")

Frame, Series, nan = pd.DataFrame, pd.Series, np.nan
DAY = datetime.date(2020, 2, 29)
MONTHS = pd.date_range("2001-11-01", periods=3, freq="MS")
DAYS = pd.date_range("2020-02-29", periods=2)
SCORES = Frame({"site": ["b", "a"], "n": [3, 4], "mae": [0.5, 1.5]})
BY_SITE = SCORES.set_index("site")
GRID = Frame([[1, 3], [2, 4]], ["a", "b"], ["x", "y"])
SAME = ""


@pytest.fixture(scope="module")
def session():
    with RSession() as session:
        yield session


@pytest.fixture(scope="module")
def r(session):
    """Return a function that gives the outcome of an R expression."""
    evaluate, known = (
        RFunction("evaluate", code="function(code) eval(str2lang(code), asNamespace('stats'))"),
        {},
    )

    def outcome(code):
        if code not in known:
            [known[code]] = session.answer(evaluate, [{"code": RValue.of_option(code)}])
            assert known[code].error is None
        return known[code]

    return outcome


# For each R result: what a port might return, and the kinds of difference between the two.
RESULTS = {
    "matrix(1:6, 2)": [
        (np.array([[1, 3, 5], [2, 4, 6]]), SAME),
        ([[1, 3, 5], [2, 4, 6]], SAME),
        (Frame([[1, 3, 5], [2, 4, 6]]), SAME),
        (np.array([[1, 2], [3, 4], [5, 6]]), "shape"),
        (np.array([[1, 4], [2, 5], [3, 6]]), "shape"),
        ([[1, 2], [3, 4], [5, 6]], "shape"),
        ([1, 2, 3, 4, 5, 6], "shape"),
        ([[1, 2, 3], [4, 5, 6]], "value"),
        ([[1, 3, 5], [2, 4]], "shape"),
    ],
    'matrix(1:4, 2, dimnames = list(c("a", "b"), c("x", "y")))': [
        (GRID, SAME),
        (GRID.iloc[::-1, ::-1], SAME),
        (GRID.reset_index(), SAME),
        (GRID.to_dict(), SAME),
        (GRID.to_dict("index"), SAME),
        (Frame(GRID.to_numpy()), SAME),
        (GRID.T, "names"),
        (GRID.to_numpy().T, "value"),
        (GRID.set_axis(["b", "a"]), "value"),
        (GRID.set_axis(["a", "c"]), "names"),
        (GRID.set_axis(["x", "x"], axis=1), "names"),
        (Frame({"extra": [7, 8], "x": [1, 2], "y": [3, 4]}), "shape"),
        ({"a": {"x": 1, "y": 3}, "b": {"y": 2, "x": 4}}, "value"),
    ],
    "table(truth = c(0, 0, 0, 2), guess = c(0, 0, 2, 2))": [
        (pd.crosstab(Series([0, 0, 0, 2]), Series([0, 0, 2, 2])), SAME),
        (pd.crosstab(Series([0, 0, 2, 2]), Series([0, 0, 0, 2])), "value"),
        (pd.crosstab(Series([0, 0, 0, 2]), Series([0, 0, 1, 1])), "names"),
    ],
    'array(1:8, c(2, 2, 2), list(c("a", "b"), NULL, NULL))': [
        ([[[1, 5], [3, 7]], [[2, 6], [4, 8]]], SAME),
        ({"b": [[2, 6], [4, 8]], "a": [[1, 5], [3, 7]]}, SAME),
        ({"b": [[1, 5], [3, 7]], "a": [[2, 6], [4, 8]]}, "value"),
        (np.arange(1, 9).reshape(2, 2, 2), "value"),
    ],
    'matrix(1:2, 1, dimnames = list("Test set", c("ME", "MAE")))': [
        ({"MAE": 2, "ME": 1}, SAME),
        (Frame({"ME": [1], "MAE": [2]}, ["Test set"]), SAME),
        ({"MAE": 1, "ME": 2}, "value"),
        (np.array([[1], [2]]), "shape"),
    ],
    "list(c(1, 2), 3)": [
        ([[1, 2], [3]], SAME),
        ((np.array([1, 2]), 3), SAME),
        ([[1], [2, 3]], "shape"),
        ([1, 2, 3], "shape"),
    ],
    "list(a = 1, b = list(c = 2, d = 3), e = NULL)": [
        ({"b": {"d": 3, "c": 2}, "a": 1}, SAME),
        (namedtuple("Result", "a b e")(1, Series({"c": 2, "d": 3}), None), SAME),
        ({"a": 1}, "names"),
        ({"a": 1, "b": {"c": 2}}, "names"),
        ({"a": 1, "c": 2, "d": 3}, "names"),
        ({"a": 1, "b": {"c": 3, "d": 2}}, "value"),
        ({"a": 1, "b": [2, 3], "e": 0}, "shape"),
        ({"a": 1, "b": [2, 3], "f": 0}, "names"),
    ],
    "c(e = 1, E = 2)": [
        ({"E": 2, "e": 1}, SAME),
        (Series({"E": 2, "e": 1}), SAME),
        ((1, 2), SAME),
        ({"E": 1, "e": 2}, "value"),
        (Series({"E": 1, "e": 2}), "value"),
        ({"e": 1}, "shape"),
    ],
    "c(a = 1, a = 2, b = 3)": [
        (Series([3, 1, 2], ["b", "a", "a"]), SAME),
        (Series([2, 1, 3], ["a", "a", "b"]), "value"),
        (Series([1, 2, 3], ["a", "b", "b"]), "names"),
        ({"a": 2, "b": 3}, "shape"),
    ],
    "tapply(c(5, 6), 1:2, sum)": [
        (Series([6, 5], pd.Index([2, 1], name="day")), SAME),
        (Series([5, 6], [0, 1]), SAME),
        (Frame({"day": [2, 1], "total": [6, 5]}), SAME),
        (Series([5, 6], pd.Index([0, 1], name="day")), "names"),
        (Series([5, 6], [2, 1]), "value"),
    ],
    "c(`2001` = 5, `2002` = 6)": [
        (Series([5, 6], range(2001, 2003)), SAME),
        (Series([5, 6], pd.period_range("2001", periods=2, freq="Y")), SAME),
        (Series([5, 6], range(2000, 2002)), "names"),
        (Series([5, 6], pd.period_range("2002", periods=2, freq="Y")), "names"),
    ],
    "c(`2001-11` = 1, `2001-12` = 2, `2002-01` = 3)": [
        (Series([1, 2, 3], MONTHS.to_period()), SAME),
        (Series([1, 2, 3], MONTHS.shift(1)), "names"),
    ],
    "table(c(1e5, 2, 2))": [({2: 2, 100000: 1}, SAME), ({2: 2, 100001: 1}, "names")],
    "c(`01` = 1, `1.10` = 2)": [({"1": 1, "1.10": 2}, "names"), ({"01": 1, "1.1": 2}, "names")],
    "c(`TRUE` = 5)": [(Series([5], [True]), SAME), (Series([5], [False]), "names")],
    'c("NA", NA)': [
        (["NA", None], SAME),
        (["NA", nan], SAME),
        (["NA", "NA"], "value"),
        ([None, None], "value"),
    ],
    'factor(c("b", NA, "a"), c("b", "a"))': [
        (pd.Categorical(["b", None, "a"], ["b", "a"]), SAME),
        (["b", None, "a"], SAME),
        (pd.Categorical(["b", None, "a"]), "levels"),
        (pd.Categorical.from_codes([0, -1, 1], ["x", "y"]), "levels value"),
        (["b", "NA", "a"], "value"),
        ([1, nan, 2], "value"),
    ],
    'as.Date("2020-02-29")': [
        (DAY, SAME),
        (np.datetime64(DAY), SAME),
        (pd.Timestamp(DAY), SAME),
        (18321, "type"),
        (DAY.replace(day=28), "value"),
        (pd.Timestamp("2020-02-29 12:00"), "value"),
        (pd.NaT, "value"),
    ],
    'as.POSIXct("2020-02-29 09:00", "Asia/Tokyo")': [
        (pd.Timestamp("2020-02-29 09:00", tz="Asia/Tokyo"), SAME),
        (pd.Timestamp("2020-02-29 00:00", tz="UTC"), SAME),
        (pd.Timestamp("2020-02-29 09:00"), "value"),
        (pd.Timestamp("2020-02-29 09:00:00.001", tz="Asia/Tokyo"), "value"),
    ],
    'as.difftime(3, units = "days")': [
        (datetime.timedelta(days=3), SAME),
        (3, SAME),
        (datetime.timedelta(seconds=3), "value"),
    ],
    "3": [(datetime.timedelta(seconds=3), "type"), ("3", "type"), (None, "value"), ([], "shape")],
    "c(3, 3)": [([3, datetime.timedelta(seconds=3)], "shape"), (3, "shape")],
    "1.1e-13": [(1.1e-13 * (1 + 1e-13), SAME), (0, "value"), (1.2e-13, "value")],
    "ts(1:3, start = c(2001, 11), frequency = 12)": [
        ([1, 2, 3], SAME),
        (Series([1, 2, 3], MONTHS), SAME),
        (Series([1, 2, 3], MONTHS.to_period()), SAME),
        (Series([1, 2, 3], MONTHS + pd.offsets.MonthEnd()), SAME),
        (Series([1, 2, 3], range(40, 43)), SAME),
        (Series([1, 2, 3], pd.date_range("2001-11-01", periods=3)), "times"),
        (Series([1, 2, 3], MONTHS.shift(1)), "times"),
        (dict(zip(MONTHS.shift(1), [1, 2, 3], strict=True)), "times"),
    ],
    "ts(1:2, start = 1871)": [
        (Series([1, 2], pd.Index([1871, 1872], name="year")), SAME),
        (Series([1, 2], pd.Index([1872, 1873], name="year")), "times"),
    ],
    "ts(cbind(x = 1:3, y = 4:6), start = c(2001, 11), frequency = 12)": [
        (Frame({"y": [4, 5, 6], "x": [1, 2, 3]}, MONTHS), SAME),
        (Frame({"x": [1, 2, 3], "y": [4, 5, 6]}, MONTHS.shift(1)), "times"),
    ],
    'structure(1:2, index = as.Date("2020-02-29") + 0:1, class = "zoo")': [
        (Series([1, 2], DAYS), SAME),
        (dict(zip(DAYS.date, [1, 2], strict=True)), SAME),
        (Series([1, 2], DAYS.shift(1)), "times"),
        (dict(zip(DAYS.date[::-1], [1, 2], strict=True)), "times"),
    ],
    'structure(1:2, index = 5:6, class = "zoo")': [
        (Series([1, 2], [5, 6]), SAME),
        (Series([1, 2], [6, 7]), "times"),
    ],
    'structure(1:3, index = structure(2001 + 10:12 / 12, class = "yearmon"), class = "zoo")': [
        (Series([1, 2, 3], MONTHS), SAME),
        (Series([1, 2, 3], MONTHS.shift(1)), "times"),
    ],
    'data.frame(site = factor(c("b", "a"), c("b", "a")), n = 3:4, mae = c(0.5, 1.5))': [
        (SCORES, SAME),
        (BY_SITE, SAME),
        (SCORES.iloc[:, ::-1], SAME),
        (SCORES.to_dict("list"), SAME),
        (SCORES.to_dict("records"), SAME),
        (BY_SITE.to_dict(), SAME),
        (BY_SITE.to_dict("index"), SAME),
        ({"n": {"b": 3, "a": 4}, "mae": {"a": 1.5, "b": 0.5}}, SAME),
        ({"n": {"b": 3, "a": 4}, "mae": {"a": 0.5, "b": 1.5}}, "value"),
        (SCORES[::-1], "order"),
        (SCORES[::-1].assign(mae=[1.5, 0.6]), "order value"),
        (SCORES.assign(site=["a", "b"]), "order value"),
        (SCORES.astype({"site": "category"}), "levels"),
        (SCORES[:1], "shape"),
        (SCORES[:0], "shape"),
        (SCORES.iloc[[0, 1, 1]], "shape"),
        (SCORES.assign(site=["b", "c"]), "shape"),
        (SCORES.assign(extra=0), "names"),
        (SCORES.drop(columns="n"), "names"),
        (SCORES.drop(columns="site"), "names"),
        (BY_SITE["mae"], "names"),
        (SCORES.set_axis(["site", "mae", "n"], axis=1), "value"),
        ([{"site": "b", "n": 3, "mae": {"x": 0.5, "y": 9}}, {"site": "a", "n": 4, "mae": 1.5}], "shape"),
        (None, "shape"),
    ],
    'data.frame(x = 1:2, y = 3:4, row.names = c("a", "b"))': [
        (GRID, SAME),
        (GRID.reset_index(), SAME),
        (GRID.to_numpy(), SAME),
        (GRID[::-1], "order"),
        (GRID.set_axis(["b", "a"]), "order value"),
        (GRID.set_axis(["a", "c"]), "shape"),
        ({"x": {"a": 1, "b": 2}, "y": {"b": 3, "a": 4}}, "value"),
        (GRID.to_numpy().T, "shape value"),
    ],
    'data.frame(g = c("NA", NA), x = 1:2)': [
        (Frame({"g": ["NA", None], "x": [1, 2]}), SAME),
        (Frame({"g": [None, "NA"], "x": [1, 2]}), "value"),
    ],
    'data.frame(day = as.Date("2020-02-29") + 0:1, x = c(0.5, 1.5))': [
        (Series([0.5, 1.5], DAYS), SAME),
        (Series([0.5, 1.5], DAYS.shift(1)), "shape value"),
        (Frame({"day": [18321, 18322], "x": [0.5, 1.5]}), "type"),
    ],
    "data.frame(x = c(0.5, 1.5), y = c(2.5, 2.5))": [(Frame({"x": [1.5, 0.5], "y": 2.5}), "order")],
    "aggregate(list(e = 1:4), list(g = c(7, 7, 8, 8)), function(x) c(lo = min(x), hi = max(x)))": [
        (Frame({"g": [7, 8], "e": [1, 3]}), "names"),
        (Frame({"g": [7, 8], "e_hi": [2, 4], "e_lo": [1, 3]}), SAME),
        (
            Frame({"g": [7, 7, 8, 8], "e": [1, 2, 3, 4]})
            .groupby("g")
            .agg({"e": [("lo", "min"), ("hi", "max")]}),
            SAME,
        ),
        (Frame({"g": [7, 8], "e_lo": [2, 4], "e_hi": [1, 3]}), "value"),
    ],
    "data.frame(NMB = 0.5)": [(0.5, SAME), ({"nmb": 0.5}, SAME), ({"MB": 0.5}, "names")],
    'structure(list(p.value = 1e-23, method = "A test", fit = sum), class = "htest")': [
        ({"p_value": 1e-23}, SAME),
        ({"p_value": 0}, "value"),
        ({"p_value": 1e-23, "df": 3}, "names"),
        ({}, "shape"),
        (1e-23, "shape"),
    ],
}


@pytest.mark.parametrize(
    ("code", "result", "kinds"),
    [
        pytest.param(code, *row, id=f"{code}-{number}")
        for code, rows in RESULTS.items()
        for number, row in enumerate(rows)
    ],
)
def test_a_result_is_compared_on_what_it_means(r, code, result, kinds):
    expected, got = r(code), as_outcome(result)
    assert {difference.kind for difference in differences(expected, got)} == set(kinds.split())
    assert agree(expected, got) is (kinds == SAME)


@pytest.mark.parametrize(
    ("code", "result", "place"),
    [
        ("list(a = 1, b = list(c = 2:3))", {"a": 1, "b": {"c": [2, 9]}}, ("b$c[2]", "3", "9")),
        ('matrix(1:4, 2, dimnames = list(c("a", "b"), c("x", "y")))', [[1, 3], [9, 4]], ("[b, x]", "2", "9")),
        ('data.frame(site = c("b", "a"), n = 3:4, mae = c(0.5, 9))', SCORES, ("site = a: mae", "9", "1.5")),
        ('data.frame(site = "b", n = 3, mae = 0.5)', SCORES, ("site = a", "no row", "a row")),
    ],
)
def test_a_difference_is_shown_by_its_path_and_what_agrees_is_left_out(r, code, result, place):
    assert [difference[1:] for difference in differences(r(code), as_outcome(result))] == [place]


def test_a_classed_list_is_compared_on_the_parts_that_the_port_returns(r):
    expected = r('structure(list(mean = 1:2, lower = NA, method = "Naive"), class = "forecast")')
    assert not_compared(expected, as_outcome({"mean": [1, 2]})) == ["lower", "method"]
    assert compared_part(expected, as_outcome({"mean": [1, 2]})).values[0] == expected.value.values[0]
    assert compared_values(expected, as_outcome({"mean": [1, 2]}))
    assert not compared_values(expected, as_outcome({"lower": None}))


def test_a_port_gets_each_class_in_its_python_form(r):
    def given(code, container="arrays"):
        return to_python(r(code).value, container)

    labels = given('factor(c("b", NA), c("z", "b"))')
    assert (list(labels.categories), list(labels.codes)) == (["z", "b"], [1, -1])
    assert given('as.Date("2020-02-29") + c(0, NA)').tolist() == [DAY, None]
    assert given("matrix(1:6, 2)").tolist() == given("matrix(1:6, 2)", "lists") == [[1, 3, 5], [2, 4, 6]]
    assert given("list(a = 1:2, b = list(c = NULL))", "lists") == {"a": [1, 2], "b": {"c": None}}
    monthly = "ts(1:3, start = c(2001, 11), frequency = 12)"
    assert given(monthly).tolist() == [1, 2, 3]
    assert (list(given(monthly, "series").index), given(monthly, "series").index.freqstr) == (
        list(MONTHS),
        "MS",
    )
    table = given('data.frame(at = as.POSIXct("2020-02-29 09:00", "Asia/Tokyo"), n = 1L, g = factor("u"))')
    assert (table.at[0, "at"].hour, table.n.dtype, table.g.dtype) == (9, np.int64, "category")


@pytest.mark.parametrize("container", ["arrays", "series", "lists"])
def test_a_port_that_returns_its_argument_agrees_with_it(r, container):
    for code in RESULTS:
        if "htest" not in code:
            assert agree(r(code), as_outcome(to_python(r(code).value, container))), code


_TEXTS = st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), max_size=4) | st.just(
    "NA"
)


@st.composite
def vectors(draw, count):
    def entries(strategy):
        return draw(st.lists(strategy | st.none(), min_size=count, max_size=count))

    doubles = st.floats(allow_nan=False) | st.sampled_from([nan, NA])
    makers = [
        lambda: RValue.of(entries(doubles)),
        lambda: RValue.of(entries(st.integers(1 - 2**31, 2**31 - 1)), "integer"),
        lambda: RValue.of(entries(st.booleans()), "logical"),
        lambda: text(entries(_TEXTS)),
        lambda: factor(
            entries(st.integers(1, 2)), draw(st.lists(_TEXTS, min_size=2, max_size=3, unique=True))
        ),
        lambda: dates(entries(st.integers(-90_000, 90_000))),
        lambda: times(entries(st.floats(-4e9, 4e9)), draw(st.sampled_from(["UTC", "Asia/Tokyo"]))),
    ]
    return draw(st.sampled_from(makers))()


@st.composite
def flat_values(draw):
    rows = draw(st.integers(0, 3))
    names = draw(st.lists(_TEXTS, min_size=rows, max_size=rows))
    numbers = RValue.of(draw(st.lists(st.floats(allow_nan=False), min_size=2 * rows, max_size=2 * rows)))
    choices = [
        draw(vectors(rows)),
        draw(vectors(rows)).having({"names": text(names)}),
        numbers.having({"dim": RValue.of([rows, 2], "integer")}),
        series(numbers, draw(st.sampled_from([1, 12, 365.25])), 2001.5),
        frame({"a": draw(vectors(rows)), "b é": draw(vectors(rows))}),
    ]
    return draw(st.sampled_from(choices))


def _lists(members):
    named = st.dictionaries(_TEXTS, members, min_size=1, max_size=3).map(named_list)
    return named | st.lists(members, max_size=3).map(lambda values: RValue.of(values, "list"))


@given(st.recursive(flat_values(), _lists, max_leaves=4))
def test_any_value_survives_a_fixture_r_and_a_recording(session, tmp_path_factory, value):
    path, same = tmp_path_factory.getbasetemp() / "values.json", RFunction("same", code="function(x) x")
    write_fixtures(path, [Fixture("case", {"x": value})])
    [fixture] = read_fixtures(path)
    [outcome] = session.answer(same, [fixture.inputs])
    Recording.of(session.header(same), [("case", "input", outcome)]).write(path)
    assert Recording.read(path).entries["case"].outcome.value == value
