"""A run stops where R, as rparity calls it, is not the R that the user means."""

from types import SimpleNamespace

import pytest

from rparity.commands.verify.guards import require_effect, require_scripts_results
from rparity.diagnosis.hypothesis import Observation
from rparity_fixtures import CouldNotCheck, Outcome, RValue
from verdict.making import answer, case


def check_effect(function, *lengths):
    """Give R's `function` the option `trim` on data of each length."""
    oracle = SimpleNamespace(name="f", answer=lambda cases: [answer(function(c.arguments)) for c in cases])
    cases = [case([1] * length, trim=0.1) for length in lengths]
    require_effect(list(map(Observation, cases, oracle.answer(cases), oracle.answer(cases))), oracle, "trim")


def trims_from(length):
    return lambda arguments: "trim" in arguments and len(arguments["x"]) >= length


@pytest.mark.parametrize("lengths", [(2, 3), (2000,)])
def test_an_option_that_changes_no_answer_stops_the_run(lengths):
    with pytest.raises(CouldNotCheck, match=r"'trim' goes into the `\.\.\.` of f"):
        check_effect(lambda arguments: len(arguments.get("x", ())), *lengths)


def test_one_changed_answer_shows_that_an_option_is_known():
    check_effect(trims_from(3), 2, 3)
    check_effect(trims_from(998), 2, 998)


def test_cases_of_a_thousand_values_are_asked_again_only_if_there_are_no_others():
    check_effect(trims_from(999), 999)
    with pytest.raises(CouldNotCheck):
        check_effect(trims_from(999), 2, 999)


def check_script(now, then, called=(1, 2)):
    seen = Observation(case((1, 2)), answer(now), answer(then))
    require_scripts_results([seen], "f", [(case(called).hash, answer(then))])


def test_a_captured_call_must_give_what_it_gave_in_the_script():
    check_script(1.0, 1.0)
    with pytest.raises(CouldNotCheck, match="the script got 2, but f alone gives 1"):
        check_script(1.0, 2.0)


def test_a_random_answer_and_a_call_that_did_not_run_are_not_held_to_the_script():
    check_script(Outcome(RValue.of([1]), random=True), 2.0)
    check_script(1.0, 2.0, called=(3, 4))
