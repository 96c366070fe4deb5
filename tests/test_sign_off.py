"""The sign-off page says exactly what was checked, and what the verdict rests on."""

import hashlib
import html
import json
import re
import runpy
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pytest

import rparity as api
from browser import printed, run_script
from errmetrics import r
from manual import ROOT
from rparity.commands.verify import fingerprints

PORT = "from helper import mae\ndef f(actual, predicted): return mae(actual, predicted)\n"
MAE = "verify port.py:f --against Metrics::mae --only clean"
DATA = {"data": "data.csv", "actual": "y", "predicted": "f", "by": "g", "only": ["clean"]}


@pytest.fixture(autouse=True)
def files(project):
    Path("port.py").write_text(PORT)
    Path("helper.py").write_text("from errmetrics.r.metrics import mae\n")
    Path("data.csv").write_text("g,y,f\na,10,12\na,20,15\nb,4,5\n")


def sha256(file):
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.partition("<body>")[2])).split())


def facts(report):
    return json.loads(report.render("json"))["reports"][0]


def verify(port="port.py:f", **settings):
    return api.verify(port, "Metrics::mae", **{"only": ["clean"], **settings})


def test_the_page_names_the_code_the_data_the_date_and_the_versions(project):
    shutil.copytree(ROOT / "examples/airquality", project, dirs_exist_ok=True)
    before = datetime.now(UTC).replace(microsecond=0)
    report = api.verify(
        "port.py:range_error",
        "legacy.R:range_error",
        data="ozone.csv",
        actual="Ozone",
        predicted="Fitted",
        by="Month",
    )
    page, stated = words(report.render("html")), facts(report)
    for side, file in {"port": "port.py", "reference": "legacy.R", "data": "ozone.csv"}.items():
        assert stated["fingerprints"][side] == {file: sha256(file)}
        assert f"{sha256(file)[:16]} {file}" in page
    assert before <= datetime.fromisoformat(stated["date"]) <= datetime.now(UTC)
    assert f"Date {stated['date'][:10]}" in page
    assert f"numpy {version('numpy')}" in page
    assert re.search(r"Month=5 13\.407164 13\.407164 agrees", page)
    assert page.count("does not mean") == page.count("Numbers agree within") == 1


def test_the_fingerprints_cover_helpers_wherever_they_are_imported():
    Path("lib/deep").mkdir(parents=True)
    Path("lib/deep/__init__.py").write_text("")
    Path("lib/deep/late.py").write_text("from . import later\nfrom helper import mae\n")
    Path("lib/deep/later.py").write_text("X = 1\n")
    Path("plots.py").write_text("open('plotted', 'w')\n")
    Path("unused.py").write_text("")
    Path("port.py").write_text(
        "import sys\nsys.path.append('lib')\n"
        "def f(actual, predicted):\n    from deep.late import mae\n    return mae(actual, predicted)\n"
        "if __name__ == '__main__':\n    from plots import show\n"
    )
    used = [
        "plots.py",
        "port.py",
        "helper.py",
        "lib/deep/__init__.py",
        "lib/deep/late.py",
        "lib/deep/later.py",
    ]
    assert facts(verify())["fingerprints"]["port"] == {file: sha256(file) for file in used}
    assert not Path("plotted").exists()


@pytest.mark.needs("R")
def test_an_r_function_is_named_with_the_files_it_sources_and_its_own_order():
    Path("scale.R").write_text("SCALE <- 100\n")
    Path("s.R").write_text('source("scale.R")\npbias <- function(sim, obs) SCALE * sum(sim - obs) / sum(obs)')
    Path("port.py").write_text("def pbias(obs, sim): return 100 * (sim - obs).sum() / obs.sum()\n")
    for live in (True, False):
        report = api.verify("port.py:pbias", "s.R:pbias", only=["clean"], live=live)
        stated = facts(report)["fingerprints"]
        assert stated["reference"] == {file: sha256(file) for file in ("s.R", "scale.R")}
        assert [sha256(file) for file in stated["recordings"]] == [*stated["recordings"].values()] != []
    page = words(report.render("html"))
    assert "Port call pbias(obs=actual, sim=predicted) R call pbias(sim=predicted, obs=actual)" in page
    assert "order differs: (sim, obs) in R, (obs, sim) in the port" in page
    assert re.search(r"Near misses \d+ of \d+ small changes", page)


def test_a_gap_is_named_in_the_banner_whether_it_is_open_or_accepted(rparity):
    Path("data.csv").write_text("y,f\nNA,1\n2,3\n")
    command = "verify port.py:f --against Metrics::mae --data data.csv --actual y --predicted f --only data"
    ran = rparity(f"{command} --format markdown")
    assert "**COULD NOT CHECK**: Too little evidence (no-value-compared). 0 cases were compared" in ran.text
    ran = rparity(f"{command} --format markdown --accept no-value-compared=known")
    assert "**PARITY, with accepted differences**: 0 cases were compared" in ran.text
    assert "None of your own cases gave a value to compare. Accepted: 1 gap in the evidence." in ran.text


def test_a_file_that_is_edited_after_the_check_is_not_vouched_for():
    report = verify()
    Path("helper.py").write_text("def mae(actual, predicted): return 0\n")
    assert facts(report)["fingerprints"]["port"] == {"helper.py": None, "port.py": sha256("port.py")}
    assert "helper.py has changed since the check began" in words(report.render("html"))


def test_a_function_from_python_has_a_fingerprint_that_follows_what_it_holds():
    def scaled(scale):
        return lambda actual, predicted: scale * r.metrics.mae(actual, predicted)

    def fingerprint(port):
        return facts(verify(port))["fingerprints"]["port"][f"{__name__}:<lambda>, as passed from Python"]

    assert fingerprint(scaled(1)) == fingerprint(scaled(1)) != fingerprint(scaled(2))


def test_a_function_from_python_is_tied_to_its_file_only_while_that_holds_its_code():
    Path("own.py").write_text("def f(actual, predicted): return abs(actual - predicted).mean()\n")
    port = runpy.run_path("own.py")["f"]
    assert facts(verify(port))["fingerprints"]["port"]["own.py"] == sha256("own.py")
    Path("own.py").write_text("def f(actual, predicted): return 0\n")
    assert "own.py" not in facts(verify(port))["fingerprints"]["port"]


@pytest.mark.needs("sklearn")
@pytest.mark.parametrize("by_name", [True, False])
def test_a_library_port_is_named_with_its_version(by_name):
    from sklearn.metrics import mean_absolute_error

    port = "sklearn.metrics:mean_absolute_error" if by_name else partial(mean_absolute_error)
    page = words(verify(port).render("html"))
    assert f"scikit-learn {version('scikit-learn')}" in page
    assert re.search(r"Port source [0-9a-f]{16} ", page)
    assert sys.prefix not in page


@pytest.mark.needs("program:git")
def test_the_commit_and_whether_the_tree_was_clean_apart_from_the_report(rparity):
    def git(*arguments):
        command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    git("init")
    assert facts(verify())["git"] is None
    Path("page.html").touch()
    git("add", ".")
    git("commit", "-m", "Port")
    commit = git("rev-parse", "HEAD")
    Path("page.html").write_text("COULD NOT CHECK: an earlier report.\n")
    rparity(f"{MAE} --format html --output page.html")
    assert f"{commit} , with no uncommitted changes" in words(Path("page.html").read_text())
    git("checkout", "page.html")
    Path("port.py").write_text(PORT + "# Edited.\n")
    with Path("report.json").open("w") as redirected:
        subprocess.run(
            [sys.executable, "-m", "rparity", *MAE.split(), "--format", "markdown"], stdout=redirected
        )
    assert f"`{commit}`, with uncommitted changes in 1 file\n" in Path("report.json").read_text()


@pytest.mark.parametrize("format_", ["text", "junit"])
def test_formats_that_show_no_fingerprints_do_not_work_them_out(rparity, monkeypatch, format_):
    monkeypatch.setattr(fingerprints.Checked, "identify", lambda _: pytest.fail("It was called."))
    assert rparity(f"{MAE} --format {format_}").status == 0


def test_a_pass_that_rests_on_acceptances_says_so_and_keeps_the_numbers():
    Path("helper.py").write_text(
        "from errmetrics import r\ndef mae(a, p): return 100 * r.metrics.mae(a, p)\n"
    )
    report = verify(accept={"percent": "dashboards want it"}, **DATA)
    page = report.render("html")
    assert report.passed
    assert str(report).startswith("PARITY, with accepted differences: your data: all 2 differ as accepted;")
    assert 'class="verdict accepted"' in page
    assert not re.search(r"\b0 of \d+ agree", words(page) + str(report))
    assert "g=a 3.5 350 accepted: percent" in words(page)
    assert "Reason dashboards want it" in words(page)
    assert "Acceptance of percent approved by Name Date Signature" in words(page)


LONG = "mean_absolute_error_of_the_ozone_forecast_for_roosevelt_island_north"


@pytest.fixture
def many_pairs(rparity, project):
    Path("port.py").write_text(f"{PORT}def {LONG}(actual, predicted): return 100 * f(actual, predicted)\n")
    own = 'data = "data.csv"\nactual = "y"\npredicted = "f"\nby = "g"\n'
    ports = [("f", ""), ("gone", ""), (LONG, f'{own}accept.percent = "meant"'), (LONG, own)]
    entry = '[[tool.rparity.pairs]]\nport = "port.py:{}"\nagainst = "Metrics::mae"\nonly = ["clean"]\n{}\n'
    Path("pyproject.toml").write_text("".join(entry.format(*pair) for pair in ports))
    assert rparity("verify --format html --output page.html").status == 2
    return project / "page.html"


def test_many_pairs_open_with_a_table_and_a_mismatch_comes_first(many_pairs):
    page = many_pairs.read_text()
    assert words(re.search('<p class="verdict.*', page)[0].join(["<body>", ""])) == (
        "MISMATCH 2 of 4 pairs are at parity (1 with accepted differences); 1 has a mismatch; "
        "1 could not be checked."
    )
    table = page[: page.index("</table>")]
    assert re.findall(r'"row"><a href="#pair-(\d)">.*?"Verdict"><span>(.*?)<', table) == [
        ("4", "MISMATCH"),
        ("2", "COULD NOT CHECK"),
        ("3", "PARITY, with accepted differences"),
        ("1", "PARITY"),
    ]
    assert "Cannot load the port port.py:gone" in page
    assert "Signed off by" not in page


@pytest.mark.needs("program:chromium", "program:pdftotext")
def test_the_whole_page_reaches_paper_and_fits_a_phone(many_pairs, project):
    on_paper = printed(many_pairs, project)
    parts = re.findall(r"<(t[hd]|d[td]|p|h\d)\b[^>]*>(.*?)</\1>", many_pairs.read_text())
    texts = [words(f"<body>{text}").replace(" ", "") for _, text in parts]
    assert len(texts) > 150
    assert [text for text in texts if text.lower() not in on_paper.lower()] == []
    script = f"""const page = await load("{many_pairs.as_uri()}");
        return [page.documentElement, ...page.querySelectorAll(".scroll")]
            .filter(node => node.scrollWidth > node.clientWidth).length;"""
    assert run_script(script, project) == 0
