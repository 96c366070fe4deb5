import pytest

import rparity
from zoo.faithful import FAITHFUL
from zoo.wrong import WRONG


def test_the_zoo_is_large_enough():
    assert len(WRONG) >= 40
    assert len(FAITHFUL) >= 10


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_port_is_caught_with_its_true_causes_and_no_others(name):
    port, against, causes, settings = WRONG[name]
    report = rparity.verify(port, against, **settings)
    assert not report.passed
    assert {cause.id for cause in report.causes} == causes, report


@pytest.mark.parametrize("name", FAITHFUL)
def test_a_faithful_port_passes(name):
    port, against, settings = FAITHFUL[name]
    report = rparity.assert_parity(port, against, **settings)
    assert any(result.status == "match" and result.expected.error is None for result in report.results)


@pytest.mark.parametrize(
    ("name", "tie"),
    [("range_of_predictions", "normaliser-from-predicted"), ("opposite_bias", "arguments-swapped")],
)
def test_a_tie_is_shown(name, tie):
    port, against, _, _ = WRONG[name]
    report = rparity.verify(port, against)
    assert report.causes[0].ties == (tie,)
    assert f"fit {tie} just as well" in str(report)
