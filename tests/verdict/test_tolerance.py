"""How far apart two numbers may be."""

import math
import sys
from dataclasses import replace

import numpy as np
import pytest

from rparity.core.tolerance import FLOAT32_RELATIVE, allowing, allowing_as, apart, without_allowance
from rparity_fixtures import NA, Outcome, RValue
from verdict.making import ERROR, answer

EPSILON, LARGEST = sys.float_info.epsilon, sys.float_info.max


def is_apart(one, other, allowance=0.0, **wider):
    [forwards, backwards] = apart(np.array([one, other]), np.array([other, one]), allowance, **wider)
    assert forwards == backwards
    return forwards


def allowances(outcome):
    return [np.asarray(leaf.allowance).tolist() for leaf in outcome.value.leaves()]


def allowed(values, allowance):
    return replace(RValue.of(values), allowance=allowance)


@pytest.mark.parametrize("size", [1e-200, -1.0, 1.0, 1e200])
def test_numbers_agree_to_twelve_digits_at_any_size(size):
    assert not is_apart(size, size * (1 + 0.9e-12))
    assert is_apart(size, size * (1 + 1.1e-12))


def test_the_bound_is_a_share_of_the_larger_number_and_is_itself_allowed():
    assert not is_apart(1.0, 2.0, relative=0.5)
    assert is_apart(1.0, 2.0 + 1e-9, relative=0.5)


def test_nothing_but_zero_agrees_with_zero():
    assert not is_apart(0.0, -0.0)
    assert is_apart(0.0, 5e-324)


@pytest.mark.parametrize("allowance", [0.0, math.inf])
def test_an_infinity_agrees_with_itself_alone(allowance):
    assert not is_apart(math.inf, math.inf, allowance)
    assert all(is_apart(math.inf, other, allowance) for other in (-math.inf, LARGEST, 0.0, math.nan))


def test_only_a_gap_that_overflows_is_beyond_every_allowance():
    assert not is_apart(0.0, LARGEST, LARGEST)
    assert is_apart(-LARGEST, LARGEST, math.inf)


def test_na_agrees_with_nan_and_with_no_number():
    assert not is_apart(NA, math.nan)
    assert is_apart(NA, 0.0, math.inf)


def test_an_allowance_adds_to_the_bound_and_widens_with_it():
    assert not is_apart(0.0, 0.9e-15, 1e-15)
    assert is_apart(0.0, 1.1e-15, 1e-15)
    assert not is_apart(0.0, 0.9e-9, 1e-15, relative=1e-6)
    assert is_apart(0.0, 1.1e-9, 1e-15, relative=1e-6)


def test_float32_is_held_to_two_parts_in_a_hundred_thousand():
    assert not is_apart(1.0, 1 + 1.9e-5, relative=FLOAT32_RELATIVE)
    assert is_apart(1.0, 1 + 2.1e-5, relative=FLOAT32_RELATIVE)


@pytest.mark.parametrize(
    ("cancelling", "allowance"),
    [(0.5, 8 * EPSILON), (1024.0, 16384 * EPSILON), (math.inf, 16 * EPSILON * LARGEST)],
)
def test_terms_that_cancel_allow_sixteen_roundings_in_every_part(cancelling, allowance):
    assert allowances(allowing(answer({"a": 0, "b": 0}), cancelling)) == [allowance, allowance]


@pytest.mark.parametrize("cancelling", [0.0, -0.5, math.nan])
def test_where_nothing_cancels_the_outcome_stays_as_it_is(cancelling):
    assert allowances(allowing(Outcome(allowed([0], 1e-15)), cancelling)) == [1e-15]


def test_an_error_gets_no_allowance():
    assert allowances(allowing(ERROR, 1.0)) == [0]
    assert allowances(allowing_as(ERROR, Outcome(allowed([], 1.0)))) == [0]


def test_an_allowance_can_be_taken_away():
    assert allowances(without_allowance(allowing(answer({"a": 0, "b": 0}), 1.0))) == [0, 0]


def test_allowances_are_lent_part_by_part():
    model = answer({"a": allowed([0, 0], np.array([0, 1e-15])), "b": 5})
    assert allowances(allowing_as(answer({"a": [1, 2], "b": 3}), model)) == [[0, 1e-15], 0]


def test_an_answer_of_another_shape_or_without_allowances_lends_nothing():
    own = Outcome(allowed([1, 2], 1e-15))
    assert allowances(allowing_as(own, Outcome(allowed([1], 1.0)))) == [1e-15]
    assert allowances(allowing_as(own, answer([1, 2]))) == [1e-15]
