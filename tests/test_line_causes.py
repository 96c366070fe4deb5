"""Causes for an R function of the user's own: the line at fault, and what the outcomes alone show."""

import tomllib
from pathlib import Path

import pytest

import rparity
from r_projects import PRELUDE

pytestmark = [pytest.mark.needs("R"), pytest.mark.usefixtures("project")]

LEGACY = """\
score <- function(obs, sim) {
  spread <- sd(obs)
  close <- mean(abs(obs - sim) <= 2)
  spread + close
}
"""


def verify(body, function="score", **settings):
    Path("port.py").write_text(
        "import numpy as np\n"
        "def port(obs, sim):\n"
        "    obs, sim = (np.asarray(x, dtype=float).ravel() for x in (obs, sim))\n"
        f"    return {body}\n"
    )
    return rparity.verify("port.py:port", f"legacy.R:{function}", skip=["unequal-lengths"], **settings)


def with_places(report):
    return {cause.id.partition(":")[0]: cause for cause in report.causes if cause.place}


CLOSE = "np.mean(np.heaviside(2 - np.abs(obs - sim), {}))"
OVER_N = f"np.std(obs) + {CLOSE.format(1)}"


def test_a_line_is_named_with_its_fix_and_replays_and_is_accepted_across_edits(without_r):
    Path("legacy.R").write_text(LEGACY)
    report = verify(OVER_N, live=True)
    [cause] = report.causes
    printed = " ".join(str(report).replace("`", "").split())
    assert "legacy.R:2, sd(obs): the port divides by n" in printed
    assert "Use ddof=1." in printed

    Path("legacy.R").write_text("other <- function(x) sd(x)\n\n" + LEGACY)
    [moved] = verify(OVER_N, live=True).causes
    assert (moved.id, moved.place) == (cause.id, "legacy.R:4")

    without_r()
    Path("legacy.R").write_text("# A comment.\n" + Path("legacy.R").read_text())
    [replayed] = verify(OVER_N).causes
    assert (replayed.id, replayed.place, replayed.fix) == (cause.id, "legacy.R:5", cause.fix)
    accept = {cause.id: "The population's spread is meant"}
    assert verify(OVER_N, accept=accept).passed
    assert not verify(f"{OVER_N} + 0.001", accept=accept).passed


def test_two_faults_are_both_named():
    Path("legacy.R").write_text(LEGACY)
    found = with_places(verify(f"np.std(obs) + {CLOSE.format(0)}", live=True))
    assert {kind: cause.place for kind, cause in found.items()} == {
        "sd-over-n": "legacy.R:2",
        "excludes-limit": "legacy.R:3",
    }


def test_a_line_that_fits_only_some_of_a_patterns_cases_is_not_named():
    Path("legacy.R").write_text(
        "score <- function(obs, sim) {\n"
        "  known <- !is.na(obs) & !is.na(sim)\n"
        "  100 * mean(abs(obs[known] - sim[known]))\n"
        "}"
    )
    report = verify("np.mean(np.abs(obs - sim))", live=True)
    assert {cause.id for cause in report.causes} == {"fraction", "missing-propagated"}
    assert "in place of" not in " ".join(cause.sentence for cause in report.causes)


def test_a_comparison_with_nan_is_not_called_dropping():
    Path("legacy.R").write_text("score <- function(obs, sim) sum(abs(obs - sim) / obs > 0.3)")
    report = verify("np.sum(np.abs(obs - sim) / obs > 0.3)", live=True)
    assert "missing-compares-false" in with_places(report)
    assert not any("drops" in cause.sentence for cause in report.causes)


def test_a_probed_cause_says_only_what_it_proves(without_r):
    Path("legacy.R").write_text("score <- function(obs, sim) sum(abs(obs - sim) > 2)")
    assert verify("np.sum(np.heaviside(np.abs(obs - sim) - 2, 0))", live=True).passed
    without_r()
    for cause in verify("np.sum(np.abs(obs - sim) > 2)").causes:
        assert "drops" not in cause.sentence
        if cause.id == "missing-dropped":
            assert "gives once incomplete pairs are removed" in cause.sentence
            return
    pytest.fail("missing-dropped was not named")


def test_transforms_and_definitions_are_named_from_a_recording_of_a_faithful_port(without_r):
    Path("legacy.R").write_text(
        "score <- function(obs, sim) 1 - sum((obs - sim)^2) / sum((obs - mean(obs))^2)"
    )
    share = "np.sum((obs - sim) ** 2) / np.sum((obs - obs.mean()) ** 2)"
    assert verify(f"1 - {share}", live=True, only=["clean"]).passed
    without_r()
    for body, id_ in {
        share: "one-minus",
        f"max(1 - {share}, 0)": "clipped-below-0",
        "np.corrcoef(obs, sim)[0, 1] ** 2": "r2-correlation-for-r2",
    }.items():
        assert verify(body, only=["clean"], accept={id_: "Meant"}).passed


def test_a_definition_that_is_accepted_stays_the_cause_once_a_line_is_known():
    Path("legacy.R").write_text("score <- function(obs, sim) mean(abs(obs - sim))")
    median = "np.median(np.abs(obs - sim))"
    [cause] = verify(median, live=True, only=["clean"]).causes
    assert cause.place == "legacy.R:1"
    assert (
        "R computes the mean absolute error; the port computes the median absolute error." in cause.sentence
    )
    assert verify(median, live=True, only=["clean"], accept={"mdae-for-mae": "Meant"}).passed


def test_a_compiled_function_gets_causes_too():
    Path("port.py").write_text("import numpy as np\ndef port(x): return np.r_[np.nan, np.cumsum(x)[:-1]]")
    report = rparity.verify("port.py:port", "base::cumsum", live=True, only=["clean"])
    assert [cause.id for cause in report.causes] == ["shifted-1-later"]


def test_an_optimiser_is_accepted_within_a_bound():
    Path("legacy.R").write_text(
        "score <- function(obs, sim) "
        "optimize(function(b) sum((obs - b * sim)^4), c(0, 50), tol = 1e-6)$minimum"
    )
    roots = "np.roots([-np.sum(sim**4), 3 * obs @ sim**3, -3 * obs**2 @ sim**2, obs**3 @ sim])"
    body = f"min({roots}, key=lambda root: abs(root.imag)).real"
    Path("data.csv").write_text(
        "g,obs,sim\n" + "".join(f"{i % 5},{3 + i * i % 7},{2 + i % 4}\n" for i in range(30))
    )
    settings = {"live": True, "data": "data.csv", "by": "g", "only": ["data"]}
    assert [cause.id for cause in verify(body, **settings).causes] == ["unexplained"]
    [cause] = verify(body, accept={"within-1e-05": "R's optimize stops early"}, **settings).causes
    assert 1e-12 < cause.largest_gap <= cause.bound == 1e-5


FAULTS = tomllib.loads(Path(__file__).with_name("cause_faults.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gets_its_own_cause_and_no_other(name):
    Path("legacy.R").write_text(FAULTS[name]["r"])
    Path("port.py").write_text(PRELUDE + FAULTS[name]["port"])
    report = rparity.verify("port.py:f", "legacy.R:f", live=True, skip=["long"])
    assert sorted(with_places(report)) == FAULTS[name]["causes"]
    assert all(cause.place for cause in report.causes)


def test_a_fitted_line_is_allowed_the_rounding_of_its_solver():
    Path("legacy.R").write_text("score <- function(obs, sim) unname(coef(lm(obs ~ sim))[2])")
    Path("data.csv").write_text("obs,sim\n5,5\n5,6\n5,8\n")
    settings = {"data": "data.csv", "only": ["data"], "accept": {"one-answer": "One case is enough"}}
    [result] = verify("np.cov(obs, sim)[0, 1] / np.var(sim, ddof=1)", live=True, **settings).results
    assert result.expected.values != result.got.values
    assert result.status == "match"
    assert verify("1e-11", **settings).results[0].status == "mismatch"


def test_a_port_that_raises_is_not_said_to_drop_pairs():
    Path("legacy.R").write_text(
        "score <- function(x, site) { stopifnot(length(x) == length(site)); known <- !is.na(x)\n"
        "  max(0, tapply(x[known], site[known], sum)) }"
    )
    Path("port.py").write_text(
        "import numpy as np, pandas as pd\n"
        "def port(x, site):\n"
        "    return max([0, *pd.Series(x[~np.isnan(x)]).groupby(np.asarray(site)).sum()])\n"
    )
    report = rparity.verify("port.py:port", "legacy.R:score", live=True, skip=["long"])
    assert "missing-actuals-refused" in {cause.id for cause in report.causes}
    assert not any("dropped" in cause.id for cause in report.causes)
