"""Any R function as the reference: recording, replay, staleness and fuzzing."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rparity as api
from errmetrics.r import arithmetic
from rparity_fixtures import read_fixtures
from zoo import guards

pytestmark = pytest.mark.needs("R")

LEGACY = """
source("constants.R")
err <- function(obs, sim) { stopifnot(length(obs) == length(sim)); SCALE * mean(abs((obs - sim) / obs)) }
both <- function(obs, sim) list(mean.abs = mean(abs(obs - sim)), pct = 100 * err(obs, sim))
power <- function(a, b, k) { stopifnot(length(a) == length(b)); abs(a - b)^k }
weighted <- function(obs, sim, w, na.rm = FALSE) sum(w * abs(obs - sim), na.rm = na.rm) / sum(w)
broken <- function(obs, sim) helper_that_is_gone(obs)
echo <- function(obs, sim, label) list(n = length(obs), label = label)
"""
PORTS = """
import numpy as np

def pairs(obs, sim):
    obs, sim = np.asarray(obs, float).ravel(), np.asarray(sim, float).ravel()
    if len(obs) != len(sim):
        raise ValueError("lengths")
    return obs, sim

def err(obs, sim):
    obs, sim = pairs(obs, sim)
    return np.mean(np.abs((obs - sim) / obs))

def both(obs, sim):
    return {"pct": 100 * err(obs, sim), "mean_abs": np.mean(np.abs(np.subtract(*pairs(obs, sim))))}
def both_fraction(obs, sim): return {**both(obs, sim), "pct": err(obs, sim)}
def both_misnamed(obs, sim): return dict(zip("ab", both(obs, sim).values()))
def power(a, b, k): return np.abs(np.subtract(*pairs(a, b))) ** k
def weighted(obs, sim, w, na_rm=False):
    return (np.nansum if na_rm else np.sum)(w * np.abs(obs - sim)) / w.sum()
def raises(obs, sim): raise ValueError
def echo(obs, sim, label): return {"n": np.size(obs), "label": label}
def rare(obs, sim): return err(obs, sim) + (np.size(obs) == ord("\\n"))
"""
ERR = "verify ports.py:err --against legacy.R:err"


@pytest.fixture(autouse=True)
def files(project):
    for name, text in {"legacy.R": LEGACY, "constants.R": "SCALE <- 1\n", "ports.py": PORTS}.items():
        (project / name).write_text(text)
    (project / "data.csv").write_text("y,f,w\n1.5,2,1\n3,2.5,2\n")


def test_a_live_run_is_replayed_without_r(rparity, without_r):
    assert rparity(ERR).status == 2
    assert rparity(f"{ERR} --live").status == 0
    without_r()
    Path("legacy.R").write_text(LEGACY, newline="\r\n")
    ran = rparity(ERR)
    assert ran.status == 0
    assert "recorded in parity/legacy.R--err--" in ran.text
    assert rparity(ERR.replace(":err --", ":raises --")).status == 1


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("legacy.R", "SCALE *", "2 * SCALE *"),
        ("constants.R", "1", "100"),
        ("data.csv", "1.5", "1.25"),
        ("parity/*.json", "[0.225]", "[0.25]"),
    ],
)
def test_a_change_to_code_input_or_recording_is_not_replayed(rparity, file, old, new):
    command = f"{ERR} --data data.csv --actual y --predicted f"
    assert rparity(f"{command} --live").status == 0
    [path] = Path().glob(file)
    path.write_text(path.read_text().replace(old, new))
    ran = rparity(command)
    assert ran.status == 2
    assert "run the same command with --live" in ran.text


def test_two_claims_share_one_recording(rparity):
    commands = [f"verify ports.py:power --against legacy.R:power --option k={k}" for k in (2, 3)]
    assert [rparity(f"{command} --live").status for command in commands] == [0, 0]
    assert [rparity(command).status for command in commands] == [0, 0]


def checked(formula):
    def port(obs, sim):
        if len(obs) != len(sim):
            raise ValueError("lengths")
        return formula(*guards.vectors(obs, sim))

    return port


def test_diagnosis_needs_no_model_and_no_r(rparity, without_r):
    rparity(f"{ERR} --live")
    without_r()
    faults = {
        ("percent",): lambda a, p: 100 * guards.mape(a, p),
        ("factor-3.7", "sign-flipped"): lambda a, p: -3.7 * guards.mape(a, p),
        ("arguments-swapped",): lambda a, p: guards.mape(p, a),
        ("missing-dropped",): lambda a, p: guards.mape(*guards.complete(a, p)),
        ("zero-terms-dropped",): lambda a, p: guards.mape(a[a != 0], p[a != 0]),
        ("arguments-swapped", "missing-dropped", "percent"): lambda a, p: (
            100 * guards.mape(*guards.complete(p, a))
        ),
        ("zeros-differ",): lambda a, p: guards.mape(a + (a == 0) * 0.01, p) if a.any() else guards.mape(a, p),
    }
    for causes, formula in faults.items():
        report = api.verify(checked(formula), "legacy.R:err", skip=["missing"] * ("zeros-differ" in causes))
        assert tuple(sorted(cause.id for cause in report.causes)) == causes, report


@pytest.mark.parametrize(
    ("port", "causes"),
    [("both", []), ("both_fraction", ["fraction:pct"]), ("both_misnamed", ["shape-differs"])],
)
def test_a_named_list_is_compared_and_diagnosed_by_name(port, causes):
    report = api.verify(f"ports.py:{port}", "legacy.R:both", live=True)
    assert [cause.id for cause in report.causes] == causes
    assert report.passed == (not causes)


def test_any_installed_function(rparity):
    Path("mad.py").write_text("import numpy as np\ndef mad(x): return np.median(np.abs(x - np.median(x)))\n")
    ran = rparity("verify mad.py:mad --against stats::mad --live --only clean")
    assert f"1. factor-{1 / 1.4826:.12g}" in ran.text
    command = "verify mad.py:mad --against stats::mad --only clean --r-option constant=1"
    assert [rparity(command + mode).status for mode in ("", " --live", "")] == [2, 0, 0]


def test_further_vectors_come_from_columns(rparity):
    command = "verify ports.py:weighted --against legacy.R:weighted --live"
    for columns in ("--column w=w", ""):
        assert (
            "your data: all 1 agree"
            in rparity(f"{command} --data data.csv --actual y --predicted f {columns}").text
        )


def test_text_stays_text_in_r(rparity):
    label = '"); file.create("hacked"); (`\\'
    report = api.verify("ports.py:echo", "legacy.R:echo", live=True, options={"label": label}, only=["clean"])
    assert report.passed
    assert report.results[0].expected.values[1] == label
    assert not Path("hacked").exists()


@pytest.mark.parametrize(
    ("against", "cause"),
    [
        ("legacy.R:broken", "gave no value on any case"),
        ("legacy.R:absent", "its functions are: both, broken"),
        ("nowhere.R:err", "There is no R file"),
        ("no.such.package::f", "is not installed"),
        ("stats::nothing", "not an exported object"),
    ],
)
def test_a_reference_that_cannot_answer_is_no_pass_for_a_port_that_raises(rparity, against, cause):
    ran = rparity(f"verify ports.py:raises --against {against} --live")
    assert ran.status == 2
    assert cause in ran.text
    assert not Path("parity").exists()


def test_fuzzing_keeps_what_it_finds_as_a_fixture(rparity, without_r):
    command = "verify ports.py:rare --against legacy.R:err"
    assert rparity(f"{command} --live").status == 0
    assert rparity(f"{command} --live --fuzz 300").status == 1
    kept = read_fixtures(Path("parity/fixtures/legacy.R--err.json"))
    assert {len(fixture.inputs["obs"]) for fixture in kept} == {10}
    assert any(set(fixture.inputs["obs"].values) == {1} for fixture in kept)
    without_r()
    assert (rparity(command).status, rparity(ERR).status) == (1, 0)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("result", "shaped"),
    [
        ("cbind(lo = 1, hi = 2)", lambda named: named),
        ("rbind(lo = 1, hi = 2)", pd.Series),
        ("list(s = c(lo = 1, hi = 2), q = c(a = 3))", lambda named: {"s": pd.Series(named), "q": [3]}),
    ],
)
def test_labels_count_at_any_depth(result, shaped):
    write({"m.R": f"f <- function(x) {result}"})
    settings = {"only": "clean", "accept": {"one-answer": "only the labels matter"}}
    assert api.verify(lambda x: shaped({"hi": 2, "lo": 1}), "m.R:f", live=True, **settings).passed
    assert not api.verify(lambda x: shaped({"hi": 1, "lo": 2}), "m.R:f", **settings).passed


def test_a_frames_rows_count_by_name_and_in_order():
    write({"m.R": 'f <- function(x) data.frame(v = 1:2, row.names = c("lo", "hi"))'})

    def passes(rows, *accepted):
        accept = dict.fromkeys(("one-answer", *accepted), "only the labels matter")
        return api.verify(
            lambda x: pd.DataFrame({"v": rows}), "m.R:f", live=True, only="clean", accept=accept
        ).passed

    assert passes({"lo": 1, "hi": 2})
    assert not passes({"hi": 2, "lo": 1})
    assert passes({"hi": 2, "lo": 1}, "rows-reordered")
    assert not passes({"hi": 1, "lo": 2}, "rows-reordered")


def test_an_option_that_dots_swallow_is_refused_and_unused_ones_are_named(rparity):
    write({"m.R": "err <- function(obs, sim, w = NULL, ...) mean(abs((obs - sim) / obs), ...)"})
    command = "verify ports.py:err --against m.R:err --live --skip unequal-lengths"
    assert "changes none of its answers" in rparity(f"{command} --r-option na_rm=TRUE").text
    assert rparity(f"{command} --r-option na.rm=TRUE").status == 1
    assert "the option w;" in rparity(command).text


def test_pairs_that_differ_in_files_and_packages_all_replay(rparity):
    entry = (
        '[[tool.rparity.pairs]]\nport = "ports.py:err"\nagainst = "m.R:err"\nactual = "y"\npredicted = "f"\n'
    )
    write({"a/d.csv": "y,f\n1,2\n", "b/d.csv": "y,f\n777,2\n"})
    write(
        {
            "m.R": 'source("legacy.R"); old <- err\n'
            'err <- function(obs, sim) { if (777 %in% obs) source("constants2.R"); old(obs, sim) }'
        }
    )
    write({"constants2.R": "", "pyproject.toml": "".join(f'{entry}data = "{name}/d.csv"\n' for name in "ba")})
    assert [rparity(command).status for command in ("verify --live", "verify")] == [0, 0]


def test_rounding_in_r_and_cancelling_percentages():
    write(
        {
            "m.R": "f <- function(obs, sim) 100 * (sum(sim) - sum(obs)) / sum(obs)\n"
            "g <- function(obs, sim) round(f(obs, sim), 1)"
        }
    )

    def port(obs, sim):
        return 100 * (sim.sum() - obs.sum()) / obs.sum()

    api.assert_parity(port, "m.R:f", live=True, fuzz=500, skip=["forms", "last-bit"])
    assert [cause.id for cause in api.verify(port, "m.R:g", live=True, only="clean").causes] == [
        "not-rounded-to-1"
    ]


def test_fuzzing_counts_only_what_it_ran(rparity):
    assert "(of 200 before narrowing)" in rparity(f"{ERR} --live --fuzz 200 --only clean").text
    assert rparity(f"{ERR} --live --fuzz 200 --skip fuzz").status == 2


def test_own_data_on_which_r_only_stops_is_no_evidence(rparity):
    write({"constants.R": "SCALE <- 1", "data.csv": "y,f\nNA,1\n"})
    assert "any of your own cases" in rparity(f"{ERR} --live --data data.csv --actual y --predicted f").text


def test_forms_alone_are_recorded_and_replayed(rparity):
    assert [rparity(f"{ERR} --only forms{mode}").status for mode in (" --live", "")] == [0, 0]


def test_a_captured_call_must_give_what_the_script_got(rparity):
    source = 'source("legacy.R", keep.source = FALSE); '
    write({"a.R": source + "err(c(1, 2), c(2, 2))", "b.R": source + "err(c(1, 3), c(2, 2))"})
    for script in ("a.R", "b.R", "b.R"):
        assert rparity(f"capture {script} --function err").status == 0
    assert "your data: all 2 agree" in rparity(f"{ERR} --live").text
    write({"all.R": source, "b.R": source + "SCALE <- 100; err(c(1, 2), c(2, 2))"})
    assert (
        "the calls captured in legacy.R--err.json" in rparity(f"{ERR.replace('legacy', 'all')} --live").text
    )
    rparity("capture b.R --function err")
    ran = rparity(f"{ERR} --live")
    assert ran.status == 2
    assert "the script got 50, but legacy.R:err alone gives 0.5" in ran.text


def test_a_captured_generic_with_a_null_argument(rparity):
    write(
        {
            "m.R": 'f <- function(obs, sim, w = NULL, ...) UseMethod("f")\n'
            "f.default <- function(obs, ...) sum(obs)",
            "s.R": 'source("m.R"); f(c(1, 2), c(3, 4), NULL)',
            "p.py": "def f(obs, sim): return sum(obs)",
        }
    )
    assert "1 call, kept as 1 case" in rparity("capture s.R --function f").text
    assert rparity("verify p.py:f --against m.R:f --live --only captured").status == 0


def test_without_80_bit_long_double_last_bit_cases_are_left_out(rparity, monkeypatch):
    command = "verify errmetrics.r.dtwbi:compute_fsd --against DTWBI::compute.fsd"
    monkeypatch.setattr(arithmetic, "Extended", np.float64)
    ran = rparity(f"{command} --format json")
    [report] = json.loads(ran.output)["reports"]
    assert ran.status == 0
    assert not any("last-bit" in result["tags"] for result in report["results"])
    assert "tagged last-bit or overflow were not checked" in report["notes"][0]


def test_what_the_port_needs_is_made_up_though_r_can_do_without_it(rparity):
    write({"p.py": "import numpy as np\ndef cor(x, y): return np.corrcoef(x, y)[0, 1]"})
    assert rparity("verify p.py:cor --against stats::cor --live --only clean").status == 0


def test_a_function_that_never_returns_is_given_up_soon(rparity):
    write({"m.R": "f <- function(obs, sim) repeat {}"})
    ran = rparity("verify ports.py:err --against m.R:f --live --timeout 3")
    assert ran.status == 2
    assert "raise --timeout" in ran.text
