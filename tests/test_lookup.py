"""`explain`, `identify` and `compare`."""

import re
from pathlib import Path

import pytest

from errmetrics.r import RNG
from errmetrics.r.convention import TEXTBOOK
from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import make_cases
from rparity.catalogue.choices import CHOICES, DIFFERENCES
from rparity.catalogue.reference import ACTUAL_FIRST
from rparity.commands.identify.fits import textbooks
from rparity.commands.identify.resemblance import FURTHEST, LONG_INPUTS, distance
from rparity.diagnosis.predictors import Modelled
from rparity_fixtures import suite

COLUMNS = "data.csv --actual y --predicted y_hat"
MODULES = {"sklearn": "sklearn.metrics", "statsmodels": "statsmodels.tools.eval_measures"}


@pytest.fixture(autouse=True)
def no_r(without_r):
    without_r()


def test_the_list_names_everything_that_has_a_card(rparity):
    listing = rparity("explain").text
    assert all(name in listing for name in [*DIFFERENCES, *(item.function for item in REFERENCES.values())])
    assert all(
        rparity(f"explain {name}").status == 0 for name in [*list(CHOICES)[::9], "MAPE", "auc", "DTWBI"]
    )


def test_a_functions_card(rparity):
    card = rparity("explain ie2misc@0.8.6::mape").text
    for shown in (
        "Arguments predicted, then observed (actual); also na.rm",
        "Scale percent",
        "With na.rm it drops missing values from each vector on its own",
        "By default, predicted = [1, 12], actual = [0, 10] gives Inf",
        "Known defects - ie2misc@0.8.6::mape drops missing values from each vector on its own",
        "errmetrics.r.ie2misc_0_8_6.mape(predicted, actual)",
    ):
        assert shown in card


def test_a_difference_is_classed_for_each_function_with_the_section_that_settles_it(rparity, project):
    rparity("explain unsigned-result --format markdown --output card.md")
    rows = {
        line.split("`")[1]: line for line in Path("card.md").read_text().splitlines() if line[:3] == "| `"
    }
    for name, row in rows.items():
        ruling = REFERENCES[name].ruling("unsigned-result")
        assert f"{ruling.kind.capitalize()}. " in row
        assert ruling.section in row
    assert "Upstream defect. ?DTWBI::compute.fb" in rows["DTWBI::compute.fb"]
    card = rparity("explain DTWBI::compute.nmae --format markdown").text
    assert "Documented. ?DTWBI::compute.nmae, Examples" in card
    assert "**Documented**: The help page states it" in card


def test_part_of_a_name_lists_the_functions_that_hold_it(rparity):
    assert "formula::nmae_iqr, formula::nmae_mean" in rparity("explain ::nmae_").text


def test_a_misspelt_name_gets_a_suggestion(rparity):
    ran = rparity("explain epsilon-flor")
    assert ran.status == 2
    assert "Did you mean epsilon-floor" in ran.text


@pytest.mark.parametrize(
    "reference",
    [
        pytest.param(item, id=item.name, marks=pytest.mark.needs(item.label))
        for item in REFERENCES.values()
        if item.label in MODULES
    ],
)
def test_identify_knows_a_library_as_a_black_box(rparity, reference):
    function, _, weights = reference.function.partition(".")
    given = f"a, b, weights={weights!r}" if weights else "a, b"
    call = f"from {MODULES[reference.label]} import {function} as f\ndef box(a, b): return f({given})"
    Path("box.py").write_text(call)
    ran = rparity("identify box.py:box")
    assert ran.status == 0
    assert f"box.py:box is {reference.metric} " in ran.text
    assert reference.name in ran.text.partition("Equals")[2].partition("Comes closest")[0]
    assert "Unexplained" not in ran.text


def test_identify_names_conventions_and_the_closest_implementation(rparity):
    Path("box.py").write_text("import numpy as np\ndef box(a, b): return 100 * np.nanmean(abs(1 - a / b))\n")
    ran = rparity("identify box.py:box")
    for shown in (
        "is mape",
        "percent:",
        "arguments-swapped:",
        "missing-dropped:",
        "no known implementation",
        "Comes closest",
    ):
        assert shown in ran.text


@pytest.mark.parametrize(
    "textbook", [pytest.param(item.reference, id=item.called or item.reference.name) for item in textbooks()]
)
def test_no_change_that_identify_can_name_hides_a_metric_from_it(textbook):
    cases = make_cases([item for item in suite("pairs") if item.id in LONG_INPUTS], ACTUAL_FIRST, {})
    assert len(cases) == len(LONG_INPUTS)
    predictor = Modelled(textbook, TEXTBOOK)
    seen = set()
    for change in predictor.changes:
        answers = {case: predictor.predict(case, change.setting) for case in cases}
        numbers = tuple(answer.values for answer in answers.values())
        if numbers not in seen and all(answer.has_value for answer in answers.values()):
            seen.add(numbers)
            assert distance(textbook, answers) <= FURTHEST, change.id
    assert seen


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("round(float(np.sqrt(np.mean((a - b) ** 2))), 1)", "is rmse .* rounded-to-1:"),
        ("100 * np.mean(abs(a - b) / (abs(a) + 1))", "is mape .* epsilon-added-1:"),
        ("np.mean(abs(a - b)) / np.ptp(b)", "is nmae .* normaliser-from-predicted:"),
        ("3.7 * np.mean((a - b) ** 2)", "is mse .* factor-3.7:"),
    ],
)
def test_identify_sees_through_rounding_epsilons_normalisers_and_factors(rparity, body, found):
    Path("box.py").write_text(f"import numpy as np\ndef box(a, b): return {body}\n")
    assert re.search(found, rparity("identify box.py:box").text)


def test_identify_does_not_guess(rparity):
    Path("box.py").write_text("def box(a, b): return abs(a - b).max()\n")
    ran = rparity("identify box.py:box")
    assert ran.status == 1
    assert "follows no metric" in ran.text


@pytest.fixture
def old_sampler(project):
    y, y_hat = (RNG(seed, "Rounding").sample_int(100, 100, replace=True) for seed in (123, 321))
    Path("data.csv").write_text("y,y_hat\n" + "".join(f"{a},{p}\n" for a, p in zip(y, y_hat, strict=True)))


@pytest.mark.parametrize(
    ("arguments", "status", "shown"),
    [
        (f"{COLUMNS} --find 222.1", 0, "ie2misc::mape* mape 222.1479645 as it is"),
        (f"{COLUMNS} --find 222.1%", 0, "Metrics::mape* mape 222.1479645 times 100"),
        (f"{COLUMNS} --find 222.10", 1, "No known definition"),
        (
            "data.csv --actual y_hat --predicted y --find 2.221",
            0,
            "Metrics::mape* mape 2.221479645 arguments swapped",
        ),
        (f"{COLUMNS} --find 222,1", 2, "decimal mark"),
        (f"{COLUMNS} --metric mpae", 2, "Did you mean"),
    ],
)
def test_find(rparity, old_sampler, arguments, status, shown):
    ran = rparity(f"compare {arguments}")
    assert ran.status == status
    assert shown in ran.text


def test_compare_groups_by_value_and_gives_each_reason(rparity):
    Path("data.csv").write_text("y,y_hat\n0,0\n2,2\n4,3\n8,5\n")
    text = rparity(f"compare {COLUMNS} --metric mape").text
    assert "NA or NaN errmetrics.mape(actual, predicted), Metrics::mape*, ie2misc::mape*" in text
    assert "20.833333 forecast::accuracy.MAPE* Why: undefined-terms-skipped:" in text
    assert "0.15625 sklearn::mean_absolute_percentage_error* Why: epsilon-floor:" in text
    assert "* From rparity's model" in text
    assert "Nash" in rparity(f"compare {COLUMNS}").text


@pytest.mark.parametrize("constant", [0, 1])
def test_a_constant_is_no_metric(rparity, constant):
    Path("box.py").write_text(f"def box(a, b): return {constant}\n")
    assert rparity("identify box.py:box").status == 1


def test_find_tries_each_normaliser_on_complete_pairs_and_spares_the_data(rparity):
    Path("data.csv").write_text(data := "y,y_hat\n2,4\n4,6\n9,11\n50,NA\n")
    assert (
        'errmetrics.nmae(actual, predicted, by="range", missing="drop")'
        in rparity(f"compare {COLUMNS} --find 0.2857").text
    )
    assert rparity(f"compare {COLUMNS} --output data.csv").status == 2
    assert Path("data.csv").read_text() == data


FIVE_PAIRS = ([2, 4, 5, 9, 10], [4, 5, 8, 10, 14])
TWO_YEARS = ([10, 20, 30, 15, 12, 23, 31, 19], [11, 18, 33, 14, 13, 20, 35, 16])


@pytest.mark.parametrize(
    ("pairs", "figure", "definition", "implementation"),
    [
        (FIVE_PAIRS, "0.9071", "the squared correlation", "caret::R2*"),
        (FIVE_PAIRS, "0.3261", "1 − SSE/SST", "sklearn::r2_score*"),
        (FIVE_PAIRS, "0.5857", "KGE of 2009", "hydroGOF::KGE*"),
        (FIVE_PAIRS, "0.6076", "KGE of 2012", "hydroGOF::KGE with method=2012*"),
        (FIVE_PAIRS, "36.7", "Σ(predicted − actual) / Σactual, in percent", "hydroGOF::pbias*"),
        (FIVE_PAIRS, "0.2200", "pinball loss at the quantile 0.9", "mean_pinball_loss with alpha=0.9*"),
        (TWO_YEARS, "0.9", "MASE with a season of 4", "Metrics::mase with step_size=4*"),
        (TWO_YEARS, "0.2283", "MASE with a season of 1", "Metrics::mase*"),
    ],
)
def test_find_names_the_definition_behind_a_reported_figure(
    rparity, pairs, figure, definition, implementation
):
    Path("data.csv").write_text("y,y_hat\n" + "".join(f"{a},{p}\n" for a, p in zip(*pairs, strict=True)))
    definitions, _, implementations = rparity(f"compare {COLUMNS} --find {figure}").text.partition(
        "Implementations"
    )
    assert f" {definition} " in definitions
    assert implementation in implementations


def test_find_knows_a_clipped_log_loss(rparity):
    Path("data.csv").write_text("y,y_hat\n1,0\n0,0.2\n1,0.9\n")
    assert (
        "Value How log loss clipped at 2.2e-16 logLoss 12.124"
        in rparity(f"compare {COLUMNS} --find 12.124").text
    )


def test_a_name_with_two_meanings_gives_both(rparity):
    Path("data.csv").write_text("y,y_hat\n2,4\n4,5\n5,8\n9,10\n10,14\n")
    compared = rparity(f"compare {COLUMNS} --metric R2").text
    assert "0.32608696 errmetrics.nse" in compared
    assert re.search(r"0.9071\d+ errmetrics.r2_correlation", compared)
    for name, titles in {"r2": ("(nse)", "(r2_correlation)"), "KGE": ("(kge)", "(kge_2012)")}.items():
        headings = re.findall(r"^\S.* (\(\w+\))$", rparity(f"explain {name}").output, re.MULTILINE)
        assert tuple(headings) == titles


@pytest.mark.parametrize(
    ("body", "metric", "definition"),
    [
        ("np.corrcoef(a, b)[0, 1] ** 2", "r2_correlation", "the squared correlation"),
        ("errmetrics.r2(a, b)", "nse", "1 − SSE/SST"),
        ("errmetrics.kge(a, b)", "kge", "KGE of 2009"),
        ("errmetrics.kge(a, b, method='2012')", "kge_2012", "KGE of 2012"),
        ("100 * (b - a).sum() / a.sum()", "pbias", "Σ(predicted − actual) / Σactual, in percent"),
        ("np.maximum(0.9 * (a - b), 0.1 * (b - a)).mean()", "pinball", "pinball loss at the quantile 0.9"),
        ("abs(a - b).mean() / abs(a[4:] - a[:-4]).mean()", "mase", "MASE with a season of 4"),
        ("100 * errmetrics.mase(a, b, season=12)", "mase", "MASE with a season of 12"),
        ("errmetrics.r.metrics.logLoss(a, b.clip(1e-7, 1 - 1e-7))", "logLoss", "log loss clipped at 1e-7"),
        ("(b[a == 0] == 0).mean()", "recall", "recall with 0 as the positive class"),
        ("errmetrics.rmsse(a, b)", "rmsse", "RMSSE with a season of 1"),
    ],
)
def test_identify_names_the_definition(rparity, body, metric, definition):
    Path("box.py").write_text(f"import numpy as np, errmetrics\ndef box(a, b): return {body}\n")
    text = rparity("identify box.py:box").text
    assert f"box.py:box is {metric} " in text
    assert f"Definition It computes {definition}. Formula" in text


def test_identify_finds_the_r_function_and_option_with_the_same_season(rparity):
    Path("box.py").write_text("from errmetrics import r\ndef box(a, b): return r.metrics.mase(a, b, 4)\n")
    equal = rparity("identify box.py:box").text.partition("Equals")[2].partition("Comes closest")[0]
    assert "Metrics::mase with step_size=4*" in equal
