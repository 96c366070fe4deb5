"""The rules that decide when a cause is proved, on outcomes that are written out. No R is needed."""

import math

import pytest

from rparity.catalogue.choices import CHOICES
from rparity.core.case import Case
from rparity.core.study import NearMiss, Place
from rparity.diagnosis.definitions import Definitions
from rparity.diagnosis.hypothesis import Judge, Observation
from rparity.diagnosis.lines import contradicts, find_lines
from rparity.diagnosis.patterns import find_patterns
from rparity.diagnosis.search import Search
from rparity_fixtures import Outcome, RValue

ERROR = "error"


def outcome(value):
    return Outcome(error="stopped") if value == ERROR else Outcome.of([value])


def seen(expected, got, actual=(1, 2, 3), predicted=None, tags=()):
    arguments = {"a": RValue.of(actual), "p": RValue.of(predicted or [5] * len(actual))}
    return Observation(Case("case", arguments, ("a", "p"), tags), outcome(expected), outcome(got))


def numbered(pairs, tags=(), start=1):
    """Observations whose first actual value is their number."""
    return [seen(*pair, actual=(number, 0.5, 0.25), tags=tags) for number, pair in enumerate(pairs, start)]


class DroppingGivesPi:
    """A reference that gives 1. With its one change it would give π times the case's number."""

    changes = (CHOICES["missing-dropped"],)
    is_percent = has_model = False

    def predict(self, case, settings):
        return outcome(math.pi * case.vectors[0].values[0] if settings else 1)


def found(observations):
    return {change.id for change in Search(Judge(DroppingGivesPi()), observations, True).run().values()}


@pytest.mark.parametrize(
    ("right", "wrong", "is_named"),
    [(1, 0, True), (2, 1, True), (1, 1, False), (6, 3, True), (5, 3, False), (3, 6, False)],
)
def test_a_change_must_be_right_twice_as_often_as_wrong(right, wrong, is_named):
    gots = [math.pi * number for number in range(1, right + 1)] + [math.e**k / 7 for k in range(wrong)]
    assert ("missing-dropped" in found(numbered((1, got) for got in gots))) == is_named


def test_a_change_that_spoils_an_ordinary_agreement_is_not_named():
    explained = numbered((1, math.pi * number) for number in range(1, 21))
    assert found(explained) == {"missing-dropped"}
    assert not found([*explained, *numbered([(1, 1)], ("clean",), start=21)])


@pytest.mark.parametrize(
    ("port", "id_"),
    [(lambda x: 1.7 * x, "factor-1.7"), (lambda x: 1 - x, "one-minus"), (lambda x: x + 3, "plus-3")],
)
def test_a_fitted_change_needs_three_different_values(port, id_):
    values = [math.sqrt(0.2), math.sqrt(0.3), math.sqrt(0.7)]
    assert found(numbered((x, port(x)) for x in values)) == {id_}
    assert id_ not in found(numbered((x, port(x)) for x in values[:2] * 3))


def test_a_constant_is_not_taken_for_a_clip():
    above = [(math.sqrt(x), 1) for x in (2, 3, 5)]
    assert "clipped-above-1" not in found(numbered(above))
    assert found(numbered([*above, *((math.sqrt(x), math.sqrt(x)) for x in (0.2, 0.3))])) == {
        "clipped-above-1"
    }


def test_a_yes_or_no_answer_is_flipped_only_if_both_ways():
    assert found(numbered([(0, 1), (1, 0), (0, 1)])) == {"result-labels-flipped"}
    assert not found(numbered([(0, 1), (0, 1), (0, 1), (1, 1)], ("clean",)))


def test_a_whole_number_that_is_one_less_is_not_called_truncated():
    assert not found(numbered([(1, 0), (1, 0), (1, 1), (0, 0), (2, 2), (3, 3)], ("clean",)))


def pattern_ids(observations):
    return {pattern.cause.id for pattern in find_patterns(observations, "The port", "R")}


def test_a_pattern_holds_on_every_input_of_its_kind_and_on_no_clean_one():
    clean, refused = seen(1, 1, tags=("clean",)), seen(1, ERROR, actual=(-1, 2))
    assert pattern_ids([clean, refused]) == {"negative-refused"}
    assert not pattern_ids([clean])
    assert not pattern_ids([clean, refused, seen(1, 1, actual=(-3, 2))])
    assert not pattern_ids([seen(1, ERROR, tags=("clean",)), refused])


def test_a_pattern_covers_only_its_own_kind_of_input_and_outcome():
    [pattern] = find_patterns([seen(1, ERROR, actual=(-1, 2))], "The port", "R")
    assert pattern.covers(seen(2, ERROR, actual=(-5, 1)))
    assert not pattern.covers(seen(2, ERROR))
    assert not pattern.covers(seen(2, 3, actual=(-5, 1)))


@pytest.mark.parametrize(
    ("observation", "predicted", "is_contradicted"),
    [
        pytest.param(seen(1, 2), 2, False, id="it fits"),
        pytest.param(seen(1, 1), 2, True, id="the port agrees with R"),
        pytest.param(seen(1, 2, tags=("clean",)), 1, True, id="an ordinary case is left unexplained"),
        pytest.param(seen(1, 2), 1, False, id="it does not matter at this edge"),
        pytest.param(seen(1, 2), 3, True, id="it gives a third number"),
        pytest.param(seen(1, ERROR), 3, False, id="the port refuses the edge"),
        pytest.param(seen(1, math.nan), 3, False, id="the port has no value at the edge"),
    ],
)
def test_what_contradicts_a_near_miss(observation, predicted, is_contradicted):
    assert contradicts(observation, outcome(predicted)) == is_contradicted
    assert not contradicts(observation, None)


class Added:
    """Near misses of a function that returns its case's number. Each adds its own function of that."""

    calls_left = 10**6

    def __init__(self, **terms):
        self._terms = {
            NearMiss(id_, Place("x", file="f.R", line=1), "errs", "Mend it."): term
            for id_, term in terms.items()
        }

    def candidates(self):
        return list(self._terms)

    def predict(self, combinations, cases):
        numbers = [case.vectors[0].values[0] for case in cases]
        return [
            [outcome(x + sum(self._terms[miss](x) for miss in some)) for x in numbers]
            for some in combinations
        ]

    def keep(self, combination):
        pass


def line_causes(near_misses, port, held_out=list):
    observations = numbered(((x, port(x)) for x in range(1, 41)), ("clean",))
    return {
        cause
        for causes in find_lines(near_misses, observations, True, held_out).by_case.values()
        for cause in causes
    }


def test_a_near_miss_is_named_only_if_it_predicts_every_ordinary_case():
    near_misses = Added(half=lambda x: 0.5, square=lambda x: x * x)
    assert {cause.id for cause in line_causes(near_misses, lambda x: x + 0.5)} == {"half"}
    assert {cause.id for cause in line_causes(near_misses, lambda x: x + x * x + 0.5)} == {"half", "square"}
    assert not line_causes(near_misses, lambda x: x + 0.5 * (x != 37))
    assert not line_causes(near_misses, lambda x: x + 0.5 + (x == 37))


def test_a_near_miss_must_also_predict_the_cases_that_were_held_out():
    near_misses = Added(chance=lambda x: 1 + (x > 40), true=lambda x: 1 + (x > 50))

    def named(last):
        held_out = [seen(x, x + 1, actual=(x, 1), tags=("clean",)) for x in range(41, last)]
        return [
            (cause.id, cause.ties) for cause in line_causes(near_misses, lambda x: x + 1, lambda: held_out)
        ]

    assert named(41) == [("chance", ("true",))]
    assert named(45) == [("true", ())]
    assert named(55) == []


@pytest.mark.parametrize(("flipped", "is_named"), [({7, 8}, False), ({7, 8, 9}, True)])
def test_a_yes_or_no_needs_three_mismatches_to_name_a_near_miss(flipped, is_named):
    class Flipping(Added):
        def predict(self, combinations, cases):
            numbers = [case.vectors[0].values[0] for case in cases]
            return [[outcome((x + (x in flipped)) % 2) for x in numbers] for _ in combinations]

    observations = numbered(((x % 2, (x + (x in flipped)) % 2) for x in range(1, 41)), ("clean",))
    assert bool(find_lines(Flipping(flip=None), observations, True).by_case) == is_named


def test_near_misses_that_fit_equally_are_a_tie():
    [cause] = line_causes(Added(first=lambda x: 1, second=lambda x: 1), lambda x: x + 1)
    assert (cause.id, cause.ties) == ("first", ("second",))


def definition_causes(observations, accepted=()):
    definitions = Definitions(observations, ("The port", "R"), frozenset(accepted))
    return {cause for item in observations for cause in definitions.causes_of(item)}


def errors_of(size, port):
    """Errors of `size`, `size` and 4 × `size`: the mean is twice the median."""
    return seen(
        2 * size, port, actual=(10, 30, 70), predicted=(10 + size, 30 - size, 70 + 4 * size), tags=("clean",)
    )


def test_a_definition_must_give_every_ordinary_answer_and_three_different_ones():
    medians = [errors_of(size, size) for size in (1, 2, 3)]
    assert {cause.id for cause in definition_causes(medians)} == {"mdae-for-mae"}
    assert not definition_causes(medians[:2] * 2)
    assert not definition_causes([*medians, errors_of(4, 4.000001)])


def test_tied_definitions_are_shown_and_an_accepted_one_is_named():
    halves = [
        seen(2 * k, k, actual=(10, 30), predicted=(10 + k, 30 + 3 * k), tags=("clean",)) for k in (1, 2, 3)
    ]
    [cause] = definition_causes(halves)
    assert {cause.id, *cause.ties} >= {"pinball-0.5-for-mae", "pinball-0.5-for-mdae"}
    [other] = definition_causes(halves, cause.ties[:1])
    assert other.id == cause.ties[0]


def test_a_port_that_always_gives_0_truncates_nothing():
    assert not found(numbered((math.pi / number, 0) for number in range(4, 24)))
    assert found(numbered((math.pi * k, int(math.pi * k)) for k in range(4, 24))) == {"truncated-to-0"}
