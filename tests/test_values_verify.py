"""`verify` on functions that take and give more than two vectors and a number."""

from pathlib import Path

import pytest

from rparity.commands.verify.run import run_pairs
from rparity.commands.verify.settings import read_pair
from rparity.oracles.mode import Mode
from rparity_fixtures.classes import frequency

pytestmark = pytest.mark.needs("R")

LEGACY = """
snaive <- function(x) rep_len(tail(as.numeric(x), frequency(x)), 3)
mase <- function(insample, outsample, forecasts) mean(abs(outsample - forecasts)) / mean(abs(diff(insample)))
train_rows <- function(n, seed) { set.seed(seed); sample.int(n, 3) }
mse <- function(obs, sim) mean((obs - sim)^2)
by_site <- function(d) aggregate(list(e = abs(d$obs - d$sim)), d["site"], mean)
late <- function(day, site, obs) sum(obs[site == "b" & day > as.Date("2020-01-01")])
test <- function(x) structure(list(size = sum(x), method = "A test", x = x), class = "htest")
hits <- function(data, ...) UseMethod("hits")
hits.default <- function(data, reference, scale = 1, ...) scale * sum(data == reference)
hits.matrix <- function(data, k = 1, ...) k * sum(diag(data))
last <- function(x) x[[length(x)]]
cover <- function(obs, lo, hi) mean(obs >= lo & obs <= hi)
spelt <- function(x) structure(list(size = sum(x), data.name = deparse1(substitute(x))), class = "htest")
first <- function(d, lev) sum(d[[lev[1]]][d$y == lev[1]])
agreed <- function(obs, pred) sum(as.character(obs) == as.character(pred))
sensitivity <- function(data, ...) UseMethod("sensitivity")
sensitivity.default <- function(data, reference, ...) {
  stopifnot(is.factor(data), nlevels(reference) == 2)
  mean(data[reference == "1"] == "1")
}
check <- function(response) stopifnot(!missing(response), setequal(response, 0:1))
sensitivity.table <- function(data, ...) data[2, 2] / sum(data[seq_len(nrow(data)), 2])
auc <- function(...) UseMethod("auc")
auc.default <- function(response, predictor, ...) {
  check(response)
  (mean(rank(predictor)[response == 1]) - (sum(response) + 1) / 2) / sum(response == 0)
}
"""
PORTS = """
import numpy as np
from errmetrics import r

def snaive(x, frequency): return np.resize(x[-frequency:], 3)
def naive(x): return np.resize(x[-1:], 3)
def mase(insample, outsample, forecasts):
    return np.mean(np.abs(outsample - forecasts)) / np.mean(np.abs(np.diff(insample)))
def train_rows(n, seed): return r.RNG(seed).sample_int(n, 3)
def mse(obs, sim): return np.mean((obs - sim) ** 2)
def mse_rounded(obs, sim): return np.round(mse(obs, sim), 12)
def by_site(d): return (d.obs - d.sim).abs().groupby(d.site).mean()
def by_site_unsorted(d): return (d.obs - d.sim).abs().groupby(d.site, sort=False).mean()
def late(day, site, obs): return obs[(site == "b") & (day > np.datetime64("2020-01-01"))].sum()
def cover(obs, lo, hi): return np.mean([a <= x <= b for x, a, b in zip(obs, lo, hi)])
def last(x): return x[-1]
def size(x): return {"size": x.sum()}
def hits(data, reference=None, scale=1, k=1):
    return sum([np.trace(data)] * k) if data.ndim == 2 else scale * np.sum(data == reference)
def hits_of_pairs(data, reference, scale=1): return hits(data, reference, scale)
def first(d, lev): return d[lev[0]][d.y == lev[0]].sum()
def first_fixed(d, lev): return d.u[d.y == "u"].sum()
def agreed(obs, pred): return sum(obs.categories[obs.codes] == pred.categories[pred.codes])
def mase_vec(truth, estimate, m=1):
    return np.mean(abs(truth - estimate)) / np.mean(abs(truth[m:] - truth[:-m]))
def rsq(truth, estimate, case_weights=None):
    spread = np.average((truth - np.average(truth, weights=case_weights)) ** 2, weights=case_weights)
    return 1 - np.average((truth - estimate) ** 2, weights=case_weights) / spread
def rsq_unweighted(truth, estimate, case_weights=None): return rsq(truth, estimate)
def mae_of_series(actual, predicted): return (actual - predicted).abs().mean()
def mae_of_lists(actual, predicted):
    if not actual: raise ValueError
    return sum(abs(a - p) for a, p in zip(actual, predicted)) / len(actual)
def fb(Y, X, verbose=False): return r.dtwbi.compute_fb(Y, X)
"""
COLUMNS = {"actual": "obs", "predicted": "sim"}
DATA = """day,site,obs,sim,past
2020-01-01,b,1.5,2.5,1
2020-01-02,a,3.5,3,4
2020-01-03,b,7.25,9,2
2020-01-04,a,2.5,1,8
"""


@pytest.fixture
def verify(project):
    """Return a function that gives the report on a port, whatever its verdict."""
    for name, text in {"legacy.R": LEGACY, "ports.py": PORTS, "data.csv": DATA}.items():
        (project / name).write_text(text)

    def run(port, against, live=True, **settings):
        port = port if ":" in port else f"ports.py:{port}"
        against = against if ":" in against else f"legacy.R:{against}"
        [report] = run_pairs([read_pair({"port": port, "against": against, **settings})], Path(), Mode(live))
        assert report.results, report.headline
        return report

    return run


@pytest.fixture
def capture(rparity):
    def run(function, script):
        Path("script.R").write_text(f'source("legacy.R")\n{script}\n')
        assert rparity(f"capture script.R --function {function}").status == 0

    return run


def causes(report):
    return [cause.id for cause in report.causes]


def own(report):
    """Return the status and R's numbers for each of the user's own cases."""
    return [(item.status, *item.expected.values) for item in report.results if item.case.source == "own"]


def test_a_function_that_reads_the_frequency_is_given_series(verify, without_r):
    assert verify("naive", "snaive", only=["clean"]).mismatches
    assert verify("snaive", "snaive", only=["clean"]).passed
    without_r()
    assert verify("snaive", "snaive", only=["clean"], live=False).passed


def test_a_captured_series_of_each_kind_gets_gaps_at_its_ends(verify, capture):
    capture("last", "last(ts(1:9 / 7)); last(ts(1:40 / 7, frequency = 4))")
    ran = [result.case for result in verify("last", "last", only=["derived"]).results]
    ends = [case.arguments["x"] for case in ran if "gaps-at-ends" in case.id]
    assert {frequency(series) for series in ends} == {1, 4}


def test_a_tiny_result_is_held_to_the_relative_tolerance(verify):
    Path("close.csv").write_text("obs,sim\n1.0000003,1\n2.0000004,2\n")
    assert own(verify("mse", "mse", data="close.csv", only=["data"]))[0][0] == "match"
    assert own(verify("mse_rounded", "mse", data="close.csv", only=["data"]))[0][0] == "mismatch"


@pytest.mark.parametrize(
    ("port", "container"), [("mae_of_series", "pandas Series"), ("mae_of_lists", "lists")]
)
def test_a_port_gets_the_first_container_that_it_accepts(verify, port, container):
    report = verify(port, "Metrics::mae", only=["clean"], live=False)
    assert report.passed
    assert f"given {container}" in " ".join(str(report).split())
    assert causes(verify(port, "Metrics::mae", only=["clean"], container="arrays", live=False)) == ["raises"]


def test_roles_go_by_name_and_not_by_position(verify):
    settings = {"actual": "obs", "predicted": "sim", "columns": {"insample": "past"}, "only": ["data"]}
    assert own(verify("mase", "mase", data="data.csv", **settings)) == [("match", 1.1875 / (11 / 3))]


def test_both_bounds_of_an_interval_are_vectors(verify):
    assert verify("cover", "cover", only=["clean"]).passed


def test_a_function_of_scalars_runs_from_options(verify):
    report = verify("train_rows", "train_rows", options={"n": 100, "seed": 123})
    assert report.passed
    assert [result.expected.values for result in report.results] == [(31, 79, 51)]


def test_the_whole_table_is_handed_over_and_rows_in_another_order_are_a_cause(verify):
    assert own(verify("by_site", "by_site", data="data.csv", only=["data"])) == [
        ("match", "a", "b", 1, 1.375)
    ]
    assert causes(verify("by_site_unsorted", "by_site", data="data.csv", only=["data"])) == ["rows-reordered"]


def test_columns_of_text_and_dates_go_to_the_parameters_of_their_names(verify):
    assert own(verify("late", "late", data="data.csv", only=["data"])) == [("match", 7.25)]


def test_a_classed_list_is_compared_on_the_parts_that_the_port_returns(verify):
    report = verify("size", "test", only=["clean"])
    assert report.passed
    assert "Not compared method, x" in " ".join(str(report).split()).replace(";", ",")


def test_how_a_script_spelt_its_arguments_is_no_part_of_a_result(verify, capture):
    capture("spelt", "ozone <- c(1.5, 2, 4); spelt(ozone)")
    assert own(verify("size", "spelt", only=["captured"]))[0][:2] == ("match", 7.5)


def test_a_generics_unnamed_arguments_get_the_names_of_its_method(verify, capture):
    capture("hits", "hits(c(1, 2, 3), c(1, 2, 4), 5); hits(diag(2), 7)")
    assert sorted(own(verify("hits", "hits", only=["captured"]))) == [("match", 10), ("match", 14)]
    assert sorted(own(verify("hits_of_pairs", "hits", only=["captured"]))) == [
        ("match", 10),
        ("mismatch", 14),
    ]


def test_an_argument_that_lists_the_levels_is_varied_with_them(verify, capture):
    capture("first", 'first(data.frame(y = factor(rep(c("u", "v"), 4)), u = 1:8 / 7, v = 0), c("u", "v"))')
    assert verify("first", "first", skip=["missing"]).passed
    assert verify("first_fixed", "first", skip=["missing"]).mismatches


def test_a_function_that_is_only_ever_given_factors_gets_no_measurements(verify, capture):
    capture("agreed", 'agreed(factor(c("u", "v", "u")), factor(c("u", "v", "v")))')
    report = verify("agreed", "agreed", only=["clean"])
    assert report.passed
    assert all(vector.is_factor for result in report.results for vector in result.case.vectors)


@pytest.mark.parametrize(
    ("port", "against", "options"),
    [
        ("fb", "DTWBI::compute.fb", {"verbose": True}),
        ("mase_vec", "yardstick::mase_vec", {"m": 2}),
    ],
)
def test_a_built_in_reference_takes_all_of_rs_parameters(verify, port, against, options):
    report = verify(port, against, options=options, data="data.csv", **COLUMNS, only=["data"], live=False)
    assert [status for status, _ in own(report)] == ["match"]


def test_a_built_in_reference_takes_a_column_of_weights(verify):
    settings = {"data": "data.csv", "columns": {"case_weights": "past"}, "only": ["data"], "live": False}
    for port, status in (("rsq", "match"), ("rsq_unweighted", "mismatch")):
        assert own(verify(port, "yardstick::rsq_trad_vec", **COLUMNS, **settings))[0][0] == status


@pytest.mark.needs("sklearn")
@pytest.mark.parametrize(
    ("port", "against", "call"),
    [
        ("recall_score", "sensitivity", "recall_score(y_true=actual, y_pred=predicted)"),
        ("roc_auc_score", "auc", "roc_auc_score(y_true=actual, y_score=predicted)"),
    ],
)
def test_the_parameters_of_a_default_method_are_bound_to_a_librarys(verify, port, against, call):
    report = verify(f"sklearn.metrics:{port}", against, only=["clean"])
    assert call in " ".join(str(report).split())
    assert any(result.status == "match" and result.compared for result in report.results)
