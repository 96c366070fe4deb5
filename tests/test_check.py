"""`rparity check`, `record` and `diff`: above all, that they can fail."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest

from errmetrics import r
from errmetrics.r import arithmetic
from rparity.catalogue import REFERENCES, cases
from rparity_fixtures import Outcome, RValue, suite
from rparity_reference.installation import find_r_home
from rparity_reference.recording import SHIPPED, Recording


def change(monkeypatch, name, **fields):
    monkeypatch.setitem(REFERENCES, name, replace(REFERENCES[name], **fields))


def rewrite(path, case_id, outcome):
    """Change one answer, and give the file a valid checksum again."""
    recording = Recording.read(path)
    recording.entries[case_id] = recording.entries[case_id]._replace(outcome=outcome)
    recording.write(path)


def test_one_screen_shows_each_package_and_the_labelled_figures(rparity, without_r):
    without_r()
    ran = rparity("check")
    assert ran.status == 0
    lines = ran.output.splitlines()
    assert len(lines) <= 45
    assert max(map(len, lines)) <= 110
    assert {item.label for item in REFERENCES.values()} <= {line.split()[0] for line in lines if line}
    for shown in (
        "ie2misc 0.8.6, recorded",
        "Fraction or percent Metrics::mape as a fraction 2.221 2.221 ie2misc::mape in percent 222.1 222.1",
        "na.rm ie2misc@0.8.6::mae one pair missing, by default NA NA",
        "na.rm = TRUE 31.29 31.29",
        "na.rm = TRUE error error",
        "Which range DTWBI::compute.nmae over the actuals' range (new sampler) 0.3625 0.3625",
        "the predictions' range (new sampler) 0.3479 0.3479",
        "The sampler Metrics::mape old sampler, before R 3.6 2.221 2.221",
        "since R 3.6 1.400 1.400",
    ):
        assert shown in ran.text


def test_the_packages_cases_add_up_to_the_verdicts(rparity):
    output = rparity("check Metrics DTWBI").output.replace(",", "")
    counts = re.findall(r"^  (?:Metrics|DTWBI) +(\d+)", output, re.MULTILINE)
    assert f"all {sum(map(int, counts))} cases" in output


def test_verbose_has_the_rest(rparity):
    text = rparity("check ie2misc --verbose").text
    for shown in (
        "old-sampler/mape-percent",
        "ie2misc::madstat",
        "percent ie2misc::mape 22.5 0.225",
        "Tolerance",
    ):
        assert shown in text


def test_a_failure_says_why_and_what_next_on_the_first_screen(rparity, monkeypatch):
    for name in ("mape", "mae", "rmse", "bias"):
        change(monkeypatch, f"Metrics::{name}", mirror=lambda a, p: 7.0)
    ran = rparity("check")
    lines = ran.output.splitlines()
    first_screen = " ".join(" ".join(lines[:24]).split())
    assert len(lines) <= 45
    assert len(set(re.findall(r"- (Metrics::\w+)/", first_screen))) == 3
    assert re.search(r"Run rparity check Metrics::\w+ --live", first_screen)
    assert not re.search(r"\bagree|the same", ran.text)
    assert "Metrics::mape as a fraction 2.221 7 " in rparity("check Metrics::mape --verbose").text


def test_a_wrong_port_fails(rparity, monkeypatch):
    change(monkeypatch, "Metrics::mape", mirror=lambda a, p: r.metrics.mape(a, p) * (1 + 1e-10))
    ran = rparity("check Metrics")
    assert ran.status == 1
    assert "Metrics::mape/two-points: expected 0.225" in ran.text
    assert "got 0.225000000023" in ran.text


def test_a_port_that_does_not_warn_where_r_does_fails(rparity, monkeypatch):
    monkeypatch.setattr("errmetrics.r.model.Call.warn", lambda *_: None)
    ran = rparity("check Metrics::mae")
    assert ran.status == 1
    assert "without the warning" in ran.text


def test_a_port_that_crashes_where_r_refuses_fails(rparity, monkeypatch):
    def crashing(*arguments, **options):
        try:
            return r.ie2misc.mae(*arguments, **options)
        except ValueError:
            raise IndexError from None

    change(monkeypatch, "ie2misc::mae", mirror=crashing)
    assert rparity("check ie2misc::mae").status == 1


def test_a_difference_that_nothing_shows_fails(rparity, monkeypatch):
    model = REFERENCES["MLmetrics::MAE"].model
    change(
        monkeypatch, "MLmetrics::MAE", model=model._replace(convention=model.convention._replace(signed=True))
    )
    ran = rparity("check MLmetrics")
    assert ran.status == 1
    assert "declares signed-denominator, but no case shows it" in ran.text
    assert "agree" not in ran.text


def test_an_edited_recording_fails(rparity, recordings):
    path = recordings / "Metrics" / "mae.json"
    path.write_text(path.read_text().replace("[31.65]", "[31.66]"))
    ran = rparity("check --recordings recordings")
    assert ran.status == 2
    assert "mae.json was edited" in ran.text


def test_a_wrong_recording_fails_even_with_a_valid_checksum(rparity, recordings):
    rewrite(recordings / "Metrics" / "mae.json", "nile", Outcome.of([1.0]))
    assert rparity("check Metrics --recordings recordings").status == 1


def test_a_missing_recording_fails(rparity, recordings):
    (recordings / "DTWBI" / "compute.fb.json").unlink()
    assert rparity("check --recordings recordings").status == 2


def test_a_changed_fixture_fails(rparity, monkeypatch):
    first, *rest = suite("pairs")
    nudged = RValue.of(np.nextafter(first.inputs["actual"].values, np.inf))
    monkeypatch.setattr(
        cases, "suite", lambda _: [first._replace(inputs={**first.inputs, "actual": nudged}), *rest]
    )
    ran = rparity("check Metrics::mae")
    assert ran.status == 2
    assert f"stale: the input of '{first.id}' is new or has changed" in ran.text


def test_without_80_bit_long_double_only_the_named_cases_are_left_out(rparity, monkeypatch):
    monkeypatch.setattr(arithmetic, "Extended", np.float64)
    ran = rparity("check")
    assert ran.status == 0, ran.output
    assert "tagged last-bit or overflow were not checked" in ran.text


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("check --live", "R_HOME is|needs rpy2"),
        ("record", "R_HOME is|needs rpy2"),
        ("check --fuzz 5", "add --live"),
        ("check --live --fuzz 1000001", "at most 1,000,000"),
        ("check Metric", "Did you mean Metrics"),
        ("check --live --r-library .", "holds none of these packages"),
        ("record --r-library nowhere", "not a folder"),
        ("diff ie2misc@0.1 ie2misc", "neither a recorded package nor a path"),
        ("diff Metrics DTWBI", "cannot be compared"),
    ],
)
def test_no_evidence_is_status_2(rparity, without_r, command, cause):
    without_r()
    ran = rparity(command)
    assert ran.status == 2
    assert any(words in ran.text for words in cause.split("|"))


def test_diff_shows_what_moved_in_ie2misc(rparity):
    ran = rparity("diff ie2misc@0.8.6 ie2misc --format json")
    [report] = json.loads(ran.output)["reports"]
    results = {result["id"]: result for result in report["results"]}
    assert ran.status == 1
    assert results["mape/na-in-actual"]["expected"] == {"value": ["NA"]}
    assert results["mape/na-in-actual"]["causes"] == ["missing-refused"]
    assert results["vnse/four-points"]["causes"] == ["deviations-squared"]
    assert results["mape/four-points"]["status"] == "match"
    assert all(cause["acceptable"] for cause in report["causes"])


def test_diff_of_two_sets_of_recordings(rparity, recordings):
    assert rparity(f"diff {SHIPPED} recordings").status == 0
    assert rparity("diff ie2misc@0.9.2 recordings/ie2misc").status == 0
    (recordings / "Metrics" / "sse.json").unlink()
    assert rparity("diff Metrics recordings/Metrics").status == 2
    rewrite(recordings / "Metrics" / "mae.json", "nile", Outcome.of([1.0]))
    ran = rparity("diff Metrics recordings/Metrics")
    assert ran.status == 1
    assert "unexplained (1 case)" in ran.text


@pytest.mark.needs("R:Metrics")
def test_live_notices_a_recording_that_r_no_longer_gives(rparity, recordings):
    rewrite(recordings / "Metrics" / "mae.json", "nile", Outcome.of([1.0]))
    ran = rparity("check Metrics::mae --live --recordings recordings")
    assert ran.status == 1
    assert "What moved since the recordings" in ran.text


@pytest.mark.needs("R:Metrics")
def test_another_version_with_the_same_answers_passes_and_says_so(rparity, recordings):
    old = Recording.read(path := recordings / "Metrics" / "mae.json")
    replace(old, header=msgspec.structs.replace(old.header, packages={"Metrics": "0.0.1"})).write(path)
    ran = rparity("check Metrics::mae --live --recordings recordings")
    assert ran.status == 0
    assert "the recordings are from 0.0.1" in ran.text


@pytest.mark.needs("R:Metrics")
def test_fuzzing_finds_and_shrinks_what_the_fixtures_miss(rparity, monkeypatch):
    change(monkeypatch, "Metrics::mae", mirror=lambda a, p: r.metrics.mae(a, p) + (len(a) == 11))
    assert rparity("check Metrics::mae").status == 0
    ran = rparity("check Metrics::mae --live --fuzz 500")
    assert ran.status == 1
    assert "actual = [1, 1, 1, 1, 1, 1, 1, 1, … 11 values]" in ran.text


@pytest.mark.needs("R:DTWBI")
def test_recording_twice_gives_the_same_bytes(rparity, project):
    for folder in ("one", "two"):
        assert rparity(f"record DTWBI --output {folder}").status == 0
    written = sorted((project / "one" / "DTWBI").iterdir())
    assert len(written) == 6
    assert all(path.read_bytes() == (project / "two" / "DTWBI" / path.name).read_bytes() for path in written)
    assert rparity("diff DTWBI one").status == 0


@pytest.fixture
def other_library(project):
    """An R library with a stand-in for a later Metrics, whose MAPE is in percent."""
    (package := project / "source" / "R").mkdir(parents=True)
    (package.parent / "DESCRIPTION").write_text("Package: Metrics\nVersion: 9.9\n")
    (package.parent / "NAMESPACE").write_text("export(mape)\n")
    (package / "code.R").write_text(
        "mape <- function(actual, predicted) 100 * mean(abs((predicted - actual) / actual))\n"
    )
    (project / "library").mkdir()
    subprocess.run(
        [Path(find_r_home(), "bin", "R"), "CMD", "INSTALL", "-l", "library", "source"],
        check=True,
        capture_output=True,
    )


@pytest.mark.needs("R")
def test_another_library_is_recorded_by_version_and_its_drift_explained(rparity, other_library):
    ran = rparity("check Metrics::mape --live --r-library library")
    assert ran.status == 1
    assert "Metrics 9.9 is installed" in ran.text
    assert "1. percent" in ran.text
    assert rparity("record Metrics::mape --r-library library --output new").status == 0
    assert "1. percent" in rparity("diff Metrics::mape new/Metrics@9.9").text


@pytest.mark.needs("R:ie2misc")
def test_live_never_falls_back_to_the_recording_of_a_version_that_it_is_asked_for(rparity):
    ran = rparity("check ie2misc@0.8.6 --live")
    assert ran.status == 2
    assert "not the installed version" in ran.text


def test_recorded_runs_import_neither_rpy2_nor_pandas():
    code = "import sys, rparity.cli as c; c.run(['check']); assert not {'rpy2', 'pandas'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
