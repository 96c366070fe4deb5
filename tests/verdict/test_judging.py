"""How one case is judged."""

from types import SimpleNamespace

import pytest

from rparity.commands.verify.trial import Trial
from rparity.core.result import Cause
from rparity.diagnosis.hypothesis import Observation
from rparity.ports.port import TOO_LONG
from verdict.making import ERROR, HANG, ONLY_NA, answer, case, classed, from_port

CAUSES = {
    "fraction": Cause("fraction", "", ""),
    "negated": Cause("negated", "", ""),
    "unexplained": Cause("unexplained", "", "", acceptable=False),
    "form": Cause("form", "", ""),
}
PLAIN, OPTIONAL, FORM = case(), case(tags=["optional"]), case(form="uint8")


def judged(on, expected, got, causes="fraction", accepted=""):
    trial = Trial(None, None, None)
    trial._form_causes = lambda seen, diagnosis: (("form",), None)
    diagnosis = SimpleNamespace(causes=CAUSES, causes_of=lambda seen: tuple(causes.split()))
    seen = Observation(on, answer(expected), from_port(got))
    return trial.judge(seen, diagnosis, dict.fromkeys(accepted.split(), "intended"))


@pytest.mark.parametrize(
    ("on", "expected", "got", "status", "compared"),
    [
        (PLAIN, 1, 1, "match", True),
        (PLAIN, 1, 2, "mismatch", True),
        (PLAIN, 1, ERROR, "mismatch", True),
        (PLAIN, 1, TOO_LONG, "refused", False),
        (PLAIN, ERROR, ERROR, "match", False),
        (PLAIN, ERROR, 1, "mismatch", False),
        (PLAIN, ERROR, HANG, "mismatch", False),
        (PLAIN, ONLY_NA, ONLY_NA, "match", False),
        (PLAIN, classed(a=ONLY_NA.value, b=1), {"a": float("nan")}, "match", False),
        (OPTIONAL, 1, 1, "match", True),
        (OPTIONAL, 1, 2, "mismatch", True),
        (OPTIONAL, 1, ERROR, "refused", False),
        (OPTIONAL, 1, HANG, "mismatch", True),
        (OPTIONAL, ERROR, 1, "refused", False),
        (OPTIONAL, ERROR, HANG, "mismatch", False),
        (FORM, 1, 1, "match", True),
        (FORM, 1, 2, "mismatch", True),
        (FORM, 1, ERROR, "refused", False),
        (FORM, 1, HANG, "mismatch", True),
        (FORM, ERROR, ERROR, "match", False),
        (FORM, ERROR, 1, "mismatch", False),
    ],
)
def test_the_status_of_a_case_and_whether_it_is_evidence(on, expected, got, status, compared):
    result = judged(on, expected, got)
    assert (result.status, result.compared) == (status, compared)
    assert bool(result.causes) is (status == "mismatch")


@pytest.mark.parametrize(
    ("causes", "accepted", "status"),
    [
        ("fraction", "fraction", "accepted"),
        ("fraction", "negated", "mismatch"),
        ("fraction negated", "fraction", "mismatch"),
        ("fraction negated", "fraction negated", "accepted"),
        ("unexplained", "unexplained", "mismatch"),
    ],
)
def test_a_difference_is_accepted_only_if_each_of_its_causes_is_and_can_be(causes, accepted, status):
    assert judged(PLAIN, 1, 2, causes, accepted).status == status


def test_accepting_what_a_form_does_excuses_neither_a_plain_case_nor_a_hang():
    assert judged(FORM, 1, 2, accepted="form").status == "accepted"
    assert judged(PLAIN, 1, 2, accepted="form").status == "mismatch"
    assert judged(FORM, 1, HANG, accepted="form").status == "mismatch"
