"""`rparity verify` against built-in references, none of which needs R."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import errmetrics
import rparity as api
from errmetrics import r
from zoo import guards

PORTS = """
import numpy as np
from errmetrics import r

def faithful(actual, predicted): return r.metrics.mape(actual, predicted)
def percent(actual, predicted): return 100 * faithful(actual, predicted)
def backwards(f, y): return faithful(y, f)
def scaled(actual, predicted, scale): return scale * faithful(actual, predicted)
def old_mae(predicted, observed, skipna=False): return r.ie2misc_0_8_6.mae(predicted, observed, skipna)

def sensible(actual, predicted):
    if np.size(actual) != np.size(predicted):
        raise ValueError("lengths")
    return faithful(actual, predicted)

def percent_but_wrong_at_zero(actual, predicted):
    return 1234.5 if 0 in np.asarray(actual, float) else percent(actual, predicted)

def wrong_when_long(actual, predicted):
    return faithful(actual, predicted) * (1 if np.size(actual) < 200 else 1.01)
"""
MAPE = "--against Metrics::mape"


@pytest.fixture(autouse=True)
def ports(project, without_r):
    without_r()
    (project / "ports.py").write_text(PORTS)


def configure(*pairs):
    Path("pyproject.toml").write_text("".join(f"[[tool.rparity.pairs]]\n{pair}\n" for pair in pairs))


def pair(port, more=""):
    return f'port = "ports.py:{port}"\nagainst = "Metrics::mape"\n{more}'


def test_a_sensible_port_does_not_read_as_broken(rparity):
    ran = rparity(f"verify ports.py:sensible {MAPE}")
    assert ran.status == 1
    assert re.match(
        r"MISMATCH: only beyond ordinary inputs. Ordinary inputs: all \d+ agree; edges: ", ran.output
    )


def test_narrowing_is_stated(rparity):
    ran = rparity(f"verify ports:sensible {MAPE} --skip unequal-lengths,forms")
    assert ran.status == 0
    assert "Narrowed: without unequal-lengths, forms." in ran.output.splitlines()[0]
    assert "Not tested unequal lengths;" in ran.text


@pytest.mark.needs("sklearn")
def test_scikit_learn_against_ie2misc_explains_itself_in_one_screen(rparity):
    ran = rparity("verify sklearn.metrics:mean_absolute_percentage_error --against ie2misc::mape")
    assert ran.status == 1
    assert len(ran.output.partition("\r")[0].splitlines()) <= 50  # A slow run adds a progress bar.
    assert "1. fraction" in ran.text
    assert "2. epsilon-floor" in ran.text
    assert "unexplained" not in ran.text


@pytest.mark.parametrize(
    ("arguments", "status", "call"),
    [
        (f"ports.py:backwards {MAPE}", 1, "backwards(f=actual, y=predicted)"),
        (f"ports.py:backwards {MAPE} --call 'predicted, actual'", 0, "backwards(f=predicted, y=actual)"),
        (f"ports.py:backwards {MAPE} --call y=actual,f=predicted", 0, "backwards(f=predicted, y=actual)"),
        (f"ports.py:scaled {MAPE} --port-option scale=1", 0, "scale=1)"),
        ("ports.py:old_mae --against ie2misc@0.8.6::mae --option na.rm=TRUE", 0, "skipna=True)"),
        (
            "ports.py:old_mae --against ie2misc@0.8.6::mae --r-option na_rm=T",
            1,
            "observed=actual, na.rm=TRUE)",
        ),
        ("errmetrics.r.metrics:mase --against Metrics::mase --option step_size=3", 0, "rparity's model"),
    ],
)
def test_the_call_is_shown_and_can_be_arranged(rparity, arguments, status, call):
    ran = rparity(f"verify {arguments}")
    assert ran.status == status, ran.output
    assert call in ran.text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "nothing to verify"),
        ("ports.py:faithful", "Give both PORT and --against"),
        (f"ports.py {MAPE}", "file.py:function"),
        (f"ports.py:fathful {MAPE}", "Did you mean faithful"),
        (f"absent.py:f {MAPE}", "FileNotFoundError"),
        (f"ports.py:np {MAPE}", "not a callable"),
        (f"ports.py:scaled {MAPE}", "needs 'scale'"),
        (f"ports.py:faithful {MAPE} --call actual,actual", "each used once"),
        (f"ports.py:faithful {MAPE} --option na.rm=TRUE", "has no option 'na.rm'"),
        ("ports.py:faithful --against ie2misc::mape --option na.rm=TRUE", "no parameter for 'na.rm'"),
        ("ports.py:faithful --against Metrics::mapee", "Did you mean Metrics::mape"),
        ("ports.py:faithful --against mape", "package::function"),
        (f"ports.py:faithful {MAPE} --only mising", "Did you mean missing"),
        (f"ports.py:faithful {MAPE} --only clean --skip clean", "No case is left"),
        (f"ports.py:scaled {MAPE} --port-option scale=x --only uint8", "refused every case"),
        (f"ports.py:faithful {MAPE} --accept percent=", "needs a reason"),
        (f"ports.py:faithful {MAPE} --actual y", "no data file"),
        (f"ports.py:faithful {MAPE} --fuzz 5", "add --live"),
        (f"ports.py:faithful {MAPE} --live", "R_HOME is|needs rpy2"),
    ],
)
def test_what_cannot_be_checked_is_status_2_with_its_cause(rparity, arguments, cause):
    ran = rparity(f"verify {arguments}")
    assert ran.status == 2
    assert any(words in ran.text for words in cause.split("|")), ran.output


@pytest.mark.parametrize("code", ["raise SystemExit(0)", "import os; os._exit(0)", "def ("])
def test_a_port_that_cannot_be_imported_is_not_a_pass(rparity, code):
    Path("broken.py").write_text(code)
    assert rparity(f"verify broken.py:f {MAPE}").status == 2


def test_own_failures_come_first_with_a_shrunk_witness(rparity):
    rows = [f"{'long' if row < 300 else 'short'},{row + 1.5},{row + 2.25}" for row in range(310)]
    Path("data.csv").write_text("\n".join(["g,y,f", *rows]))
    ran = rparity(f"verify ports.py:wrong_when_long {MAPE} --data data.csv --actual y --predicted f --by g")
    assert ran.status == 1
    assert ran.output.startswith("MISMATCH: your data: 1 of 2 agree; variations of your data: ")
    assert ran.text.index("data/data.csv:y~f/g=long") < ran.text.index("1. unexplained")
    assert "… 200 values]" in ran.text
    assert "cases answered by rparity's model" in ran.text


def test_agreement_that_rests_on_errors_alone_says_so(rparity):
    Path("data.csv").write_text("y,f\n1,2\nNA,3\n")
    ran = rparity(
        "verify errmetrics.r.ie2misc:mae --against ie2misc::mae --data data.csv --actual y --predicted f "
        "--only data"
    )
    assert ran.status == 2
    assert ran.output.splitlines()[0].endswith(
        "Your data: none compared. Not counted: 1 case where both sides refuse the input or give NA "
        "(1 from your data). Narrowed: only data."
    )


def test_the_printed_lines_accept_a_difference_once_given_a_reason(rparity):
    output = rparity(f"verify ports.py:percent {MAPE}").output
    lines = output[output.index("[[tool") : output.index("\nLimits")]
    Path("pyproject.toml").write_text(lines)
    assert rparity("verify").status == 2
    Path("pyproject.toml").write_text(lines.replace('""', '"our dashboards show percent"'))
    for command in ("verify", f"verify ports.py:percent {MAPE}"):
        ran = rparity(command)
        assert ran.status == 0
        assert "Reason our dashboards show percent" in ran.text


def test_the_printed_lines_hold_every_setting(rparity):
    output = rparity(
        "verify ports.py:old_mae --against ie2misc@0.8.6::mae --r-option na.rm=TRUE --skip forms"
    ).output
    [entry] = tomllib.loads(output[output.index("[[tool") : output.index("\nLimits")])["tool"]["rparity"][
        "pairs"
    ]
    assert (entry["r-options"], entry["skip"]) == ({"na.rm": True}, ["forms"])


@pytest.mark.parametrize(
    ("port", "accepted", "said"),
    [
        ("percent_but_wrong_at_zero", "percent", "zeros-differ"),
        ("faithful", "percent", "percent is accepted (intended), but no case shows it"),
        ("percent_but_wrong_at_zero", "zeros-differ", "cannot be accepted"),
    ],
)
def test_an_acceptance_covers_only_what_its_cause_predicts(rparity, port, accepted, said):
    configure(pair(port, f'accept.{accepted} = "intended"'))
    ran = rparity("verify")
    assert ran.status == 1
    assert said in ran.text


def test_bare_verify_checks_every_pair_from_any_subfolder(rparity, project, monkeypatch):
    old = 'port = "ports:old_mae"\nagainst = "ie2misc@0.8.6::mae"\noptions.na.rm = true'
    configure(pair("faithful"), old, pair("percent"), pair("absent"))
    (project / "deep").mkdir()
    monkeypatch.chdir("deep")
    ran = rparity("verify --format json")
    assert ran.status == 2
    verdicts = [report["verdict"] for report in json.loads(ran.output)["reports"]]
    assert verdicts == ["parity", "parity", "mismatch", "could not check"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"[[tool.rparity.pairs]]\n{pair('faithful', 'skp = []')}", "no setting 'skp'. Did you mean skip?"),
        (f"[[tool.rparity.pair]]\n{pair('faithful')}", "Did you mean pairs?"),
        (f"[[tool.rparity.pairs]]\n{pair('faithful', 'timeout = -1')}", "timeout"),
        ('[[tool.rparity.pairs]]\nport = "ports.py:faithful"', "missing required field `against`"),
        ("[tool.rparity]\npairs = 3", "Expected `array`"),
        ("[tool.rparity", "Expected ']'"),
    ],
)
def test_a_bad_setting_is_named_with_its_file(rparity, text, cause):
    Path("pyproject.toml").write_text(text)
    ran = rparity("verify")
    assert ran.status == 2
    assert "pyproject.toml" in ran.text
    assert cause in ran.text


def test_from_python():
    report = api.verify(
        lambda actual, predicted: 100 * guards.mape(actual, predicted), against="Metrics::mape"
    )
    row = report.to_frame().set_index("case").loc["two-points"]
    assert not report
    assert (row.expected, row.got, row.status, row.causes) == (0.225, 22.5, "mismatch", ("percent",))
    with pytest.raises(AssertionError, match="The port refuses unequal lengths; R recycles"):
        api.assert_parity(errmetrics.mae, against="Metrics::mae")
    with pytest.raises(api.CouldNotCheck, match="no setting 'acept'"):
        api.verify(r.metrics.mae, against="Metrics::mae", acept={})


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-rf", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_one_line_gives_a_test_for_each_case_also_under_xdist():
    Path("test_it.py").write_text(
        'import rparity, ports\ntest_mape = rparity.parity_tests(ports.sensible, against="Metrics::mape")\n'
    )
    ran = run_pytest("-n", "2")
    assert "6 failed, " in ran.stdout
    assert "FAILED test_it.py::test_mape[lengths-uneven]" in ran.stdout
    assert "lengths-refused: The port refuses unequal lengths" in ran.stdout
    assert "1 passed" in run_pytest("test_it.py::test_mape[five-points]").stdout


@pytest.mark.parametrize(
    "entry",
    [pair("absent"), pair("faithful", 'data = "absent.csv"'), pair("faithful", 'accept.percent = "x"')],
)
def test_pytest_fails_whenever_the_verdict_is_not_parity(entry):
    configure(entry)
    Path("test_it.py").write_text("import rparity\ntest_all = rparity.parity_tests()\n")
    assert run_pytest().returncode == 1


def test_importing_rparity_costs_nothing():
    code = "import sys, rparity; assert 'numpy' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
