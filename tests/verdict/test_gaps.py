"""Where agreement says too little for a pass."""

from dataclasses import replace

import pytest

from rparity.commands.verify import evidence
from rparity.commands.verify.evidence import Grounds, find_gaps
from rparity.core.roles import Signature
from rparity.core.study import Branch, Place, Study
from rparity_fixtures import NA, RValue
from rparity_fixtures.classes import text
from rparity_fixtures.value import NULL
from verdict.making import ERROR, ONLY_NA, answer, case, classed, result

FIRST, SECOND, THIRD = case([1, 2]), case([3, 4]), case([5, 6])
VARIED = [result(FIRST, 1.5), result(SECOND, 3.5)]
CONSTANT = [result(FIRST, 7), result(SECOND, 7)]


def gaps(results, not_run=(), **others):
    """`not_run` has the cases that were offered and did not run, each with R's answer."""
    known = {item.case: item.expected for item in results} | {on: answer(given) for on, given in not_run}
    grounds = Grounds(
        reference="f",
        signature=Signature(("x", "trim"), {"x": "actual"}, defaults={"trim": 0}),
        results=results,
        offered=list(known),
        answer=lambda cases: [known[on] for on in cases],
        shared=(),
        pinned={},
        study=Study(),
        dropped=(),
        is_version_1=False,
    )
    return find_gaps(replace(grounds, **others))


def ids(*arguments, **others):
    return [gap.id for gap in gaps(*arguments, **others)]


def test_two_different_values_leave_no_gap():
    assert ids(VARIED) == []


@pytest.mark.parametrize("is_version_1", [False, True])
@pytest.mark.parametrize(
    ("results", "said"),
    [
        ([result(FIRST, ERROR), result(SECOND, ONLY_NA)], "f gave no value on any case"),
        ([result(FIRST, ERROR), result(SECOND, 1, ERROR, "refused")], "the port refused every case"),
        ([result(FIRST, 1, ERROR, "accepted"), result(SECOND, 2, ONLY_NA, "accepted")], "the port refused"),
    ],
)
def test_errors_and_nas_are_no_evidence_even_if_accepted(results, said, is_version_1):
    [gap] = gaps(results, dropped=["One."], is_version_1=is_version_1)
    assert (gap.id, gap.outweighs_mismatch) == ("no-value-compared", True)
    assert said in gap.sentence


def test_a_port_that_raises_everywhere_is_left_to_be_a_mismatch():
    assert ids([result(FIRST, 1, ERROR, "mismatch"), result(SECOND, 2, ERROR, "mismatch")]) == []


def test_a_value_that_differs_as_accepted_is_evidence():
    assert ids([result(FIRST, 1, 100, "accepted"), result(SECOND, 2, 200, "accepted")]) == []


@pytest.mark.parametrize("source", ["own", "derived"])
def test_the_users_data_must_yield_a_value_too(source):
    without = [*VARIED, result(case([7], source=source), ERROR)]
    assert [(gap.id, gap.outweighs_mismatch) for gap in gaps(without)] == [("no-value-compared:data", False)]
    assert ids([*without, result(case([8], source=source), 8)]) == []
    assert ids([*VARIED, result(case([8], source=source), 8, ERROR, "accepted")]) == [
        "no-value-compared:data"
    ]


def test_one_answer_on_every_case_is_a_gap():
    assert ids(CONSTANT) == ids([*CONSTANT, result(THIRD, ONLY_NA)]) == ["one-answer"]
    assert ids([*CONSTANT, result(THIRD, 8, ERROR, "accepted")]) == ["one-answer"]


def test_one_answer_is_enough_only_if_every_argument_is_pinned():
    alone = result(case(None, trim=1), 7)
    assert ids([alone], pinned={"trim": 1}) == []
    assert ids([alone, *CONSTANT], pinned={"trim": 1}) == ["one-answer"]


@pytest.mark.parametrize(
    ("left_out", "given", "found"),
    [
        (THIRD, 8, []),
        (THIRD, 7, ["one-answer"]),
        (THIRD, ERROR, ["one-answer"]),
        (case([1, 2], form="uint8"), 8, ["one-answer"]),
        (case([9], source="own"), 8, ["one-answer"]),
        (case([9], tags=["overflow"]), 8, ["one-answer"]),
        (case([9], tags=["last-bit"]), 8, ["one-answer"]),
    ],
)
def test_only_another_answer_that_the_user_narrowed_away_excuses_one_answer(
    left_out, given, found, monkeypatch
):
    monkeypatch.setattr(evidence, "tags_set_aside", lambda: frozenset({"last-bit"}))
    assert ids(CONSTANT, [(left_out, given)]) == found


def a_test_of(x):
    """R's result, with a part that never changes, two that repeat the input and one that is computed."""
    model = {"data": RValue.of(x, "integer"), "call": RValue("other", ("a call",)), "none": NULL}
    return classed(method="A test", x=x, model=model, statistic=max(x))


def returning(*names):
    def port(x):
        parts = {"method": "A test", "x": x, "model": {"data": x, "none": None}, "statistic": max(x)}
        return {name: parts[name] for name in names}

    return [result(case(x), a_test_of(x), port(x)) for x in ([1, 2], [3, 4])]


@pytest.mark.parametrize("names", ["method", "x", "model", "method x model"])
def test_a_port_that_returns_only_constant_parts_and_its_input_has_shown_nothing(names):
    results = returning(*names.split())
    assert ids(results) == ids(results, [(THIRD, a_test_of([5, 6]))]) == ["one-answer"]
    assert ids([*results, result(THIRD, a_test_of([5, 6]), ERROR, "accepted")]) == ["one-answer"]
    raising = [result(case(x), a_test_of(x), ERROR, "mismatch") for x in ([5, 6], [7, 8])]
    assert ids([*results, *raising]) == ["one-answer"]


def test_a_trivial_part_is_seen_though_r_sometimes_has_no_other():
    bare = result(THIRD, classed(method="A test"), {"method": "A test"})
    assert ids([bare, *returning("method")]) == ["one-answer"]


def test_a_part_that_is_sometimes_left_out_does_not_vary_by_that():
    assert ids([returning("method", "x")[0], returning("x")[1]]) == ["one-answer"]


def test_one_computed_part_is_evidence():
    assert ids(returning("statistic")) == ids(returning("method", "x", "statistic")) == []
    assert ids(returning("statistic")[:1], [(THIRD, a_test_of([5, 6]))]) == []


def test_an_answer_without_parts_counts_as_one_part():
    def with_plain(*answers):
        return [*returning("method"), *(result(case([place]), x) for place, x in enumerate(answers))]

    assert ids(with_plain([7, 8])) == ["one-answer"]
    assert ids(with_plain([7, 8], [7, 9])) == []
    assert ids(with_plain(*(RValue.of([RValue.of([x])], "list") for x in (7, 8)))) == []
    assert ids(with_plain(*(RValue.of([x]).having({"names": text("a")}) for x in (7, 8)))) == []


def test_a_function_that_returns_its_whole_input_can_be_checked():
    assert ids([result(case(x), {"x": x}, {"x": x}) for x in ([1, 2], [3, 4])]) == []


def test_a_parameter_that_both_sides_take_must_be_varied():
    assert ids(VARIED, shared=["trim", "other"]) == ["not-varied:trim", "not-varied:other"]
    assert ids([*VARIED, result(case(trim=0.1), 9)], shared=["trim"]) == []
    assert ids([*VARIED, result(case(other=NA), 9)], shared=["other"]) == []


@pytest.mark.parametrize("third", [result(case(trim=0), 9), result(case(trim=0.1), ERROR)])
def test_the_default_written_out_and_a_value_that_r_refuses_vary_nothing(third):
    assert ids([*VARIED, third], shared=["trim"]) == ["not-varied:trim"]


def test_a_value_that_was_narrowed_away_counts_as_a_variation():
    assert ids(VARIED, [(case(trim=0.1), 9)], shared=["trim"]) == []
    assert ids([*VARIED, result(case(other=NA), 9)], shared=["other"]) == []
    assert ids(VARIED, [(THIRD, 9)], shared=["trim"]) == ["not-varied:trim"]


@pytest.mark.parametrize(
    ("id_", "said"),
    [
        ("unrecorded:clock", "can depend on the time or the date"),
        ("unguarded:programs", "uses another program"),
        ("unguarded:fwrite", "uses fwrite()"),
    ],
)
def test_what_a_replay_cannot_follow_is_a_gap(id_, said):
    [gap] = gaps(VARIED, study=Study(unseen=[id_]))
    assert gap.id == id_
    assert said in gap.sentence


@pytest.mark.parametrize(("harm", "why"), [("", "no other value"), ("it writes files", "it writes files")])
def test_the_gap_says_why_nothing_was_varied(harm, why):
    [gap] = gaps(VARIED, shared=["trim"], study=Study(harm=harm))
    assert why in gap.sentence


def test_captured_calls_that_were_dropped_are_a_gap():
    assert ids(VARIED, dropped=["One had a function as an argument."]) == ["calls-dropped"]


def test_a_branch_of_the_users_file_must_have_run():
    branches = [
        Branch("ran", Place("1", file="f.R"), ("case",)),
        Branch("never", Place("2", file="f.R"), ()),
        Branch("in-a-package", Place("3", function="stats::sd"), ()),
    ]
    assert ids(VARIED, study=Study(branches=branches)) == ["never"]


def test_a_version_1_recording_needs_only_a_compared_value():
    assert ids(CONSTANT, shared=["trim"], dropped=["One."], is_version_1=True) == []


def test_each_limit_that_the_port_has_gained_is_a_gap():
    study = Study(untried=[-9999, 0.1234567891])
    assert ids(VARIED, study=study) == ["constant-not-tried:-9999", "constant-not-tried:0.1234567891"]
