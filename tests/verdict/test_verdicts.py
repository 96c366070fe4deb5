"""From results, gaps and acceptances to the verdict of a pair, and of several."""

from dataclasses import MISSING, fields

import pytest

from rparity.commands.verify.sign_off import _stale_acceptances
from rparity.core.evidence import Evidence, Gap
from rparity.core.result import Cause
from rparity.reports.causes import Finding
from rparity.reports.formats import overall
from rparity.reports.report import Report
from rparity.reports.verification import Verification
from verdict.making import case, result

GAP, NO_VALUE = Gap("one-answer", "", ""), Gap("no-value-compared", "", "", outweighs_mismatch=True)
PARITY, MISMATCH, COULD_NOT_CHECK = 0, 1, 2  # The exit statuses.


def report(statuses, **others):
    return Report("pair", "", [result(case(), 1, status=status) for status in statuses.split()], **others)


@pytest.mark.parametrize(
    ("statuses", "others", "verdict"),
    [
        ("match", {}, PARITY),
        ("match accepted refused", {}, PARITY),
        ("match mismatch", {}, MISMATCH),
        ("", {}, COULD_NOT_CHECK),
        ("match", {"gaps": [GAP]}, COULD_NOT_CHECK),
        ("mismatch", {"gaps": [GAP]}, MISMATCH),
        ("mismatch", {"gaps": [GAP, NO_VALUE]}, COULD_NOT_CHECK),
        ("match", {"problems": ["stale"]}, MISMATCH),
        ("match", {"problems": ["stale"], "gaps": [GAP]}, COULD_NOT_CHECK),
    ],
)
def test_the_verdict_of_a_pair(statuses, others, verdict):
    made = report(statuses, **others)
    assert made.verdict == verdict
    assert made.passed is bool(made) is (verdict == PARITY)


@pytest.mark.parametrize(
    ("pairs", "verdict"),
    [
        (["match", "match"], PARITY),
        (["match", "mismatch", "match"], MISMATCH),
        (["match", "", "mismatch"], COULD_NOT_CHECK),
        ([], COULD_NOT_CHECK),
    ],
)
def test_several_pairs_pass_only_if_there_are_some_and_each_does(pairs, verdict):
    assert overall(list(map(report, pairs))) == verdict


def accepting(*ids):
    """A verification that found two causes and two gaps."""
    causes = [Cause("fraction", "", ""), Cause("unexplained", "", "", acceptable=False)]
    known = {
        "reasons": dict.fromkeys(ids, "intended"),
        "findings": [Finding(cause, [], None) for cause in causes],
        "evidence": Evidence(gaps=[GAP, NO_VALUE]),
    }
    return Verification(
        **{item.name: None for item in fields(Verification) if item.default is MISSING} | known
    )


def test_a_gap_stays_open_until_it_is_accepted_by_its_own_id():
    assert accepting("fraction").open_gaps == [GAP, NO_VALUE]
    assert accepting("one-answer").open_gaps == [NO_VALUE]


def test_an_acceptance_of_a_cause_or_gap_that_shows_is_no_problem():
    assert list(_stale_acceptances(accepting("fraction", "one-answer"), False)) == []


def test_an_acceptance_that_nothing_shows_is_a_problem_unless_private_cases_are_absent():
    [problem] = _stale_acceptances(accepting("negated"), False)
    assert "no case shows it" in problem
    assert list(_stale_acceptances(accepting("negated"), True)) == []


@pytest.mark.parametrize("lacks_private_cases", [False, True])
def test_a_cause_that_predicts_nothing_cannot_be_accepted(lacks_private_cases):
    [problem] = _stale_acceptances(accepting("unexplained"), lacks_private_cases)
    assert "cannot be accepted" in problem
