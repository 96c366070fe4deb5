"""The harness behind the fault rates in docs/evidence.md."""

import tomllib
from pathlib import Path

import pytest

from rparity.core.result import Cause
from rparity.oracles.project import parse_function
from rparity_reference.code import Edit
from rparity_reference.laboratory import Laboratory
from rparity_reference.session import RSession

EVIDENCE = Path(__file__).parents[1] / "evidence"
CORPUS = tomllib.loads((EVIDENCE / "corpus" / "inputs.toml").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def harness(monkeypatch):
    monkeypatch.syspath_prepend(EVIDENCE)
    monkeypatch.syspath_prepend(EVIDENCE / "corpus")
    monkeypatch.setattr("random_run.INPUTS", 200)


@pytest.mark.needs("R")
@pytest.mark.parametrize("name", ["stock_cost", "seasonal_mase"])
def test_a_function_is_measured(name):
    from fault_rates import measure

    counts = measure(name, CORPUS[name], sample_size=1)
    assert counts["Faithful ports that pass"] == 1
    assert counts["Faults made"] > counts["Real faults"] > 30
    assert counts["… caught by the faithful port's recording"] == counts["Real faults"]
    assert counts["… caught by `--live`"] == 1
    assert counts["… given a wrong cause"] == 0


@pytest.mark.needs("R")
def test_the_judge_tells_right_causes_from_wrong_ones(tmp_path):
    from fault_rates import Subject
    from faults import faults_of
    from judging import Judge
    from random_run import load

    subject = Subject("theil_u", tmp_path)
    [fault] = [
        fault
        for fault in faults_of(subject.source)
        if fault.kind == "dropped call" and ": np.sqrt(" in fault.change
    ]
    with RSession(None, None, tmp_path) as session:
        laboratory = Laboratory(session, parse_function("theil_u.R:theil_u", tmp_path))
        judge = Judge(laboratory, subject.samples(laboratory, CORPUS["theil_u"]))
        [root] = [node for node in laboratory.units[0].walk() if node.calls("sqrt")]
        edits: dict[str, list[Edit]] = {
            "true": [root.edit("template", ".arg1")],
            "false": [root.edit("template", "log(.arg1)")],
        }

        def judged(id_, place=""):
            return judge.judge(fault, load(fault.source, "theil_u"), [Cause(id_, "", "", place=place)], edits)

        assert judged("true", "theil_u.R:6") == judged("squared") == "right"
        assert judged("false", "theil_u.R:6") == judged("percent") == "wrong"
        assert judged("true", "theil_u.R:4") == judged("unexplained") == "neither"


@pytest.mark.parametrize("name", CORPUS)
def test_every_fault_is_tagged_with_a_line_of_the_r_file(name):
    from faults import faults_of

    lines = (EVIDENCE / "corpus" / f"{name}.R").read_text(encoding="utf-8").splitlines()
    faults = faults_of((EVIDENCE / "corpus" / f"{name}.py").read_text(encoding="utf-8"))
    assert all(lines[line - 1].strip("} ") for fault in faults for line in fault.r_lines)


@pytest.mark.needs("R")
@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("direction_hits", "use = use & (a != 0)", "pass", "option-ignored:"),
        ("count_deviance", 'if reduce == "total"', "if True", "always-total:"),
        ("huber", "na_rm: bool = False", "na_rm: bool = True", "default-TRUE:"),
        ("within_tolerance", "share >= 0.95", "share > 0.95", "excludes-limit:"),
        ("interval_score", "lower - y, 0", "lower - upper, 0", "upper-for-y:"),
    ],
)
def test_a_fault_that_needs_a_case_of_its_own_kind_is_named(tmp_path, name, old, new, cause):
    from fault_rates import Subject

    subject = Subject(name, tmp_path)
    [report] = subject.verify([subject.source.replace(old, new)], live=True)
    [found] = report.causes
    assert found.id.startswith(cause)


@pytest.mark.needs("R")
@pytest.mark.parametrize(
    ("name", "old", "new", "cause", "line"),
    [
        ("rank_distance", ".any() or ", ".any() and ", "missing-accepted", 2),
        ("trimmed_error", "e = e**2", "pass", "option-ignored:", 4),
        ("direction_hits", "~np.isnan(a) & ", "", "missing-not-tested:", 5),
        ("rank_auc", " & ~np.isnan(score)", "", "missing-not-ranked:", 5),
        ("rain_scores", "alarms / (hits", "alarms * (hits", "product-for-quotient:", 10),
    ],
)
def test_a_cause_names_the_line_to_look_at(tmp_path, name, old, new, cause, line):
    from fault_rates import Subject

    subject = Subject(name, tmp_path)
    [report] = subject.verify([subject.source.replace(old, new)], live=True)
    assert [found.place for found in report.causes if found.id.startswith(cause)] == [f"{name}.R:{line}"]


def test_the_judge_passes_over_only_numbers_that_have_both_blown_up():
    from judging import bears_out

    assert bears_out([-2.6e16, 1.0], [2e16, 1.0])
    assert not bears_out([-2.6e16, 1.0], [2e16, 1.1])
    assert not bears_out([2e16], [3.0])
    assert not bears_out([2e16], [float("inf")])
