"""What no recorded function does: the faults that diagnosis models, and the textbook's warnings.

Expected values are worked out by hand. scripts/mutate.py runs this file on mutants that the recordings miss.
"""

import math
import warnings

import numpy as np
import pytest

import errmetrics
from errmetrics import formulas, order
from errmetrics.r import arithmetic, base, dtwbi, metrics
from errmetrics.r.convention import Convention
from errmetrics.r.formulas import regression, rounding
from errmetrics.r.model import Model, Unmodelled
from errmetrics.r.pairs import paired
from errmetrics.r.weighted import weighted

FORMULAS = {name: model.formula for name, model in (base.MODELS | dtwbi.MODELS | metrics.MODELS).items()}
NA = None
ZEROS = [0, -4, 1], [3, -2, 2]  # Errors 3, 2 and 1.
SKEWED = [-2, 3, 11], [0, 1, 9]  # An MAE of 2.
TIES = [0.15, 0.25, 0.45, -0.25]


@pytest.mark.parametrize(
    ("formula", "rules", "vectors", "options", "expected"),
    [
        (regression.mape, {"zeros": "zero"}, ZEROS, {}, (0 + 2 / 4 + 1) / 3),
        (regression.mape, {"zeros": "added", "epsilon": 0.5}, ZEROS, {}, (3 / 0.5 + 2 / 4.5 + 1 / 1.5) / 3),
        (regression.mape, {"zeros": "shifted", "epsilon": 0.5}, ZEROS, {}, (3 / 0.5 + 2 / 3.5 + 1 / 1.5) / 3),
        (regression.mape, {"zeros": "replaced", "epsilon": 0.5}, ZEROS, {}, (3 / 0.5 + 2 / 4 + 1) / 3),
        (regression.mape, {"zeros": "refuse"}, ([1, 4], [2, 2]), {}, 0.75),
        (regression.mape, {"zeros": "refuse"}, ([0, 4], [2, 2]), {}, ValueError),
        (regression.mape, {"zeros": "nan-if-tiny", "signed": True}, ([-4, 2], [-2, 4]), {}, 0.25),
        (regression.smape, {"signed": True}, ([-4, 1], [-2, 2]), {}, -2 / 6 + 1 / 3),
        (regression.mae, {"divisor": "n-1"}, ZEROS, {}, 3),
        (regression.mape, {"divisor": "actual", "zeros": "skip"}, ZEROS, {}, 0.75),
        (regression.nmae, {"normaliser": "max"}, SKEWED, {}, 2 / 11),
        (regression.nmae, {"normaliser": "median"}, SKEWED, {}, 2 / 3),
        (regression.nmae, {"normaliser": "mean-size"}, SKEWED, {}, 6 / 16),
        (regression.nmae, {"normaliser": "sd", "population_sd": True}, SKEWED, {}, 2 / math.sqrt(86 / 3)),
        (regression.nmae, {"normaliser": "range", "normalised_by_predicted": True}, SKEWED, {}, 2 / 9),
        (
            FORMULAS["compute_nmae"],
            {"normaliser": "range", "normalised_by_predicted": True, "quirks": {dtwbi.CONSTANTS_ARE_PERFECT}},
            ([1, 3], [2, 2]),
            {},
            math.inf,
        ),
        (FORMULAS["compute_fb"], {}, ([1, 3], [5, 7]), {}, 1),
        (FORMULAS["compute_fb"], {"plain_sums": True}, ([1, 3], [5, 7]), {}, 1),
        (
            FORMULAS["compute_fb"],
            {"plain_sums": True, "missing": "drop", "unpaired_kept": True},
            ([1, 3, NA], [5, 7, 6]),
            {},
            1,
        ),
        (FORMULAS["compute_fsd"], {}, ([0, 1], [0, 3]), {}, 1),
        (FORMULAS["ce"], {"missing": "drop"}, ([1, NA, 0], [1, 1, 1]), {}, 0.5),
        (FORMULAS["precision"], {}, ([1, 2, 0, 1], [1, 1, 0, 0]), {}, 0.5),
        (FORMULAS["fbeta_score"], {}, ([1, 1, 1, 0], [1, 0, 0, 0]), {}, 0.5),
        (FORMULAS["apk"], {"lengths": "index", "empty": "allow"}, ([1], []), {"k": 2}, 0),
        (FORMULAS["apk"], {"lengths": "index"}, ([1, 2, 3], [1, 2, 9]), {"k": 2}, 2 / 3),
        (FORMULAS["ScoreQuadraticWeightedKappa"], {}, ([1, 2], [1, 2]), {}, 1),
        (FORMULAS["ScoreQuadraticWeightedKappa"], {}, ([1, 2.5], [1, 3]), {}, ValueError),
        (FORMULAS["mean"], {"plain_sums": True}, ([1, 2, 6],), {}, 3),
        (FORMULAS["mean"], {}, ([50, 1, 2, 6, -9],), {"trim": 0.25}, 3),
        (FORMULAS["mean"], {}, ([50, 1, 3, -9],), {"trim": 0.5}, 2),
        (FORMULAS["mean"], {}, ([NA, 1, 2, 6, -9],), {"trim": 0.25}, math.nan),
        (weighted(formulas.mae, "w"), {}, ZEROS, {"w": [1, 0, 3]}, 6 / 4),
        (weighted(formulas.mae, "w"), {}, ZEROS, {"w": [1, NA, 3]}, math.nan),
        (
            weighted(formulas.mae, "w"),
            {"missing": "drop"},
            ([0, NA, 1, 1, 5], [3, 1, 2, NA, 0]),
            {"w": [0.25, 1, 0.5, 1, NA]},
            5 / 3,
        ),
        (weighted(formulas.sse, "w", as_shares=True), {}, ZEROS, {"w": [1, 0, 3]}, 12 / 4),
        (weighted(formulas.nse, "w"), {}, ([0, 4], [1, 2]), {"w": [3, 1]}, 1 - 7 / 12),
        (FORMULAS["compute_fb"], {}, ([0, 0], [0, 0]), {"verbose": True}, ValueError),
        (FORMULAS["mase"], {}, SKEWED, {}, 2 / 6.5),
        (FORMULAS["sd"], {"population_sd": True}, ([1, 5],), {}, 2),
        (rounding.rounded, {}, ([1.26],), {}, [1]),
        (rounding.rounded, {"ties": "exact"}, (TIES,), {"digits": 1}, [0.1, 0.2, 0.5, -0.2]),
        (rounding.rounded, {"ties": "exact"}, ([-1.7e308],), {"digits": -308}, [-math.inf]),
        (rounding.rounded, {"ties": "scaled"}, (TIES,), {"digits": 1}, [0.2, 0.2, 0.4, -0.2]),
        (rounding.rounded, {"ties": "half-up"}, ([*TIES, 0.21],), {"digits": 1}, [0.2, 0.3, 0.5, -0.3, 0.2]),
    ],
)
def test_a_convention_that_only_ports_have(formula, rules, vectors, options, expected):
    model = Model(formula, Convention(**rules))
    if expected is ValueError:
        with pytest.raises(ValueError, match=r"refused|scale|verbose"):
            model.vector(*vectors, **options)
    else:
        np.testing.assert_allclose(model.vector(*vectors, **options), expected, rtol=1e-14, atol=1e-16)


@pytest.mark.parametrize(
    ("metric", "actual", "predicted", "expected", "cause"),
    [
        (errmetrics.mape, [0, 10], [1, 12], math.inf, "an actual value is 0"),
        (errmetrics.mape, [0, 10], [0, 12], math.nan, "an actual value is 0"),
        (errmetrics.mape, [1, NA], [0, 12], math.nan, None),
        (errmetrics.smape, [0, 10], [0, 12], math.nan, "both 0"),
        (errmetrics.wape, [0, 0], [1, 2], math.inf, "the sum of |actual| is 0"),
        (errmetrics.nmae, [-1, 1], [1, 2], math.inf, "the mean of actual is 0"),
        (errmetrics.nse, [0.1] * 3, [0.1, 0.2, 0.3], -math.inf, "the variance of actual is 0"),
        (errmetrics.mase, [2, 2], [1, 2], math.inf, "the naive forecast is 0"),
        (errmetrics.msle, [-1, 2], [1, 2], math.inf, "-1 or less"),
        (errmetrics.rmsle, [1, 2], [-3, 2], math.nan, "-1 or less"),
        (errmetrics.msle, [0.5, NA], [1, 2], math.nan, None),
    ],
)
def test_an_undefined_metric_warns_of_its_cause_at_the_caller(metric, actual, predicted, expected, cause):
    with warnings.catch_warnings(record=True, action="always") as caught:
        np.testing.assert_equal(metric(actual, predicted), expected)
    assert [(w.category, w.filename) for w in caught] == [
        (errmetrics.UndefinedMetricWarning, __file__)
    ] * bool(cause)
    assert all(cause in str(warning.message) for warning in caught)


@pytest.mark.parametrize(
    ("metric", "actual", "predicted", "options", "expected"),
    [
        (errmetrics.pbias, [10, 30], [12, 38], {}, -10 / 40),
        (errmetrics.pbias, [10, 30], [12, 38], {"sign": "predicted_minus_actual"}, 10 / 40),
        (errmetrics.pinball, [10, 20], [6, 26], {"quantile": 0.75}, (0.75 * 4 + 0.25 * 6) / 2),
        (errmetrics.rmsse, [10, 12], [11, 11], {"train": [2, 4, 6]}, 1 / 2),
        (errmetrics.r2_correlation, [1, 2, 3], [2, 6, 4], {}, 1 / 4),
        (errmetrics.r2_correlation, [1, 2, 3], [3, 2, 1], {}, 1),
        # A correlation of 1/2, three times the spread and four times the mean.
        (errmetrics.kge, [1, 2, 3], [5, 11, 8], {}, 1 - math.sqrt(1 / 4 + 4 + 9)),
        (errmetrics.kge, [1, 2, 3], [5, 11, 8], {"method": "2012"}, 1 - math.sqrt(1 / 4 + 1 / 16 + 9)),
        (errmetrics.kge, [1, 2, 3], [3, 2, 1], {}, -1),
        # Errors or their sums that overflow. In units of 2e307, the quartiles are 1.75 and 5.
        (errmetrics.mdae, [1, 2, 3e307, 1.5e308], [0, 0, 0, -1.5e308], {}, 1.5e307),
        (errmetrics.nmae, [2e307, 4e307, 8e307, 16e307], [0] * 4, {"by": "iqr"}, 3.75 / (5 - 1.75)),
        (errmetrics.mdae, [1e308, 1, 5], [-1e308, 0, 0], {}, 5),
        (errmetrics.mdae, [5e-324], [0], {}, 5e-324),
    ],
)
def test_a_textbook_value(metric, actual, predicted, options, expected):
    assert metric(actual, predicted, **options) == pytest.approx(expected, rel=1e-14, abs=0)


@pytest.mark.parametrize("vectors", [([0.1] * 3, [1, 2, 4]), ([1, 2, 4], [0.1] * 3)])
def test_a_constant_has_no_correlation_though_its_mean_is_rounded(vectors):
    with pytest.warns(errmetrics.UndefinedMetricWarning, match="variance of actual or predicted is 0"):
        assert math.isnan(errmetrics.r2_correlation(*vectors))


@pytest.mark.parametrize("mean", [arithmetic.mean, arithmetic.close_mean])
@pytest.mark.parametrize("value", [0.1, 0.7, 1 / 3])
def test_a_second_pass_makes_the_mean_of_a_long_constant_exact(mean, value):
    assert mean(np.full(100_003, value)) == value


@pytest.mark.parametrize("slope", [1, -1])
def test_rounding_never_carries_a_correlation_past_one(slope):
    assert errmetrics.r2_correlation([0, 0, 0, 2], [0, 0, 0, 2 * slope]) == 1


def test_a_correlation_under_rs_arithmetic():
    model = Model(paired(formulas.kge))
    assert model.number([1, 2, 3], [5, 11, 8]) == pytest.approx(1 - math.sqrt(1 / 4 + 4 + 9))


@pytest.mark.parametrize(("function", "good", "bad"), [
    (dtwbi.compute_fsd, [1, 4], [1, 5]),
    (dtwbi.compute_fb, [1, 4], [1, 5]),
    (dtwbi.compute_fa2, [1, 6], [1, 7]),
])  # fmt: skip
def test_verbose_prints_whether_the_result_is_acceptable(function, good, bad, capsys):
    function(good, [1, 3], verbose=True)
    function(bad, [1, 3], verbose=True)
    function(bad, [1, 3])
    assert capsys.readouterr().out == "acceptable\nnot acceptable\n"


def test_the_pinball_formula_defaults_to_the_median():
    assert Model(paired(formulas.pinball)).number([10, 20], [6, 26]) == (4 + 6) / 4


def test_one_value_is_its_own_quantile():
    assert order.quantile_of_sorted([7], 0.75) == 7


@pytest.mark.parametrize(
    ("vectors", "weights"),
    [
        (ZEROS, [0, 2, 2]),
        (SKEWED, [2, -1, 2]),
        (SKEWED, [2, 2]),
        (SKEWED, [0, 0, 0]),
        (SKEWED, [2, math.inf, 2]),
    ],
)
def test_weights_that_libraries_treat_differently_are_not_modelled(vectors, weights):
    model = Model(weighted(formulas.mape, "w"))
    assert model.number(*ZEROS, w=[2, 0, 2]) == math.inf
    with pytest.raises(Unmodelled):
        model.number(*vectors, w=weights)


def test_round_gives_whole_numbers_by_default():
    assert base.round(1.26) == 1
