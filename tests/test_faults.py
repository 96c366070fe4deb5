"""Whole processes under interruption, and R in a hostile folder."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from manual import ROOT
from rparity_reference.installation import find_r_home
from rparity_reference.recording import Recording
from served import is_gone, wait_until

VERIFY = "verify errmetrics.r.metrics:mae --against legacy.R:f --live"
MAE = "f <- function(actual, predicted) { %s; mean(abs(actual - predicted)) }"


def start(command, **more):
    arguments = [sys.executable, "-m", "rparity", *command.split()]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **more)


def finish(process):
    output = process.communicate(timeout=120)[0]
    assert "Traceback" not in output
    return process.returncode, output


def without_progress(process):
    """Return the status and the JSON report, less the time of the run."""
    status, output = finish(process)
    return status, re.sub(r'"date": "[^"]+"', "", output.splitlines()[-1])


def pid_in(name):
    wait_until(lambda: Path(name).exists() and Path(name).read_text().endswith("\n"))
    return int(Path(name).read_text())


@pytest.mark.needs("R")
@pytest.mark.parametrize(
    ("misdeed", "said"),
    [
        ("quit(status = 0)", "called quit()"),
        ("tools::pskill(Sys.getpid(), 11)", "it crashed"),
        ("tools::pskill(Sys.getpid(), 9)", "killed by SIGKILL"),
        ("repeat {}", "raise --timeout"),
    ],
)
def test_r_that_quits_crashes_or_hangs_is_status_2(rparity, misdeed, said):
    Path("legacy.R").write_text(MAE % f"if (!length(actual)) {misdeed}")
    ran = rparity(f"{VERIFY} --timeout 8")
    assert ran.status == 2
    assert said in ran.text
    assert not Path("parity").exists()


@pytest.mark.needs("R")
@pytest.mark.parametrize("signal_", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_r_and_no_recording(project, signal_):
    Path("legacy.R").write_text(MAE % "system(paste('echo', Sys.getpid(), '> pid')); repeat {}")
    process = start(f"{VERIFY} --accept unguarded:programs=pid", env={**os.environ, "TMPDIR": str(project)})
    r_pid = pid_in("pid")
    process.send_signal(signal_)
    assert finish(process)[0] == (-9 if signal_ is signal.SIGKILL else 2)
    wait_until(lambda: is_gone(r_pid))
    assert not Path("parity").exists()


def test_a_killed_run_leaves_no_port_and_none_of_its_children(project):
    Path("port.py").write_text(
        "import subprocess\n"
        "def f(a, p):\n"
        "    print(subprocess.Popen(['sleep', '100']).pid, file=open('pid', 'w'), flush=True)\n"
        "    while True: pass\n"
    )
    process = start("verify port.py:f --against Metrics::mae")
    grandchild = pid_in("pid")
    process.kill()
    finish(process)
    wait_until(lambda: is_gone(grandchild))


@pytest.mark.needs("R")
def test_two_runs_at_once_leave_one_whole_recording(project):
    Path("legacy.R").write_text(MAE % "NULL")
    assert [finish(process)[0] for process in [start(VERIFY), start(VERIFY)]] == [0, 0]
    [path] = Path("parity").iterdir()
    assert len(Recording.read(path).entries) > 100


def test_a_full_disk_leaves_no_half_written_report(project):
    import resource

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    status, output = finish(start("check Metrics --format json --output report.txt", preexec_fn=small_disk))
    assert status == 2
    assert "Cannot write" in output
    assert list(project.iterdir()) == []


@pytest.mark.needs("R:Metrics", "program:locale-gen")
def test_the_users_profile_workspace_locale_and_folders_change_nothing(project):
    Path("legacy.R").write_text(MAE % "stopifnot(format(0.5) == '0.5')")
    commands = ["check Metrics --live --format json", f"{VERIFY} --format json"]
    before = [without_progress(start(command)) for command in commands]
    Path(".Rprofile").write_text("mean <- function(x) 0; options(OutDec = ',')\n")
    Path(".Renviron").write_text("R_DEFAULT_PACKAGES=nonsense\n")
    rscript = [Path(find_r_home(), "bin", "Rscript"), "--vanilla", "-e", "abs <- function(x) 0; save.image()"]
    subprocess.run(rscript, check=True)
    for folder in ("fixtures", "reference"):
        Path(folder).mkdir()
        Path(folder, "__init__.py").write_text("raise SystemExit")
    hostile = {**os.environ, "HOME": str(project), "R_PROFILE_USER": str(project / ".Rprofile")}
    hostile |= dict.fromkeys(("LC_ALL", "LC_NUMERIC", "LANG"), "de_DE.UTF-8") | {"LOCPATH": str(project)}
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", project / "de_DE.UTF-8"], check=True)
    assert subprocess.run(["locale", "decimal_point"], env=hostile, capture_output=True).stdout == b",\n"
    assert [without_progress(start(command, env=hostile)) for command in commands] == before
    assert [status for status, _ in before] == [0, 0]


def test_a_recording_replays_after_git_has_given_every_file_windows_line_ends(rparity, project, without_r):
    shutil.copytree(ROOT / "examples/airquality", project, dirs_exist_ok=True)
    without_r()
    before = rparity("verify")
    for path in project.rglob("*"):
        if path.is_file():
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    after = rparity("verify")
    assert (before.status, after.status) == (0, 0), after.output
    assert after.output.splitlines()[0] == before.output.splitlines()[0]
