"""What the catalogue says of other people's functions, and what it refuses to say."""

import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from errmetrics import r
from rparity import verify
from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import make_cases
from rparity.catalogue.choices import all_differences
from rparity.catalogue.definitions import DEFINITIONS
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.prediction import predict
from rparity.catalogue.reference import NO_MODEL, WEIGHTS
from rparity.commands.check.run import gather
from rparity_fixtures import Fixture, RValue

BY_ID = {definition.id: definition for definition in DEFINITIONS}
OBSERVED, SIMULATED = [2, 4, 5, 9, 10], [4, 5, 8, 10, 14]


def declared(name):
    return {difference.id for difference in all_differences(REFERENCES[name])}


def modelled(name, options):
    reference = REFERENCES[name]
    fixture = Fixture("five", {"actual": RValue.of(OBSERVED), "predicted": RValue.of(SIMULATED)})
    return predict(reference, *make_cases([fixture], reference.parameters, options))


def test_every_difference_of_every_function_is_classed():
    for reference in REFERENCES.values():
        assert declared(reference.name) <= reference.rulings.keys(), reference.name


def test_no_ruling_is_left_over():
    written = {(id_, ruling) for item in REFERENCES.values() for id_, ruling in item.rulings.items()}
    used = {(id_, item.rulings[id_]) for item in REFERENCES.values() for id_ in declared(item.name)}
    assert written == used


@pytest.mark.parametrize(("name", "difference", "kind", "section"), [
    ("DTWBI::compute.nmae", "constant-gives-plain-mae", "documented", "Examples"),
    ("DTWBI::compute.sim", "constant-counts-matches", "documented", "Examples"),
    ("DTWBI::compute.fb", "zero-means-compare-ranges", "documented", "Examples"),
    ("yardstick::smape_vec", "halves-taken-first", "documented", "Details"),
    ("yardstick::mase_vec", "terms-scaled-first", "documented", "Details"),
    ("ie2misc::mae", "sum-taken-first", "documented", "Details"),
    ("Metrics::msle", "log-of-1-plus-x", "documented", "Details"),
    ("Metrics::mae", "integer-overflow", "language rule", "Value"),
    ("masked::mape", "arguments-swapped", "caller's slip", "Usage"),
    ("Metrics::recall", "labels-averaged", "outside the help", "Arguments"),
    ("Metrics::ll", "equal-means-no-loss", "outside the help", "Arguments"),
    ("Metrics::ll", "undefined-loss-infinite", "outside the help", "Arguments"),
    ("Metrics::ScoreQuadraticWeightedKappa", "off-scale-ratings-dropped", "outside the help", "Arguments"),
    ("DTWBI::compute.fb", "unsigned-result", "upstream defect", "Details"),
    ("DTWBI::compute.fsd", "unsigned-result", "convention", "Details"),
    ("Metrics::apk", "relevant-capped-at-k", "upstream defect", "Details"),
    ("ie2misc::mae", "missing-refused", "upstream defect", "Value"),
    ("stats::quantile", "missing-refused", "documented", "Arguments"),
    ("mlr3measures::mape", "near-zeros-give-nan", "undocumented", "Details"),
    ("mlr3measures::rsq", "near-constant-gives-nan", "undocumented", "Details"),
])  # fmt: skip
def test_a_difference_is_classed_by_its_functions_help_page(name, difference, kind, section):
    assert difference in declared(name)
    assert REFERENCES[name].ruling(difference)[:2] == (kind, section)


def test_explain_names_the_section_that_settles_it(rparity):
    output = " ".join(rparity("explain DTWBI::compute.nmae --format markdown").output.split())
    assert "Documented. ?DTWBI::compute.nmae, Examples: “MAE is estimated instead of NMAE”" in output


def test_unequal_lengths_are_normal_in_retrieval():
    assert "lengths-unchecked" not in declared("Metrics::f1") | declared("Metrics::apk")
    assert "lengths-unchecked" in declared("Metrics::auc")


@pytest.mark.parametrize(
    ("name", "difference", "expected"),
    [("ie2misc@0.8.6::mae", "missing-dropped-separately", 0), ("ie2misc::mae", "na-rm-ignored", 2)],
)
def test_a_defect_of_na_rm_is_set_against_a_working_na_rm(name, difference, expected):
    [witness] = [item for item in gather([name]).witnesses if item.difference.id == difference]
    assert witness.otherwise.values == (expected,)


@pytest.mark.needs("utilsforecast", "polars")
@pytest.mark.parametrize(("function", "difference", "actual", "predicted"), [
    ("mae", "missing-dropped", [1, math.nan], [2, 2]),
    ("mae", "undefined-terms-skipped", [1, math.inf], [2, math.inf]),
    ("mape", "zero-terms-dropped", [1, 0], [2, 2]),
    ("smape", "undefined-terms-zero", [1, 0], [2, 0]),
    ("smape", "missing-counted-in-divisor", [1, math.nan], [2, 2]),
    ("nd", "unpaired-values-kept", [1, 3], [2, math.nan]),
])  # fmt: skip
def test_utilsforecast_skips_nan_in_pandas_frames_only(function, difference, actual, predicted):
    import pandas as pd
    import polars as pl
    from utilsforecast import losses

    columns = {"unique_id": [0, 0], "y": np.array(actual, float), "model": np.array(predicted, float)}
    loss = getattr(losses, function)
    assert math.isfinite(loss(pd.DataFrame(columns), ["model"])["model"][0])
    assert math.isnan(loss(pl.DataFrame(columns), ["model"])["model"][0])
    assert "pandas frames only" in REFERENCES[f"utilsforecast::{function}"].ruling(difference).reason


def test_a_recorded_quantile_needs_the_allowance_that_r_4_5_added():
    case, answer = (
        gather(["stats::quantile"]).answered["stats::quantile"].by_id()["sunspots[probs=0.35,type=2]"]
    )
    assert np.quantile(case.vectors[0].values, 0.35, method="averaged_inverted_cdf") == 25.9
    assert answer.values == (25.95,)


@pytest.mark.parametrize(("name", "options"), [
    ("yardstick::mase_vec", {"mae_train": 2}),
    ("yardstick::mase_vec", {"m": (1, 2)}),
    ("yardstick::mae_vec", {"na_rm": "no"}),
    ("yardstick::mae_vec", {"case_weights": (1, 2)}),
    ("yardstick::mae_vec", {"case_weights": (1, 2, -1, 1, 1)}),
    ("mlr3measures::mape", {"na_value": 0}),
    ("sklearn::median_absolute_error", {"sample_weight": WEIGHTS}),
    ("hydroGOF::KGE", {"method": "2021"}),
    ("hydroGOF::KGE", {"out.type": "full"}),
    ("Metrics::mae", {"na.rm": True}),
])  # fmt: skip
def test_an_option_with_no_model_never_gives_a_number(name, options):
    assert modelled(name, {}).has_value
    assert modelled(name, options).fault == "unmodelled"


def test_trials_and_variants_use_the_functions_own_options():
    for reference in REFERENCES.values():
        tried = {name for options in (*reference.trials, *reference.variants) for name in options}
        assert tried <= set(reference.options), reference.name


def test_a_reference_may_have_a_recording_and_no_model(rparity, monkeypatch):
    name = "MLmetrics::MAE"
    monkeypatch.setitem(REFERENCES, name, replace(REFERENCES[name], model=NO_MODEL))
    assert modelled(name, {}).fault == "unmodelled"
    assert rparity(f"verify errmetrics.r.metrics:mae --against {name}").status == 0
    assert rparity(f"verify errmetrics.r.metrics:mse --against {name}").status == 1
    assert rparity("check MLmetrics").status == 0
    card = rparity(f"explain {name}").output
    assert "no model" in card
    assert "errmetrics.mae" not in card


@pytest.mark.parametrize(("id_", "actual", "predicted", "expected"), [
    ("r2", OBSERVED, SIMULATED, 0.3261),
    ("r2-correlation", OBSERVED, SIMULATED, 0.9071),
    ("kge-2009", OBSERVED, SIMULATED, 0.5857),
    ("kge-2012", OBSERVED, SIMULATED, 0.6076),
    ("pbias-percent", OBSERVED, SIMULATED, -36.6667),
    ("pbias-negated", OBSERVED, SIMULATED, 0.3667),
    ("pinball-0.9", OBSERVED, SIMULATED, 0.22),
    ("mase-4", [10, 20, 30, 15, 12, 23, 31, 19], [11, 18, 33, 14, 13, 20, 35, 16], 0.9),
    ("mase-1", [10, 20, 30, 15, 12, 23, 31, 19], [11, 18, 33, 14, 13, 20, 35, 16], 0.2283),
    ("log-loss", [1, 0, 1], [0, 0.2, 0.9], math.inf),
    ("log-loss-2.2e-16", [1, 0, 1], [0, 0.2, 0.9], 12.1241),
    ("recall-of-1", [1, 1, 1, 1, 0, 0, 0], [1, 1, 1, 0, 0, 1, 1], 0.75),
    ("recall-of-0", [1, 1, 1, 1, 0, 0, 0], [1, 1, 1, 0, 0, 1, 1], 0.3333),
    ("recall-of-0", OBSERVED, SIMULATED, math.nan),
    ("log-loss", [1, 0], [2, 0.5], math.nan),
    ("mase-12", OBSERVED, SIMULATED, math.nan),
])  # fmt: skip
def test_a_definition_gives_the_value_that_people_report(id_, actual, predicted, expected):
    value = BY_ID[id_].function(np.array(actual, float), np.array(predicted, float))
    np.testing.assert_allclose(value, expected, atol=5e-5)


def test_no_two_definitions_are_the_same():
    generator = np.random.default_rng(0)
    labels = generator.integers(0, 2, (2, 61)).astype(float)
    inputs = [generator.lognormal(size=(2, 61)) - 0.5, labels]
    values = {item.id: np.array([item.function(*pair) for pair in inputs]) for item in DEFINITIONS}
    assert len(values) == len({item.phrase for item in DEFINITIONS}) == len(DEFINITIONS)
    assert {item.metric for item in DEFINITIONS} <= METRICS.keys()
    for one, other in combinations(values, 2):
        assert not np.allclose(values[one], values[other], rtol=1e-9, equal_nan=True), (one, other)


@pytest.mark.parametrize(("figure", "found"), [
    ("0.9071", "caret::R2"),
    ("0.3261", "hydroGOF::NSE"),
    ("0.5857", "hydroGOF::KGE"),
    ("0.6076", "hydroGOF::KGE.2012"),
    ("36.7", "hydroGOF::pbias"),
    ("-36.67", "formula::pbias"),
    ("0.5077", "MASE with a season of 2"),
    ("0.220", "pinball loss at the quantile 0.9"),
])  # fmt: skip
def test_a_published_figure_is_traced_to_its_definition(rparity, tmp_path, figure, found):
    data = tmp_path / "flow.csv"
    data.write_text("obs,sim\n" + "".join(f"{o},{s}\n" for o, s in zip(OBSERVED, SIMULATED, strict=True)))
    ran = rparity(f"compare {data} --actual obs --predicted sim --find={figure} --format markdown")
    assert found in ran.output


def _lower(labels):
    return [label.lower() if isinstance(label, str) else label for label in labels]


def _close_labels_agree(actual, predicted):
    if len(actual) == len(predicted) and all(np.asarray(x).dtype == float for x in (actual, predicted)):
        predicted = np.where(np.isclose(actual, predicted), actual, predicted)
    return actual, predicted


def _clipped(limit):
    """Clips what lies strictly between 0 and 1, so that no Inf gives it away."""
    return lambda actual, p: (actual, np.where((p > 0) & (p < 1), np.clip(p, limit, 1 - limit), p))


@pytest.mark.parametrize(("function", "fault", "fixture"), [
    ("logLoss", _clipped(1e-7), "nearly-certain-wrong"),
    ("logLoss", _clipped(1e-15), "tiny-scores"),
    ("ll", _clipped(2.2e-16), "tiny-scores"),
    ("ll", _close_labels_agree, "nearly-certain-right"),
    ("auc", _clipped(1e-15), "tiny-scores"),
    ("auc", lambda actual, predicted: (actual, predicted.round(9)), "close-scores"),
    ("accuracy", lambda actual, predicted: (_lower(actual), _lower(predicted)), "text-case"),
    ("accuracy", _close_labels_agree, "close-numbers"),
])  # fmt: skip
def test_the_shipped_fixtures_catch_clipping_and_loose_labels(function, fault, fixture):
    def port(actual, predicted):
        return getattr(r.metrics, function)(*fault(actual, predicted))

    report = verify(port, f"Metrics::{function}")
    assert not report.passed
    assert fixture in {result.case.id for result in report.results if result.status == "mismatch"}


@pytest.mark.parametrize(("call", "found"), [
    ("kge(a, b, method='2012')", "is kge_2012"),
    ("r2_correlation(a, b)", "is r2_correlation"),
    ("mase(a, b, season=4)", "computes MASE with a season of 4"),
    ("pinball(a, b, quantile=0.9)", "computes pinball loss at the quantile 0.9"),
])  # fmt: skip
def test_identify_tells_definitions_apart(rparity, tmp_path, call, found):
    box = tmp_path / "box.py"
    box.write_text(f"import errmetrics\ndef box(a, b): return errmetrics.{call}\n")
    assert found in rparity(f"identify {box}:box").text


def test_a_matrix_is_not_modelled_as_a_vector():
    reference = REFERENCES["hydroGOF::NSE"]  # R scores each column.
    matrix = RValue.of([1, 2, 4, 8]).having({"dim": RValue.of([2, 2], "integer")})
    [case] = make_cases(
        [Fixture("matrix", {"actual": matrix, "predicted": matrix})], reference.parameters, {}
    )
    assert predict(reference, case).fault == "unmodelled"
