"""When R's result and a port's are the same, and what kind of difference there is if not."""

from dataclasses import replace

import numpy as np
import pytest

from rparity.core.comparison import agree, compared_part, compared_values, differences
from rparity.core.containers import LEFT_OUT
from rparity_fixtures import NA, Outcome, RValue, flat
from rparity_fixtures.classes import dates, factor, frame, series, text, times
from rparity_fixtures.value import NULL
from verdict.making import ERROR, HANG, answer, classed, value

FUNCTION = RValue("other", ("a function",))


def named(**entries):
    return value(list(entries.values())).having({"names": text(entries)})


def unnamed(*members):
    return RValue.of(map(value, members), "list")


def array(numbers, *dim, labels=None):
    dimnames = labels and unnamed(*(text(axis) if axis else NULL for axis in labels))
    return value(numbers).having({"dim": RValue.of(dim, "integer"), "dimnames": dimnames})


def table(rows="", **columns):
    made = frame({name: value(column) for name, column in columns.items()})
    return made.having({"row.names": text(rows)}) if rows else made


def duration(number, units):
    return value([number]).having({"class": text(["difftime"]), "units": text([units])})


def allowed(given, allowance):
    return replace(value(given), allowance=allowance)


SQUARE = array([1, 2, 3, 4], 2, 2, labels=["ab", "cd"])
OTHER_SQUARE = array([1, 2, 3, 4], 2, 2, labels=["ab", "ce"])


def kinds(expected, got):
    """Return the kind of each difference. There is none exactly if the two agree."""
    expected, got = answer(expected), answer(got)
    found = [difference.kind for difference in differences(expected, got)]
    assert agree(expected, got) is (not found)
    return " ".join(found)


def rows(*cases):
    return pytest.mark.parametrize(("expected", "got", "found"), cases)


@rows(
    (ERROR, Outcome(error="in other words"), ""),
    (ERROR, HANG, "error"),
    (HANG, ERROR, "error"),
    (ERROR, NULL, "error"),
    (NULL, ERROR, "error"),
)
def test_an_error_agrees_only_with_an_error(expected, got, found):
    assert kinds(expected, got) == found


@rows(
    ([1, 2], [1, 2], ""),
    ([1, 2], [1, 2 + 1e-13], ""),
    ([1, 2], [1, 3], "value"),
    ([1, 1], [1], "shape"),
    ([1], [1, 1], "shape"),
    ([1, 0], [True, False], ""),
    (allowed([0], 1e-15), [1e-16], ""),
    ([0], allowed([1e-16], 1e-15), "value"),
    ([], NULL, ""),
    ([], [1], "shape"),
    ([1], [], "shape"),
    (array([], 2, 0), [], ""),
    (table(a=[]), NULL, ""),
    ([1], NULL, "value"),
    ([1], FUNCTION, "shape"),
    (FUNCTION, FUNCTION, "shape"),
    (FUNCTION, [1], "shape"),
    ([NA], text([None]), ""),
    (text([None]), [NA], ""),
    ([NA], ["a"], "value"),
    (["a"], [NA], "value"),
    ([1, NA], ["1", "a"], "type"),
    (["1", "a"], [1, NA], "type"),
    (["a", "b"], ["a", "b"], ""),
    (["a", "b"], ["a", "B"], "value"),
    (text(["a", None]), ["a", "NA"], "value"),
)
def test_plain_vectors(expected, got, found):
    assert kinds(expected, got) == found


@rows(
    (factor([2, 1], "ab"), ["b", "a"], ""),
    (["b", "a"], factor([2, 1], "ab"), ""),
    (factor([2, 1], "ab"), factor([2, 1], "ab"), ""),
    (factor([2, 1], "ab"), factor([1, 2], "ba"), "levels"),
    (factor([2, 1], "01"), [1, 0], ""),
    (factor([2, 1], "01"), [2, 1], "value value"),
    ([2, 1], factor([2, 1], "ab"), "type"),
    (dates([1]), times([86400]), ""),
    (dates([1]), [1], "type"),
    ([1], dates([1]), "type"),
    (times([0]), times([1e-6]), ""),
    (times([0]), times([1.5e-6]), "value"),
    (times([2e9]), times([2e9 + 1e-4]), "value"),
    (times([1, NA]), times([1, 2]), "value"),
    (duration(1, "days"), duration(24, "hours"), ""),
    (duration(1, "days"), duration(1, "hours"), "value"),
    (duration(1, "days"), [1], ""),
    ([1], duration(1, "secs"), "type"),
)
def test_factors_go_by_label_and_times_by_the_microsecond(expected, got, found):
    assert kinds(expected, got) == found


@rows(
    (named(a=1, b=2), named(b=2, a=1), ""),
    (named(a=1, b=2), named(b=1, a=2), "value value"),
    (named(a=1, b=2), named(a=1, c=2), "names"),
    (named(a=1, b=2), [1, 2], ""),
    ([1, 2], named(a=1, b=2), ""),
    (array([1, 2], 2, 1), [1, 2], ""),
    (array([1, 2], 2, 1), array([1, 2], 1, 2), "shape"),
    (array([1, 2], 2), array([1, 2], 2), ""),
    (array([1, 2], 2, 1, labels=["ab", ""]), named(a=1, c=2), "names"),
    (array([1, 2, 3, 4], 2, 2), array([1, 2, 3, 4], 2, 2), ""),
    (array([1, 2, 3, 4], 2, 2), array([1, 2, 3, 4], 2, 2, 1), ""),
    (array([1, 2, 3, 4], 2, 2), [1, 2, 3, 4], "shape"),
    ([1, 2, 3, 4], array([1, 2, 3, 4], 2, 2), "shape"),
    (SQUARE, OTHER_SQUARE, "names"),
    (SQUARE, array([1, 2, 3, 4], 2, 2, 1, labels=["ab", "cd", "e"]), ""),
    (array([1, 2, 3, 4], 2, 2, 1, labels=["ab", "cd", "e"]), SQUARE, ""),
    (series(array([1, 2], 1, 2), 1, 2000), series(value([1, 2]), 1, 2000), ""),
    (series(value([1, 2]), 1, 2000), [1, 2], ""),
    ([1, 2], series(value([1, 2]), 1, 2000), ""),
    (series(value([1, 2]), 1, 2000), series(value([1, 2]), 1, 2001), "times"),
    (series(value([1, 2]), 1, 1000), series(value([1, 2]), 1, 1000 + 0.9e-6), ""),
    (series(value([1, 2]), 1, 1000), series(value([1, 2]), 1, 1000 + 1.1e-6), "times"),
)
def test_names_shapes_and_times_count_where_both_sides_have_them(expected, got, found):
    assert kinds(expected, got) == found


@rows(
    ({"a": 1, "b": 2}, {"b": 2, "a": 1}, ""),
    ({"a": 1, "b": 2}, {"a": 1, "b": 3}, "value"),
    ({"a": 1, "b": 2}, {"a": 1}, "names"),
    ({"a": 1, "b": 2}, unnamed(1, 2), ""),
    (unnamed(1, 2), {"a": 1, "b": 2}, ""),
    (unnamed(1, 2), unnamed(1, 2, 3), "shape"),
    ({"a": 1}, FUNCTION, "shape"),
    ([1, 2], unnamed([1, 2], [3]), "shape"),
    ({"a": 1, "f": FUNCTION}, {"a": 1, "f": 5}, ""),
    (classed(a=1, b=2), {"a": 1}, ""),
    (classed(a=1, b=2), {"a": 2}, "value"),
    (classed(a=1, b=2), {"a": 1, "c": 2}, "names"),
)
def test_lists(expected, got, found):
    assert kinds(expected, got) == found


KEYED = table(site=["a", "b", "c"], error=[0.5, 1.5, 2.5])
UNKEYED = table(error=[0.5, 1.5, 0.5])


@rows(
    (KEYED, KEYED, ""),
    (KEYED, table(site=["a", "b", "c"], error=[0.5, 1.5, 9.5]), "value"),
    (KEYED, table(site=["a", "b", "c"], bias=[0.5, 1.5, 2.5]), "names"),
    (KEYED, table(site=["c", "b", "a"], error=[2.5, 1.5, 0.5]), "order"),
    (KEYED, table(site=["c", "b", "a"], error=[0.5, 1.5, 2.5]), "order value value"),
    (KEYED, table(site=["a", "c"], error=[0.5, 2.5]), "shape"),
    (KEYED, table(site=["a", "b", "d"], error=[0.5, 1.5, 2.5]), "shape shape"),
    (KEYED, table(site=["a", "b", "c", "c"], error=[0.5, 1.5, 2.5, 2.5]), "shape"),
    (KEYED, table(site=["x", "y", "z"], error=[0.5, 1.5, 2.5]), "value value value"),
    (KEYED, FUNCTION, "shape"),
    (KEYED, unnamed(["a", "b", "c"], [0.5]), "shape"),
    (KEYED, {"site": ["a", "b", "c"], "bias": [0.5]}, "shape"),
    ([1, 2], KEYED, "shape"),
    (unnamed(1, 2, 3, 4, 5), KEYED, "shape"),
    ({"a": 1, "b": 2}, KEYED, "names"),
    ({"site": ["a", "b", "c"], "error": [0.5, 1.5, 2.5]}, KEYED, ""),
    (table(error=[1, 1.5]), table(error=[1, 2.5]), "value"),
    (table(site=["a", "a"], n=[1, 2]), table(site=["a", "a"], n=[1, 3]), "shape shape"),
    (table(f=FUNCTION), table(f=[1, 2]), "shape"),
    (UNKEYED, table(error=[0.5, 0.5, 1.5]), "order"),
    (UNKEYED, table(error=[0.5, 0.5, 9.5]), "value value"),
    (UNKEYED, table(error=[0.5, 1.5]), "shape"),
    (table("ab", error=[0.5, 1.5]), table("ba", error=[0.5, 1.5]), "order value value"),
    (table("ab", error=[0.5, 1.5]), table(error=[0.5, 1.5]), ""),
    (table(error=[0.5, 1.5]), table("ab", error=[0.5, 1.5]), ""),
    (table(n=[1, 2], error=[0.5, 1.5]), table(n=[2, 1], error=[0.5, 1.5]), "order value value"),
    (table(key=text(["1", None]), error=[0.5, 1.5]), table(key=[1, NA], error=[0.5, 1.5]), ""),
    (table(key=["1", "2"], error=[0.5, 1.5]), table(key=[1, 3], error=[0.5, 1.5]), "shape shape"),
    (table(key=["a", "NA"], error=[0.5, 1.5]), table(key=["a", "NA"], error=[0.5, 1.5]), ""),
    (table(cell=unnamed([1, 2], [3])), table(cell=unnamed([1, 2], [4])), "value"),
    (table(cell=unnamed([1])), table(cell=FUNCTION), "shape"),
    (table(cell=[1, 1]), table(cell=array([1, 1, 1, 1], 2, 2)), "names"),
    (table(cell=SQUARE), table(cell=OTHER_SQUARE), "names"),
    (table(n=array([1, 2], 2)), table(n=[1, 3]), "value"),
    (table(n=array([1, 2], 2, labels=["ab"])), table(n=named(a=1, c=2)), "names"),
    (table(a=[1, 1], b=[1, 1]), table(a=[1, 1], b=[1]), "shape"),
    (table(cell=[1, 3]), table(cell=unnamed([1, 2], [3])), "shape"),
    (table(cell=array([1, 2, 3, 4], 2, 2)), table(cell=array([1, 2, 3, 5], 2, 2)), "value"),
)
def test_tables(expected, got, found):
    assert kinds(expected, got) == found


def version_1(values, names=None):
    return flat.flattened(values, names)


@rows(
    (version_1([1, 2]), {"a": 1, "b": [2]}, ""),
    (version_1([1, 2, 3, 4]), array([1, 2, 3, 4], 2, 2), ""),
    (array([1, 2, 3, 4], 2, 2), version_1([1, 2, 3, 4]), ""),
    (version_1([1, 2], ["a", "b"]), {"b": 2, "a": 1}, ""),
    (version_1([1, 2], ["a", "b"]), {"a": 1, "c": 2}, "names"),
    (version_1([1, 2], ["a", "b"]), [1, 2], ""),
    (version_1([1, 2], ["a", "b"]), {"a": named(x=1), "b": named(y=2)}, ""),
    (version_1([1, 2], ["a$x", "a$y"]), {"a": named(y=2, x=1)}, ""),
    (version_1([1, 2], ["a$x", "a$y"]), {"a": {"x": named(p=1), "y": named(q=2)}}, ""),
    (version_1([1, 2], ["a", ""]), named(**{"c": 1, "": 2}), "names"),
    (version_1([1, "t", 2], ["a", "b", "c"]), {"a": 1, "b": "t"}, "names"),
    (version_1([0, 1]), [1e-300, 1], "value"),
    (unnamed(allowed([0], 1e-15), [1]), version_1([1e-16, 1]), ""),
    (unnamed(allowed([0, 1], np.array([1e-15, 0]))), version_1([1e-16, 1]), ""),
)
def test_a_version_1_result_is_one_row_of_named_values(expected, got, found):
    assert kinds(expected, got) == found


def test_a_wider_tolerance_reaches_every_part():
    for make in (lambda x: [x], lambda x: {"a": x}, lambda x: table(a=[x])):
        assert agree(answer(make(1)), answer(make(1.001)), relative=0.01)


def test_only_the_parts_that_the_port_returns_count_as_compared():
    expected = answer(classed(a=[NA], b=2, inner=classed(c=[NA], d=4)))
    assert not compared_values(expected, answer({"a": [NA], "inner": {"c": [NA]}}))
    assert compared_values(expected, answer({"inner": {"d": 4}}))
    assert compared_part(expected, answer({"b": 9})).values == (LEFT_OUT, value(2), LEFT_OUT)


@pytest.mark.parametrize(
    ("expected", "got"),
    [
        (classed(a=1, b=2), ERROR),
        (unnamed(1, 2), unnamed(1, 2, 3)),
        (unnamed(1, 2, 3), unnamed(1, 2)),
        ({"a": [1, 2]}, {"a": [3, 4]}),
        ({"a": KEYED}, {"a": KEYED}),
        (KEYED, [1]),
        (version_1([1, 2]), {"a": 1, "b": 2}),
    ],
)
def test_where_nothing_is_left_out_all_of_rs_value_counts_as_compared(expected, got):
    assert compared_part(answer(expected), answer(got)) == value(expected)
