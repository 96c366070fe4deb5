"""`--output` replaces nothing but a report, and leaves no earlier pass standing."""

import json
import os
import shutil
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from manual import ROOT
from rparity.commands import handlers
from rparity.reports import formats
from served import wait_until

FAITHFUL = "verify errmetrics.r.metrics:mae --against Metrics::mae --only clean"
FORMATS = ["text", "markdown", "html", "json", "junit"]
RELEASED = json.loads((ROOT / "tests/stored/report-openings-0.1.0.json").read_text(encoding="utf-8"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def example(project):
    shutil.copytree(ROOT / "examples/airquality", project, dirs_exist_ok=True)
    Path("helpers").mkdir()
    Path("helpers/__init__.py").touch()
    Path("sourced.txt").write_text("scale <- 100\n")
    Path("births.txt").write_text("PARITY: births,obs,sim\n1,2,3\n")
    Path("pytest.xml").write_text(
        '<?xml version="1.0"?>\n<testsuites>\n<testsuite name="pytest">\n<testcase/>'
    )
    Path("link").symlink_to("ozone.csv")
    Path("empty-link").symlink_to("helpers/__init__.py")
    os.link("legacy.R", "hard")
    return project


@pytest.fixture
def earlier_pass(rparity):
    assert rparity(f"{FAITHFUL} --output report").status == 0
    assert Path("report").read_text().startswith("PARITY")
    return Path("report")


@pytest.mark.parametrize(
    "name",
    (
        "ozone.csv legacy.R port.py pyproject.toml parity/*.json parity helpers/__init__.py sourced.txt "
        "births.txt pytest.xml link empty-link hard parity/../ozone.csv LEGACY.r numpy.py .Rprofile"
    ).split(),
)
@pytest.mark.parametrize("command", ["verify", "verify --misspelt", "explain mae"])
def test_nothing_that_a_run_could_read_is_replaced(rparity, example, command, name):
    before = contents(example)
    ran = rparity(f"{command} --output {next(Path().glob(name), name)}")
    assert ran.status == 2
    assert "left as it is" in ran.text or "unrecognized arguments" in ran.text
    assert contents(example) == before


def test_a_file_that_appears_during_the_run_is_kept(rparity):
    Path("port.py").write_text("open('scores', 'w').write('mine')\nfrom errmetrics import mae")
    assert rparity("verify port.py:mae --against Metrics::mae --output scores").status == 2
    assert Path("scores").read_text() == "mine"


@pytest.mark.parametrize("format_", FORMATS)
def test_a_report_in_any_format_is_replaced_whatever_git_did_to_its_line_ends(rparity, format_):
    report = Path("report")
    report.touch()
    assert rparity(f"{FAITHFUL} --format {format_} --output report").status == 0
    report.write_bytes(report.read_bytes().replace(b"\n", b"\r\n"))
    assert rparity(f"check nonsense --format {format_} --output report").status == 2
    assert "nonsense" in report.read_text()
    assert rparity("explain mae --output report").status == 0
    assert rparity("explain mse --output report").status == 0
    assert "squared" in report.read_text()


@pytest.mark.parametrize("kind", RELEASED)
def test_a_report_of_the_first_release_is_replaced(rparity, kind):
    Path("report").write_text(RELEASED[kind], encoding="utf-8")
    rparity("check nonsense --output report")
    assert "nonsense" in Path("report").read_text()


def test_links_and_permissions_outlast_a_new_report(rparity, earlier_pass):
    earlier_pass.chmod(0o600)
    os.link(earlier_pass, "backup")
    Path("latest").symlink_to(earlier_pass)
    assert rparity("check nonsense --output latest").status == 2
    assert earlier_pass.read_text().startswith("COULD NOT CHECK")
    assert earlier_pass.stat().st_mode & 0o777 == 0o600
    assert Path("latest").is_symlink()
    assert Path("backup").read_text().startswith("PARITY")


@pytest.mark.parametrize(
    "command",
    [
        f"{FAITHFUL} --lvie --output report",
        f"{FAITHFUL} --output=report --fuzz none",
        f"{FAITHFUL} --format htm --output report",
        f"{FAITHFUL} --output report --format",
        "verfy --output report",
        "explain nonsense --output report",
    ],
)
def test_a_mistyped_command_leaves_no_earlier_pass(rparity, earlier_pass, command):
    assert rparity(command).status == 2
    assert earlier_pass.read_text().startswith("COULD NOT CHECK")


def test_a_mistyped_command_explains_itself_in_the_format_asked_for(rparity, earlier_pass):
    rparity("verify --lvie --format json --output report")
    assert json.loads(earlier_pass.read_text())["verdict"] == "could not check"


@pytest.mark.parametrize("command", ["verify --output report --help", "capture a.R --args --output report"])
def test_a_command_that_asks_for_no_report_leaves_one_alone(rparity, earlier_pass, command):
    rparity(command)
    assert earlier_pass.read_text().startswith("PARITY")


@pytest.mark.parametrize("stage", ["checking", "writing"])
def test_a_fault_in_rparity_leaves_no_earlier_pass(earlier_pass, monkeypatch, stage):
    from rparity import cli

    if stage == "checking":
        monkeypatch.setattr(handlers, "_mode", None)
    else:
        monkeypatch.setitem(formats.FORMATS, "text", None)
    assert cli.run(f"{FAITHFUL} --output report".split()) == 2
    assert earlier_pass.read_text().startswith("COULD NOT CHECK")


def heed_signals():
    """A test run that was started in the background, or under nohup, would pass on its deafness."""
    for ignored in (signal.SIGHUP, signal.SIGINT):
        signal.signal(ignored, signal.SIG_DFL)


def start_waiting(*prefix):
    Path("port.py").write_text(
        "import os, time\nopen('started', 'w')\nwhile not os.path.exists('go'): time.sleep(0.02)\n"
        "from errmetrics.r.metrics import mae"
    )
    command = "-m rparity verify port.py:mae --against Metrics::mae --output report"
    arguments = [*prefix, sys.executable, *command.split()]
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, preexec_fn=heed_signals)
    wait_until(Path("started").exists)
    return process


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGINT", "SIGKILL"])
def test_a_signal_leaves_no_earlier_pass(earlier_pass, name):
    process = start_waiting()
    process.send_signal(signal.Signals[name])
    status = process.wait(60)
    said = "The run has not finished." if name == "SIGKILL" else "Interrupted."
    assert status == (-9 if name == "SIGKILL" else 2)
    assert earlier_pass.read_text().startswith(f"COULD NOT CHECK: {said}")


@pytest.mark.needs("program:nohup")
def test_a_run_under_nohup_outlives_its_terminal(project):
    process = start_waiting("nohup")
    process.send_signal(signal.SIGHUP)
    Path("go").touch()
    assert process.wait(60) == 0


def test_standard_output_is_added_to_and_is_utf_8(project):
    Path("log").write_text("before\n")
    with open("log", "a") as log:
        for more in ([], ["--output", "/dev/stdout"]):
            command = [sys.executable, "-m", "rparity", "explain", "mae", *more]
            subprocess.run(command, stdout=log, check=True, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    written = Path("log").read_text(encoding="utf-8")
    assert written.startswith("before\n")
    assert written.count("Mean absolute error (mae)") == 2
    assert "\\u2212" not in written


def test_the_version_is_shown(rparity):
    assert rparity("--version") == (0, f"rparity {version('rparity')}\n")
