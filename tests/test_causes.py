"""Causes are true of their witnesses, and acceptances cover what they say and no more."""

import inspect
from pathlib import Path

import numpy as np
import pytest

import rparity as api
from errmetrics.r.metrics import logLoss
from rparity_fixtures import CouldNotCheck
from zoo.guards import mae, mape, recycled
from zoo.wrong import WRONG

pytestmark = pytest.mark.usefixtures("project")


def causes(report):
    return {cause.id: cause for cause in report.causes}


def accepting(*ids):
    return dict.fromkeys(ids, "Agreed with the owner")


def result_of(report, id_):
    [result] = (result for result in report.results if result.id == id_)
    return result


# Never a wrong cause


def percent_in_own_type(actual, predicted):
    if getattr(actual, "dtype", None) == np.float32:
        return 100 * np.mean(np.abs((actual - predicted) / actual))
    return 100 * mape(actual, predicted)


def test_a_form_carries_the_plain_cases_causes_and_shows_the_plain_answer():
    report = api.verify(percent_in_own_type, "Metrics::mape", accept=accepting("percent"))
    [result] = report.mismatches
    assert set(result.causes) == {"float32-kept", "percent"}
    assert result.plain.values == pytest.approx(result.got.values, rel=1e-6)
    assert result.aside() in " ".join(str(report).split())
    assert "The port gives 102.60" in result.aside()
    assert "its own answer" in causes(report)["float32-kept"].sentence


def test_accepting_a_form_does_not_excuse_the_formula():
    report = api.verify(
        percent_in_own_type, "Metrics::mape", only=["forms"], accept=accepting("float32-kept")
    )
    assert result_of(report, "form/float32").status == "mismatch"


def mase_of_anything(actual, predicted):
    actual, predicted = recycled(actual, predicted)
    return mae(actual, predicted) / np.mean(np.abs(np.diff(actual)))


def test_nothing_is_said_of_what_r_takes_where_r_stops():
    report = api.verify(
        mase_of_anything, "Metrics::mase", r_options={"step_size": 2}, only=["single", "empty"]
    )
    stopped = {id_ for result in report.mismatches if result.expected.error for id_ in result.causes}
    assert "single-gives-nan" in stopped
    assert causes(report)["single-gives-nan"].sentence == "The port returns NaN for a single pair."


def strict_log_loss(actual, predicted):
    actual, predicted = recycled(actual, predicted)
    if (actual == 0.5).any():
        raise ValueError("0.5 is no label")
    return logLoss(actual, predicted)


def test_a_refusal_is_not_blamed_on_an_oddity_that_the_port_takes():
    report = api.verify(strict_log_loss, "Metrics::logLoss", skip=["unequal-lengths"])
    singles = [result for result in report.mismatches if result.case.size == 2 and result.got.error]
    assert {result.causes for result in singles} == {("raises",)}


@pytest.mark.needs("sklearn")
def test_a_refusal_is_not_blamed_on_an_oddity_whose_removal_changes_nothing():
    report = api.verify("sklearn.metrics:log_loss", "Metrics::logLoss")
    [half] = (result for result in report.mismatches if list(result.case.vectors[0].values) == [0.5])
    assert half.causes == ("raises",)


def slices_series(actual, predicted):
    if not hasattr(actual, "iloc"):
        return mase_of_anything(actual, predicted)
    return mae(actual, predicted) / abs(actual.iloc[1:] - actual.iloc[:-1]).mean()


def test_alignment_by_index_is_told_from_other_misreadings():
    def reads_series_wrongly(actual, predicted):
        return mae(actual, predicted) + hasattr(actual, "iloc")

    aligned = api.verify(slices_series, "Metrics::mase", only=["series"])
    assert result_of(aligned, "form/series").causes == ("index-aligned",)
    misread = api.verify(reads_series_wrongly, "Metrics::mae", only=["series"])
    assert result_of(misread, "form/series").causes == ("series-misread",)
    assert (
        api.verify(slices_series, "Metrics::mase", only=["series"], accept=accepting("series-misread"))
        .causes[0]
        .id
        == "series-misread"
    )


# Causes from the outcomes alone


@pytest.mark.parametrize(
    "name",
    [
        "forgets_the_root",
        "never_negative",
        "lags",
        "hides_infinity",
        "infinite_when_undefined",
        "median_for_mean",
    ],
)
def test_a_cause_that_predicts_can_be_accepted(name):
    port, against, ids, settings = WRONG[name]
    assert api.verify(port, against, accept=accepting(*ids), **settings).passed


@pytest.mark.parametrize("name", ["forgets_the_root", "never_negative", "median_for_mean"])
def test_it_covers_only_the_value_that_it_predicts(name):
    wrong, against, ids, _ = WRONG[name]

    def port(actual, predicted):
        return wrong(actual, predicted) + 1e-3 * np.array_equal(np.ravel(actual), [2, 2])

    report = api.verify(port, against, accept=accepting(*ids))
    assert "constant-actual" in {result.id for result in report.mismatches}


def test_a_transform_also_says_which_definitions():
    port, against, _, _ = WRONG["forgets_the_root"]
    assert causes(api.verify(port, against))["squared"].sentence == (
        "The port gives the square of the reference. "
        "R computes the root mean squared error; the port computes the mean squared error."
    )


def test_none_agrees_with_na_and_with_nothing_else():
    def port(actual, predicted):
        return None if np.isnan(result := mae(actual, predicted)) else result

    assert api.verify(port, "Metrics::mae").passed


# Bounds


def noisy(actual, predicted):
    exact = mae(actual, predicted)
    return exact * (1 + 3e-7 * np.sin(np.nan_to_num(exact, posinf=0)))


def test_a_bound_is_suggested_only_where_every_unexplained_gap_is_small():
    assert "accept within-1e-06" in causes(api.verify(noisy, "Metrics::mae"))["unexplained"].fix
    once_far = api.verify(
        lambda actual, predicted: noisy(actual, predicted) + (np.size(actual) == 4), "Metrics::mae"
    )
    assert "within" not in causes(once_far)["unexplained"].fix


@pytest.mark.parametrize("id_", ["within-1e-06", "within-0.000001"])
def test_a_bound_is_printed_with_its_reason_and_the_largest_gap(rparity, id_):
    Path("port.py").write_text(
        "import numpy as np\nfrom errmetrics.r.metrics import mae\n" + inspect.getsource(noisy)
    )
    Path("pyproject.toml").write_text(
        f'[[tool.rparity.pairs]]\nport = "port.py:noisy"\nagainst = "Metrics::mae"\n'
        f'only = ["clean"]\naccept.{id_} = "Other solver"'
    )
    ran = rparity("verify")
    assert ran.status == 0
    for words in ("at most 1e-06", "The largest gap seen is 3e-07", "Other solver"):
        assert words in ran.text


def test_a_bound_covers_nothing_beyond_it():
    report = api.verify(noisy, "Metrics::mae", accept=accepting("within-1e-07"))
    for result in report.results:
        if result.causes:
            [expected], [got] = result.expected.values, result.got.values
            assert (result.status == "accepted") == (abs(got - expected) <= 1e-7 * max(got, expected))
    assert set(causes(report)) == {"within-1e-07", "unexplained"}


@pytest.mark.parametrize(
    "port",
    [
        pytest.param(
            lambda actual, predicted: np.nan_to_num(noisy(actual, predicted), posinf=np.inf), id="0 for NA"
        ),
        pytest.param(
            lambda actual, predicted: np.nan_to_num(noisy(actual, predicted), nan=np.nan), id="finite for Inf"
        ),
        pytest.param(
            lambda actual, predicted: [noisy(actual, predicted)] * (1 + (np.size(actual) == 4)), id="shape"
        ),
        pytest.param(lambda actual, predicted: (1 + 1e-9) * mae(actual, predicted), id="a named cause"),
    ],
)
def test_a_bound_covers_no_other_kind_of_difference(port):
    assert api.verify(port, "Metrics::mae", accept=accepting("within-0.01")).mismatches


def test_a_bound_expires():
    report = api.verify(mae, "Metrics::mae", accept=accepting("within-1e-06"))
    assert not report.passed
    assert "no case shows it" in report.problems[0]


def test_an_absolute_bound_serves_where_r_gives_zero():
    def port(actual, predicted):
        return mae(actual, predicted) + 1e-9 * (mae(actual, predicted) == 0)

    assert not api.verify(port, "Metrics::mae", accept=accepting("within-0.01")).passed
    assert api.verify(port, "Metrics::mae", accept=accepting("within-1e-08-absolute")).passed


def test_an_absolute_bound_cannot_swallow_the_answers():
    rows = "".join(f"{group},{group}e-9,{row}e-9\n" for group in range(1, 6) for row in (7, 9))
    Path("tiny.csv").write_text("g,actual,predicted\n" + rows)
    settings = {"data": "tiny.csv", "by": "g", "only": ["data"], "accept": accepting("within-1e-06-absolute")}
    assert len(api.verify(lambda actual, predicted: 0.0, "Metrics::mae", **settings).mismatches) >= 5


@pytest.mark.parametrize("bound", ["0.5", "1", "0", "-1e-06", "nan", "inf", "1e-15", "5%", "1-absolute"])
def test_an_absurd_bound_is_refused(bound):
    with pytest.raises(CouldNotCheck, match=f"within-{bound}"):
        api.verify(mae, "Metrics::mae", accept=accepting(f"within-{bound}"))
