"""What goes into committed recordings, and what recording again removes."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.needs("R", "program:git")

LEGACY = """
f <- function(obs, sim) {
  stopifnot(length(obs) == length(sim))
  if (any(obs > 987000 & obs < 988000, na.rm = TRUE)) stop("too large: ", max(obs))
  abs(obs - sim)
}
by_site <- function(days) sapply(split(abs(days$y - days$f), days$site), mean)
"""
PORT = """
import numpy as np

def f(obs, sim):
    obs, sim = np.asarray(obs, float).ravel(), np.asarray(sim, float).ravel()
    if len(obs) != len(sim) or ((obs > 987000) & (obs < 988000)).any():
        raise ValueError
    return np.abs(obs - sim)

def by_site(days):
    errors = (days.y - days.f).abs()
    return errors.groupby(days.site).agg(lambda e: e.mean(skipna=False))
"""
DATA = "site,y,f\nSecretville,31.4159,0\nSecretville,5,6\nSecretville,7,9\nHushtown,987654,1\nHushtown,2,3\n"
SECRETS = ("Secretville", "Hushtown", "31.4159", "987654", "patients")
VERIFY = "verify port.py:f --against legacy.R:f --actual y --predicted f --by site --data"


@pytest.fixture(autouse=True)
def files(project):
    for name, text in {"legacy.R": LEGACY, "port.py": PORT, "patients.csv": DATA}.items():
        (project / name).write_text(text)


def git(*arguments):
    return subprocess.run(["git", *arguments], check=True, capture_output=True, text=True).stdout


def committed():
    """Return all that git would take from parity/."""
    git("init", "-q")
    return "".join(
        Path(name).read_text() for name in git("ls-files", "-o", "--exclude-standard", "parity").split()
    )


def everything():
    return "".join(path.read_text() for path in Path("parity").rglob("*.json"))


def pair(more=""):
    return f'[[tool.rparity.pairs]]\nport = "port.py:f"\nagainst = "legacy.R:f"\n{more}\n'


def with_data(name, more=""):
    return pair(f'data = "{name}"\nactual = "y"\npredicted = "f"\nby = "site"\n{more}')


def ignored(project):
    git("init", "-q")
    Path(".gitignore").write_text("*.csv\n")
    return "patients.csv"


def ignored_before_git_init(project):
    Path(".gitignore").write_text("patients.*\n")
    return "patients.csv"


def outside(project):
    git("init", "-q")
    folder = project.with_name(f"{project.name}-elsewhere")
    folder.mkdir()
    return shutil.move("patients.csv", folder)


def linked(project):
    Path("link.csv").symlink_to(outside(project))
    return "link.csv"


@pytest.mark.parametrize("hide", [ignored, ignored_before_git_init, outside, linked])
def test_data_that_git_would_not_take_stays_out_of_what_it_takes(rparity, without_r, project, hide):
    command = f"{VERIFY} {hide(project)}"
    ran = rparity(f"{command} --live")
    assert ran.status == 0, ran.output
    assert "will not replay in CI" in ran.text
    assert committed()
    assert [secret for secret in SECRETS if secret in committed()] == []
    assert all(secret in everything() for secret in SECRETS[:4])
    without_r()
    assert rparity(command).status == 0


def test_a_function_that_reads_an_ignored_file_keeps_all_its_answers_private(rparity, project):
    Path("legacy.R").write_text("K <- read.csv('patients.csv')$y[1]; f <- function(x) pmin(x, K)")
    Path("port.py").write_text("import numpy as np\ndef f(x): return np.minimum(np.ravel(x), 31.4159)")
    command = "verify port.py:f --against legacy.R:f --skip forms"
    assert rparity(f"{command} --live").status == 0
    assert "31.4159" in committed()
    ignored(project)
    assert "reads patients.csv, which git would not take" in rparity(f"{command} --live").text
    assert (committed(), rparity(command).status) == ("", 0)


def test_a_file_that_is_sought_by_a_private_name_is_followed_in_private(rparity, project):
    Path("legacy.R").write_text(
        "f <- function(x, site = 'all') { file.exists(paste0(site, '.txt')); mean(x) }"
    )
    Path("port.py").write_text("import numpy as np\ndef f(x, site='all'): return np.mean(x)")
    command = f"verify port.py:f --against legacy.R:f --data {ignored(project)} --actual y --column site=site"
    rparity(f"{command} --live")
    assert "Secretville.txt" in everything()
    assert "all.txt" in committed()
    assert "Secretville" not in committed()


@pytest.mark.parametrize("name", ["sign-off.html", "reports/[May] scores.html"])
def test_a_report_is_as_private_as_the_data_that_it_quotes(rparity, project, name):
    git("init", "-q")
    Path("reports").mkdir()
    command = f"verify errmetrics:mae --against Metrics::mae --output '{name}' --actual y --predicted f"
    rparity(f"{command} --data patients.csv")
    assert name in git("ls-files", "-o", "--exclude-standard")
    ran = rparity(f"{command} --data {ignored(project)} --by site --verbose")
    assert "git now ignores it too" in ran.text
    assert "Secretville" in Path(name).read_text()
    assert name not in git("ls-files", "-o", "--exclude-standard")


def test_what_fuzzing_derives_from_private_data_is_private(rparity, project):
    Path("port.py").write_text(
        PORT.replace(
            "obs - sim)",
            "obs - sim) + (sim[0] == 0 and obs[0] > 3 * np.pi and not np.isclose(obs[0] / np.pi, 10))",
        )
    )
    ran = rparity(f"{VERIFY} {ignored(project)} --live --fuzz 200 --skip generated derived clean")
    assert ran.status == 1
    assert list(Path("parity/captured/fixtures").iterdir())
    assert [secret for secret in SECRETS if secret in committed()] == []


def test_data_that_git_takes_is_recorded_for_ci_until_it_is_renamed_or_ignored(rparity, project):
    git("init", "-q")
    command = f"{VERIFY} patients.csv --live"
    assert "will not replay" not in rparity(command).text
    assert "Secretville" in committed()
    Path("patients.csv").write_text(DATA.replace("Secretville", "A"))
    rparity(command)
    assert "Secretville" not in everything()
    ignored(project)
    rparity(command)
    assert "Hushtown" not in committed()


@pytest.mark.parametrize("configured", [True, False])
def test_recording_again_removes_what_no_pair_uses(rparity, configured):
    if configured:
        Path("pyproject.toml").write_text(with_data("patients.csv"))
    rparity("verify --live" if configured else f"{VERIFY} patients.csv --live")
    assert "Hushtown" in everything()
    if not configured:
        Path("patients.csv").unlink()
    Path("pyproject.toml").write_text(pair())
    assert rparity("verify --live").status == 0
    assert "Hushtown" not in everything()


def test_a_pair_that_has_only_captured_cases_says_how_to_share_them(rparity, without_r):
    Path("run.R").write_text('source("legacy.R"); by_site(read.csv("patients.csv"))')
    command = "verify port.py:by_site --against legacy.R:by_site"
    rparity("capture run.R --function by_site")
    ran = rparity(f"{command} --live")
    assert ran.status == 0, ran.output
    assert "will not replay in CI" in ran.text
    assert committed() == ""
    shutil.rmtree("parity")
    rparity("capture run.R --function by_site --output calls")
    command += " --cases calls/legacy.R--by_site.json"
    assert "will not replay" not in rparity(f"{command} --live").text
    without_r()
    assert rparity(command).status == 0


def test_ci_replays_without_the_captured_cases(rparity, without_r):
    Path("run.R").write_text('source("legacy.R"); f(c(31.4159, 2, 8), c(0, 1, 3))')
    command = "verify port.py:f --against legacy.R:f"
    rparity("capture run.R --function f")
    assert "will not replay" not in rparity(f"{command} --live").text
    assert "31.4159" not in committed()
    without_r()
    assert "your data: all 1 agree" in rparity(command).text
    shutil.rmtree("parity/captured")
    assert rparity(command).status == 0


@pytest.mark.needs("openpyxl")
def test_two_sheets_of_one_workbook_both_replay(rparity, without_r):
    import openpyxl

    book = openpyxl.Workbook()
    for name, shift in (("one", 1), ("two", 2)):
        sheet = book.create_sheet(name)
        for row in (["site", "y", "f"], ["a", 1, 4 + shift], ["a", 7, shift]):
            sheet.append(row)
    book.save("book.xlsx")
    Path("pyproject.toml").write_text(
        "".join(with_data("book.xlsx", f'sheet = "{name}"') for name in ("one", "two"))
    )
    assert rparity("verify --live").status == 0
    without_r()
    assert rparity("verify").status == 0


def test_two_recordings_at_once_lose_nothing(rparity, without_r):
    Path("other.csv").write_text(DATA.replace("5,6", "5,8"))
    commands = [f"{VERIFY} {name}" for name in ("patients.csv", "other.csv")]
    runs = [
        subprocess.Popen([sys.executable, "-m", "rparity", *command.split(), "--live"])
        for command in commands
    ]
    assert [run.wait() for run in runs] == [0, 0]
    without_r()
    assert [rparity(command).status for command in commands] == [0, 0]
