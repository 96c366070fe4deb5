"""Files of format version 1. Commit 58230c7 wrote those in stored/project-1."""

import json
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from rparity.inputs import shipped
from rparity.oracles.used.files import content_digest
from rparity_fixtures import Fixture, RValue, suite
from rparity_reference.recording import Recording

STORED = Path(__file__).parent / "stored" / "project-1"


@pytest.fixture(autouse=True)
def old_project(project):
    shutil.copytree(STORED, project, dirs_exist_ok=True)


def reports(rparity, more=""):
    ran = rparity(f"verify --format json {more}")
    return ran.status, json.loads(ran.output[ran.output.index('{"verdict"') :].splitlines()[0])["reports"]


@pytest.mark.parametrize("path", sorted(STORED.glob("parity/*.json")), ids=lambda path: path.name)
def test_a_recording_opens_whole(path):
    written, recording = json.loads(path.read_text()), Recording.read(path)
    assert written["version"] == 1
    assert len(recording.entries) == len(written["cases"])
    for case in written["cases"]:
        read = json.loads(json.dumps(recording.entries[case.pop("id")].outcome.report()))
        read.pop("structure", None)
        assert read == {field: value for field, value in case.items() if field != "input"}


def test_it_replays_on_the_cases_that_it_holds_and_says_that_more_can_be_had(rparity, without_r):
    without_r()
    status, (errors, signs) = reports(rparity)
    assert status == 0
    assert sum(result["group"] == "your data" for result in errors["results"]) == 4
    assert len(signs["results"]) == 24
    assert "Recording again (--live) gives stronger evidence" in errors["notes"][0]


@pytest.mark.parametrize(
    ("right", "wrong"), [("e.sum()", "e.max(initial=0)"), ('"errors", ', '"error", '), ("x > k", "x >= k")]
)
def test_a_fault_is_still_caught(rparity, without_r, right, wrong):
    without_r()
    Path("port.py").write_text(Path("port.py").read_text().replace(right, wrong))
    assert reports(rparity)[0] == 1


def test_a_change_to_the_r_file_makes_it_stale(rparity):
    Path("legacy.R").write_text(Path("legacy.R").read_text().replace("^power", "^(2 * power)"))
    assert reports(rparity)[0] == 2


@pytest.mark.parametrize(
    ("step", "gaps"),
    [
        ("message(Sys.time())", []),
        ("k <- k + (Sys.Date() > '2099-01-01')", ["unrecorded:clock"]),
        ("k <- DBI::dbGetQuery(con, 'select k')", ["unrecorded:database"]),
        ("k <- scan('https://example.org/k')", ["unrecorded:network"]),
        ("k <- system('solver')", ["unguarded:programs"]),
    ],
)
def test_a_source_that_it_cannot_follow_is_found_in_the_code(rparity, without_r, step, gaps):
    """The recording is given the new file's hash, as if it had been made from that."""
    without_r()
    Path("legacy.R").write_text(f"signs <- function(x, k) {{ {step}; x > k }}\nwrite(Sys.Date(), url('a'))")
    recording = Recording.read(path := Path("parity/legacy.R--signs.json"))
    header = replace(recording.header, sources={"legacy.R": content_digest(Path("legacy.R"))})
    Recording(header, recording.entries).write(path)
    _, (_, signs) = reports(rparity)
    assert [gap["id"] for gap in signs["gaps"]] == gaps
    assert signs["verdict"] == ("could not check" if gaps else "parity")


@pytest.mark.needs("R")
def test_recording_again_replaces_it(rparity):
    assert reports(rparity, "--live")[0] == 0
    assert [json.loads(path.read_text())["version"] for path in Path("parity").glob("*.json")] == [2, 2]


@pytest.mark.parametrize("record", ["", pytest.param("--live", marks=pytest.mark.needs("R"))])
def test_a_new_shipped_fixture_makes_no_recording_stale(rparity, monkeypatch, record):
    assert reports(rparity, record)[0] == 0
    new = Fixture("new", {"actual": RValue.of([7, 11]), "predicted": RValue.of([5, 13])}, ("clean",))
    monkeypatch.setattr(shipped, "suite", lambda name: (*suite(name), new))
    status, (errors, _) = reports(rparity)
    assert status == 0
    assert "Recording again (--live) would add 1 shipped case." in errors["notes"]
