"""What `verify` says on a terminal, and the names that it gives to tests."""

import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as api
from rparity.core import notation
from rparity.core.case import Case
from rparity.core.result import Cause, Result
from rparity.reports import html, text
from rparity.reports.causes import Finding, cause_blocks
from rparity.reports.summary import unique
from rparity_fixtures import Outcome, RValue

PORTS = """
from errmetrics import r
def same(predicted, observed, na_rm=False): return r.ie2misc.mae(predicted, observed, na_rm)
def turned(observed, predicted, na_rm=False): return same(predicted, observed, na_rm)
def percent(predicted, observed, na_rm=False): return 100 * same(predicted, observed, na_rm)
def arrays_only(actual, predicted):
    assert not hasattr(actual, "iloc"), "no Series"
    return r.metrics.mae(actual, predicted)
def on_lists(actual: list[float], predicted: list[float]): return r.metrics.mae(actual, predicted)
"""
OWN = 'data = "data.csv"\nactual = "y"\npredicted = "f"'


@pytest.fixture(autouse=True)
def ports(project, without_r):
    without_r()
    Path("ports.py").write_text(PORTS)
    Path("data.csv").write_text("y,f\n10,12\n20,15\n")


def configure(*pairs):
    entry = '[[tool.rparity.pairs]]\nport = "ports.py:{}"\nagainst = "ie2misc::mae"\nonly = ["clean"]\n{}\n'
    Path("pyproject.toml").write_text("".join(entry.format(*pair) for pair in pairs))


def blocks(expected, got, cause=Cause("why", "It differs.", "Fix it."), **more):  # noqa: B008
    case = Case("case", {"x": RValue.of([0.1, 0.1 + 0.2])}, ())
    result = Result("case", "edges", case, expected, got, "mismatch", (cause.id,), **more)
    return cause_blocks([Finding(cause, [result], result)], ("R", "port"))


def witness(*arguments, **more):
    return " ".join(text.render(blocks(*arguments, **more)).split())


def of(number):
    return Outcome(RValue.of([number]))


@pytest.mark.parametrize(
    ("port", "call", "is_pointed_out"),
    [
        ("same", "same(predicted=predicted, observed=actual, na_rm=True)", False),
        ("turned", "turned(observed=actual, predicted=predicted, na_rm=True)", True),
    ],
)
def test_each_call_is_written_in_its_own_order_and_language(rparity, port, call, is_pointed_out):
    ran = rparity(f"verify ports.py:{port} --against ie2misc::mae --option na.rm=TRUE --only clean")
    assert f"Port call {call} R call mae(predicted=predicted, observed=actual, na.rm=TRUE)" in ran.text
    order = "(predicted, observed, na.rm) in R, (observed, predicted, na_rm) in the port"
    assert ("order differs" in ran.text, order in ran.text) == (is_pointed_out, is_pointed_out)


def test_the_first_screen_has_the_verdict_the_cause_and_the_next_step(rparity):
    ran = rparity("verify ports.py:percent --against ie2misc::mae --data data.csv --actual y --predicted f")
    screen = "\n".join(ran.output.splitlines()[:24])
    assert screen.startswith("MISMATCH: your data: 0 of 1 agree;")
    assert re.search(r"Not counted: \d+ cases where both sides refuse the input or give NA", screen)
    assert re.search(r"3\.5 +350 +differs: percent.*Do not multiply.*What to do next", screen, re.DOTALL)


def test_a_witness_has_rs_message():
    message = "observed and predicted must have the same length, and at least two values that are not missing"
    assert f"R error ({message}), port 1" in witness(Outcome(error=message), of(1.0))


@pytest.mark.parametrize(
    ("expected", "got", "shown"),
    [
        (16.4, 16.400001, "R 16.4, port 16.400001 "),
        (0.225, 0.225 * (1 + 2e-12), "R 0.225, port 0.22500000000045 "),
        (0.225, 0.22500000000000003, "R 0.225, port 0.22500000000000003 "),
    ],
)
def test_a_witness_has_enough_digits_and_no_more(expected, got, shown):
    assert f"x = [0.1, 0.30000000000000004]: {shown}" in witness(of(expected), of(got))


@given(st.floats(allow_nan=False, allow_infinity=False), st.floats(allow_nan=False, allow_infinity=False))
def test_numbers_that_differ_never_look_the_same(one, other):
    first, second = notation.contrast(of(one), of(other))
    assert (first == second) == (one == other)


def test_a_tables_difference_is_shown_by_row_key_and_column():
    def table(*scores):
        columns = [RValue.of(["north", "south", "west"], "character"), RValue.of(scores)]
        attributes = {"names": ["site", "rmse"], "class": ["data.frame"]}
        attributes = {name: RValue.of(value, "character") for name, value in attributes.items()}
        return Outcome(RValue.of(columns, "list").having(attributes))

    shown = witness(table(1.5, 2.5, 3.5), table(1.5, 2.75, 3.25))
    assert "At site = south: rmse: R 2.5, port 2.75 At site = west: rmse: R 3.5, port 3.25" in shown
    assert "north" not in shown


def test_a_forms_witness_has_the_answer_on_plain_arrays():
    assert "gives 0.316 on plain arrays" in witness(of(0.316), of(-0.241), plain=of(0.316))


def test_a_cause_that_names_a_line_shows_it_as_code():
    cause = Cause("n", "legacy.R:7, `sd(obs)`: the port divides by n.", "Pass ddof=1.", place="legacy.R:7")
    assert "`legacy.R:7`, `sd(obs)`: the port divides by n." in witness(of(1.0), of(2.0), cause)
    assert "<code>sd(obs)</code>" in html.render(blocks(of(1.0), of(2.0), cause), "")


def test_many_pairs_get_a_table_and_then_only_the_failures(rparity):
    configure(*[("same", "")] * 4, ("same", OWN), ("absent", ""), ("percent", ""))
    ran = rparity("verify")
    assert ran.output.startswith(
        "MISMATCH: 5 of 7 pairs are at parity; 1 has a mismatch; 1 could not be checked."
    )
    assert re.findall(r"^  (\d)  ", ran.output, re.MULTILINE) == list("7612345")
    assert re.findall(r"^Pair (\d): ports", ran.output, re.MULTILINE) == ["7", "6"]
    assert ran.output.count("Numbers agree within") == 1
    assert len(ran.output.partition("\r")[0].splitlines()) <= 45
    verbose = rparity("verify --verbose")
    assert verbose.output.count("Not tested") == 6
    assert verbose.output.count("Numbers agree within") == 1
    assert "3.5 3.5 agrees" in verbose.text


VARIANTS = [("same", ""), ("same", "options.na.rm = true"), ("same", OWN), ("same", ""), ("percent", "")]


def test_junit_names_are_unique_and_stable_with_text_and_times(rparity):
    def run(pairs):
        configure(*pairs)
        rparity("verify --format junit --output junit.xml")
        return ElementTree.parse("junit.xml").getroot()

    suites = run(VARIANTS)
    cases = suites.findall("*/testcase")
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == len(cases) > 100
    assert all(float(case.get("time")) > 0 for case in cases)
    failures = suites.findall("*/testcase/failure")
    assert len(failures) > 20
    assert all("Do not multiply" in failure.text for failure in failures)
    assert [suite.get("name") for suite in run(VARIANTS[2:0:-1])] == [suites[i].get("name") for i in (2, 1)]


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_pytest_ids_say_which_pair_and_collection_never_calls_the_port():
    Path("ports.py").write_text("def same(predicted, observed, na_rm=False): open('called', 'w')\n")
    configure(*VARIANTS[:4])
    Path("test_it.py").write_text("import rparity\ntest_all = rparity.parity_tests()\n")
    assert re.findall(r"\[ports.py:same/ie2misc.mae/(.*)/verdict\]", run_pytest("--collect-only")) == [
        "only=clean",
        "na.rm=TRUE,only=clean",
        "data=data.csv,actual=y,predicted=f,only=clean",
        "only=clean #2",
    ]
    assert not Path("called").exists()


def test_a_case_that_did_not_run_is_skipped_and_never_passed():
    reports = {port: api.verify(f"ports.py:{port}", "Metrics::mae") for port in ("arrays_only", "on_lists")}
    Path("test_it.py").write_text(
        "import rparity\n"
        + "".join(
            f"test_{port} = rparity.parity_tests('ports.py:{port}', 'Metrics::mae')\n" for port in reports
        )
    )
    output = run_pytest("-rps")
    for port, report in reports.items():
        ran = {result.id for result in report.results if result.status == "match"}
        assert set(re.findall(rf"PASSED test_it.py::test_{port}\[(.*)\]", output)) - {"verdict"} <= ran
    assert "did not: AssertionError: no Series" in output
    assert "This case did not run" in output
    [suite] = ElementTree.fromstring(reports["arrays_only"].render("junit"))
    assert int(suite.get("skipped")) == len(suite.findall("testcase/skipped")) > 0


@given(st.lists(st.sampled_from(["a", "b", "a #2", "a #3", "a #2 #2"])))
def test_numbered_names_never_collide(names):
    assert len(set(unique(names))) == len(names)


def test_json_keeps_the_released_fields():
    [report] = json.loads(api.verify("ports.py:percent", "ie2misc::mae", only=["clean"]).render("json"))[
        "reports"
    ]
    released = (
        "subject verdict headline call reference port only skip accepted notes not_tested tolerance problems"
    )
    assert report.keys() >= set(released.split())
    assert report["results"][0].keys() >= {"id", "group", "tags", "causes", "expected", "got", "status"}
    assert report["causes"][0].keys() >= {
        "id",
        "sentence",
        "fix",
        "acceptable",
        "ties",
        "bound",
        "largest_gap",
    }
    assert "alone" not in report["causes"][0]
