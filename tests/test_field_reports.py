"""Disagreements between R and Python that people have reported, each caught and named under defaults."""

from pathlib import Path

import pytest

import rparity

pytestmark = pytest.mark.usefixtures("project")

PRELUDE = """
import numpy as np
import pandas as pd

def floats(*vectors):
    return [np.asarray(vector, dtype=float).ravel() for vector in vectors]
"""


def verify(port, against, r="", **settings):
    Path("port.py").write_text(PRELUDE + port)
    Path("legacy.R").write_text(r)
    report = rparity.verify("port.py:port", against, **settings)
    assert report.verdict.label == "MISMATCH", report
    print(report)
    return report


def chief_cause(report):
    """Return the cause of every mismatch on ordinary input."""
    ordinary = [
        result for result in report.mismatches if result.case.is_ordinary and result.got.error is None
    ]
    [causes] = {result.causes for result in ordinary if not result.case.form}
    [cause] = (cause for cause in report.causes if cause.id in causes)
    return cause


@pytest.mark.needs("sklearn")
@pytest.mark.parametrize("live", [False, pytest.param(True, marks=pytest.mark.needs("R:caret"))])
def test_r_squared_as_a_correlation_or_as_a_share_of_variance(live):
    report = verify("from sklearn.metrics import r2_score as port", "caret::R2", live=live)
    assert (
        chief_cause(report).sentence == "R computes the squared correlation; the port computes 1 − SSE/SST."
    )


KGE_2012 = """
def port(sim, obs):
    sim, obs = floats(sim, obs)
    spread = (sim.std() / sim.mean()) / (obs.std() / obs.mean())
    parts = np.array([np.corrcoef(sim, obs)[0, 1], spread, sim.mean() / obs.mean()])
    return 1 - np.sqrt(((parts - 1) ** 2).sum())
"""


def test_kge_of_2009_or_of_2012():
    report = verify(KGE_2012, "hydroGOF::KGE")
    assert chief_cause(report).sentence == "R computes KGE of 2009; the port computes KGE of 2012."


@pytest.mark.needs("R:hydroGOF")
def test_kge_by_an_option_of_a_call_that_the_function_makes():
    report = verify(
        KGE_2012, "legacy.R:kge", "kge <- function(sim, obs) {\n  hydroGOF::KGE(sim, obs)\n}", live=True
    )
    cause = chief_cause(report)
    assert cause.place == "legacy.R:2"
    assert 'the port equals R with `method = "2012"`' in cause.sentence
    assert "R computes KGE of 2009; the port computes KGE of 2012." in cause.sentence


@pytest.mark.needs("R:caret", "sklearn")
def test_the_first_level_is_the_positive_class():
    report = verify("from sklearn.metrics import recall_score as port", "caret::sensitivity", live=True)
    assert "positive class" in chief_cause(report).sentence + chief_cause(report).fix


MASE = """
def port(actual, predicted, step_size=1):
    actual, predicted = floats(actual, predicted)
    return np.mean(np.abs(actual - predicted)) / np.mean(np.abs(np.diff(actual)))
"""


@pytest.mark.parametrize("live", [False, pytest.param(True, marks=pytest.mark.needs("R:Metrics"))])
@pytest.mark.parametrize("options", [{}, {"step_size": 4}])
def test_mase_without_its_season(options, live):
    cause = chief_cause(verify(MASE, "Metrics::mase", options=options, live=live))
    assert cause.id == "step_size-ignored"
    assert "the port computes MASE with a season of 1." in cause.sentence


@pytest.mark.needs("sklearn")
@pytest.mark.parametrize("live", [False, pytest.param(True, marks=pytest.mark.needs("R:Metrics"))])
def test_log_loss_clipped(live):
    report = verify("from sklearn.metrics import log_loss as port", "Metrics::logLoss", live=live)
    infinite = [
        result
        for result in report.mismatches
        if result.expected.values == (float("inf"),) and result.got.has_value
    ]
    [(id_,)] = {result.causes for result in infinite}
    [sentence] = (cause.sentence for cause in report.causes if cause.id == id_)
    assert sentence == "R computes log loss with no clipping; the port computes log loss clipped at 2.2e-16."


BY_SITE = """
def port(site, obs, sim):
    table = pd.DataFrame({"site": site, "error": np.abs(np.subtract(*floats(obs, sim)))})
    return np.mean(table.groupby("site")["error"].agg(lambda errors: errors.to_numpy().mean()).to_numpy())
"""


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(
            "mean(tapply(abs(obs - sim), addNA(site, ifany = TRUE), mean))", marks=pytest.mark.needs("R")
        ),
        pytest.param(
            "mean(dplyr::summarise(dplyr::group_by(data.frame(site, e = abs(obs - sim)), site), "
            "m = mean(e))$m)",
            marks=pytest.mark.needs("R:dplyr"),
        ),
    ],
    ids=["base", "dplyr"],
)
def test_grouping_drops_missing_keys(body):
    report = verify(BY_SITE, "legacy.R:by_site", f"by_site <- function(site, obs, sim) {body}", live=True)
    [cause] = (cause for cause in report.causes if "drops the rows with a missing key" in cause.sentence)
    assert (cause.place, cause.fix) == ("legacy.R:1", "Group with dropna=False.")


SEASONAL_R = """
seasonal <- function(x, period = 4) {
  if (length(x) < 3 * period) return(FALSE)
  r <- stats::acf(x, lag.max = period, plot = FALSE)$acf[-1]
  limit <- 1.645 * sqrt((1 + 2 * sum(r[-period]^2)) / length(x))
  abs(r[period]) > limit
}
"""
SEASONAL = """
def port(x, period=4):
    [x] = floats(x)
    if len(x) < 3 * period:
        return False
    x = x - x.mean()
    r = np.array([x[lag:] @ x[:-lag] for lag in range(1, period + 1)]) / (x @ x)
    total = r[:-1][:1].sum() + (r[1:-1] ** 2).sum()
    return bool(abs(r[-1]) > 1.645 * np.sqrt((1 + 2 * total) / len(x)))
"""


@pytest.mark.needs("R")
def test_a_yes_or_no_test_with_one_term_wrong():
    report = verify(SEASONAL, "legacy.R:seasonal", SEASONAL_R, live=True)
    answers = {(*r.expected.values, *r.got.values) for r in report.mismatches if r.case.is_ordinary}
    assert answers & {(0, 1), (1, 0)}


SPLIT_R = "train_rows <- function(n, seed) {\n  set.seed(seed)\n  sample(n, floor(0.75 * n))\n}"
WEIGHTED_R = """
resample <- function(w, seed) {
  set.seed(seed)
  sample(length(w), 8, replace = TRUE, prob = w)
}
"""
DRAWS = {
    "split": (
        SPLIT_R,
        "train_rows",
        "def port(n, seed): return np.random.RandomState(seed).permutation(n)[: int(0.75 * n)] + 1",
        "def port(n, seed): return RNG(seed).sample_int(n, int(0.75 * n))",
    ),
    "prob": (
        WEIGHTED_R,
        "resample",
        "def port(w, seed): return np.random.RandomState(seed).choice(len(w), 8, p=w / w.sum()) + 1",
        "def port(w, seed): return RNG(seed).sample_int(np.size(w), 8, replace=True, prob=np.ravel(w))",
    ),
}


@pytest.mark.needs("R")
@pytest.mark.parametrize("kind", DRAWS)
def test_seeded_draws_are_named_and_the_fix_works(kind, without_r):
    r, name, wrong, right = DRAWS[kind]
    live = chief_cause(verify(wrong, f"legacy.R:{name}", r, live=True))
    assert live.id == "r-draws-random"
    assert "errmetrics.r.RNG" in live.fix
    without_r()
    assert chief_cause(verify(wrong, f"legacy.R:{name}", r)) == live
    Path("port.py").write_text(f"{PRELUDE}from errmetrics.r import RNG\n{right}")
    assert rparity.verify("port.py:port", f"legacy.R:{name}", only=["clean"]).passed


INT32 = """
def port(actual, predicted):
    actual, predicted = (np.where(np.isnan(x), -(2**31), x) for x in floats(actual, predicted))
    return np.mean(np.abs(actual - predicted))
"""


def test_an_integer_na_read_as_a_number():
    report = verify(INT32, "Metrics::mae")
    [cause] = (cause for cause in report.causes if cause.id == "missing-as-integer")
    assert "−2147483648" in cause.sentence
