"""A recording is stale when something that its function uses has changed, and only then."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from r_projects import install, record, write
from rparity.oracles.sources import why_stale
from rparity.oracles.used.files import content_digest
from rparity_reference.recording import Header
from rparity_reference.session import RFunction

pytestmark = pytest.mark.usefixtures("project")
needs_r = pytest.mark.needs("R")

LEGACY = """library(stats)
source("constants.R")
helper <- function(x) mean(x) * SCALE + nchar("a#b")
f <- function(x) { obs <- helper(x); obs + OFFSET }
other <- function(x) x + 1
obs <- mtcars$mpg
write.csv(other(obs), "scores.csv")
"""
CONSTANTS = "BASE <- 2\nSCALE <- BASE * 3\nOFFSET <- 1\nUNUSED <- 5\n"
LAST = 'write.csv(other(obs), "scores.csv")'
FRESH = [
    ("s.R", "library(stats)\n", "# A comment.\n\nlibrary( stats ) # Another.\n"),
    ("s.R", "\n", "\r\n"),
    ("s.R", "{ obs <- helper(x); obs + OFFSET }", "{\n  obs<-helper(\n x)\n  obs +\n OFFSET\n}"),
    ("s.R", '"a#b"', "'a#b'"),
    ("s.R", "x + 1", "x + 2"),
    ("s.R", "mtcars$mpg", "mtcars$wt"),
    ("s.R", LAST, "fit <- lm(mpg ~ wt, mtcars); plot(fit); print(f(1)); options(width = 200); set.seed(2)"),
    ("s.R", LAST, "another <- function() { SCALE <- 9; helper <- 1 }; another()"),
    ("s.R", LAST, "BASE <- 100"),
    ("s.R", LAST, "source('plots.R'); setwd('elsewhere')"),
    ("constants.R", "UNUSED <- 5", ""),
]
STALE = [
    ("s.R", "obs + OFFSET", "obs - OFFSET", "the function `f` in s.R has changed"),
    ("s.R", "obs + OFFSET", "obs\n+ OFFSET", "the function `f` in s.R has changed"),
    ("s.R", "mean(x)", "median(x)", "the function `helper` in s.R has changed"),
    ("s.R", "a#b", "a#bc", "the function `helper` in s.R has changed"),
    ("constants.R", "BASE <- 2", "BASE <- 3", "`BASE` in constants.R has changed"),
    ("constants.R", "OFFSET <- 1", "", "`OFFSET` in constants.R has changed"),
    ("constants.R", "BASE <- 2\nSCALE <- BASE * 3", "SCALE <- BASE * 3\nBASE <- 2", "`BASE` in constants.R"),
    ("s.R", LAST, "SCALE <- 100", "`SCALE` in s.R has been added"),
    ("s.R", LAST, "if (obs[1] > 0) SCALE[1] <- 100", "`SCALE` in s.R has been added"),
    ("s.R", LAST, "g <- function() SCALE <<- 100; g()", "s.R has"),
    ("s.R", LAST, "assign('SCALE', 100)", "`SCALE` in s.R has been added"),
    ("s.R", LAST, "rm(OFFSET)", "`OFFSET` in s.R has been added"),
    ("s.R", LAST, "mean <- function(x) 0", "the function `mean` in s.R has been added"),
    ("s.R", LAST, "mean.numeric <- function(x) 0", "the function `mean.numeric` in s.R has been added"),
    ("s.R", LAST, "mean.mine <- function(x) 0", "a name that f may look up"),
    ("s.R", LAST, "`*` <- function(a, b) 0", "the function `*` in s.R has been added"),
    ("s.R", LAST, "library(dplyr)", "the set-up in s.R"),
    ("s.R", LAST, "options(digits = 3)", "the set-up in s.R"),
    ("s.R", LAST, "load('all.RData')", "the set-up in s.R"),
    ("s.R", LAST, "source('override.R')", "`SCALE` in override.R has been added"),
    ("s.R", LAST, "source(file.path('.', 'plots.R'))", "the set-up in s.R"),
    ("s.R", LAST, "source('absent.R')", "absent.R has been removed"),
    ("s.R", LAST, "oops(", "s.R is not valid R: line 8"),
]


def stale(header):
    return why_stale(header, Path.cwd())


def write_legacy():
    write({"s.R": LEGACY, "constants.R": CONSTANTS, "plots.R": "plot(1)", "override.R": "SCALE <- 9"})


@pytest.fixture(scope="module")
def legacy(tmp_path_factory):
    """A header that was recorded in another folder, as if on another machine."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("recorded"))
        write_legacy()
        return record()[1]


def edit(file, old, new):
    write_legacy()
    assert old in Path(file).read_text()
    write({file: Path(file).read_text().replace(old, new)})


@needs_r
@pytest.mark.parametrize(("file", "old", "new"), FRESH)
def test_an_edit_that_the_function_cannot_see_leaves_it_fresh(legacy, without_r, file, old, new):
    without_r()
    edit(file, old, new)
    assert stale(legacy) is None


@needs_r
@pytest.mark.parametrize(("file", "old", "new", "said"), STALE)
def test_an_edit_that_it_can_see_is_named(legacy, without_r, file, old, new, said):
    without_r()
    edit(file, old, new)
    assert said in stale(legacy)


SOURCES_A_FOLDER = "for (file in list.files('R', full.names = TRUE)) source(file)"


@needs_r
@pytest.mark.parametrize(
    ("prelude", "harmless", "change"),
    [
        (SOURCES_A_FOLDER, {"R/plots.R": "draw <- function() 1"}, {"R/z.R": "K <- 100"}),
        (SOURCES_A_FOLDER, {"R/j.R": "J <- 1 # One."}, {"R/jj.R": "J <- 100"}),
        (SOURCES_A_FOLDER, {"R/unused.R": None}, {"R/j.R": None}),
        ("for (file in Sys.glob('R/*.R')) source(file)", {"R/notes.txt": ""}, {"R/z.R": "K <- 100"}),
        ("K <- 1; if (file.exists('local.R')) source('local.R')", {}, {"local.R": "K <- 100"}),
        (".libPaths('R'); J <- 1; source('R/k.R')", {"R/j.R": ""}, {"R/k.R": "K <- 100"}),
        ("readRenviron('k.env'); K <- as.numeric(Sys.getenv('K'))", {}, {"k.env": "K=100\n"}),
        (
            "K <- read.csv('k.csv')$k; d <- read.csv('k.env')",
            {"k.env": "", "k.csv": "k\r\n1\r\n"},
            {"k.csv": "k\n2\n"},
        ),
        ("K <- length(list.files(pattern = 'csv$'))", {"notes.txt": ""}, {"more.csv": ""}),
        ("K <- tryCatch(scan('absent'), error = function(e) 1)", {}, {"absent": "2"}),
        ("K <- 1; f <- function(x) scan(paste0('k', x))", {"k3": ""}, {"k2": "5"}),
        (
            "f <- function(x) { source('R/j.R', local = TRUE); J }",
            {"R/j.R": "J <- 1 # One."},
            {"R/j.R": "J <- 2"},
        ),
        ("source('R/j.R'); f <- function(x) get(LETTERS[10])", {"R/j.R": "J<-1"}, {"R/j.R": "J <- 2"}),
        ("source('R/j.R'); f <- function(x) get(paste0('log', x))(8)", {}, {"R/j.R": "log2 <- sqrt"}),
        (
            "e <- new.env(); e$k <- 1; source('R/j.R'); K <- e$k",
            {"R/j.R": "print(e)"},
            {"R/j.R": "d <- e; d$k <- 2"},
        ),
        (
            "J <- 1; K <- J; source('R/unused.R'); f <- function(x) K * get(LETTERS[10])",
            {},
            {"R/unused.R": "J <- 2"},
        ),
        ("source('R/j.R'); f <- function(x) with(list(), J)", {}, {"R/j.R": "J <- 1; J <- sqrt(4)"}),
        ("set.seed(1); source('R/j.R'); K <- runif(1)", {"R/j.R": "J <- 2"}, {"R/j.R": "J <- rnorm(1)"}),
        ("source('R/j.R'); K <- read.csv('k.csv')$k", {}, {"R/j.R": "write.csv(list(k = 2), 'k.csv')"}),
        ("K <- 1", {".Renviron": "A_TOKEN=1\n"}, {".Rprofile": "mean <- sum\n"}),
        ("K <- 1", {}, {".Renviron": "TZ=Asia/Tokyo\n"}),
        ("K <- as.numeric(Sys.getenv('K', 1))", {".Renviron": "J=1\n"}, {".Renviron": "K=2\n"}),
    ],
)
def test_whatever_decides_the_answer_is_noticed(prelude, harmless, change):
    write(
        {
            "R/j.R": "J <- 1",
            "R/k.R": "K <- J",
            "R/unused.R": "",
            "k.env": "K=1\n",
            "k.csv": "k\n1\n",
            "k2": "4",
        }
    )
    write(f"f <- function(x) K * x\n{prelude}")
    _, header = record()
    write(harmless)
    assert stale(header) is None
    write(change)
    assert stale(header)


@needs_r
def test_a_link_that_is_moved_is_noticed():
    write({"s.R": "source('link/k.R'); f <- function(x) K", "R/k.R": "K <- 1", "R2/k.R": "K <- 100"})
    Path("link").symlink_to("R")
    _, header = record()
    assert stale(header) is None
    Path("link").unlink()
    Path("link").symlink_to("R2")
    assert stale(header) == "`K` in link/k.R has changed"


@pytest.mark.needs("R:data.table")
def test_a_file_that_compiled_code_reads_is_noticed():
    write({"s.R": "f <- function(x) data.table::fread(paste0('k', x, '.csv'))$k", "k2.csv": "k\n1\n"})
    _, header = record()
    assert stale(header) is None
    write({"k2.csv": "k\n2\n"})
    assert stale(header) == "k2.csv has changed"


@needs_r
def test_a_profile_counts_as_code():
    write({"s.R": "f <- function(x) getOption('k')", ".Rprofile": "source('k.R')\n", "k.R": "options(k = 1)"})
    _, header = record()
    write({".Rprofile": "# Ours.\nsource( 'k.R' )\n"})
    assert stale(header) is None
    write({"k.R": "options(k = 2)"})
    assert stale(header) == "k.R has changed"
    write({".Rprofile": None})
    assert stale(header) == ".Rprofile has been removed"


@needs_r
@pytest.mark.parametrize(
    "read", ["Sys.getenv('TEAM_KEY')", "sapply('TEAM_KEY', Sys.getenv)", "Sys.getenv()[['TEAM_KEY']]"]
)
def test_a_variable_is_followed_but_not_stored_and_the_machines_are_left_out(monkeypatch, project, read):
    monkeypatch.setenv("TEAM_KEY", "open-sesame")
    write(f"f <- function(x) {{ Sys.getenv('HOME'); format(as.POSIXct('2020-01-01')); nchar({read}) }}")
    number, header = record()
    assert number == 11
    assert b"sesame" not in msgspec.json.encode(header)
    monkeypatch.setenv("HOME", str(project / "another"))
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert stale(header) is None
    monkeypatch.delenv("TEAM_KEY")
    assert stale(header) == "the environment variable TEAM_KEY has changed"
    write({".Renviron": 'TEAM_KEY="open-sesame"\n'})
    assert stale(header) is None


def lock(version):
    write({"renv.lock": json.dumps({"Packages": {"team": {"Package": "team", "Version": version}}})})


@needs_r
@pytest.mark.parametrize(
    "code", ["library(team); f <- function(x) g(x)", "f <- function(x) team::g(x)", None]
)
def test_a_packages_version_is_seen_in_its_library_and_in_the_lock_file(code):
    library = install("team", "1.0", "g <- function(x) x")
    write(code or "")
    lock("1.0")
    _, header = record(library=library) if code else record(RFunction("g", "team"), library=library)
    assert (header.packages, stale(header)) == ({"team": "1.0"}, None)
    description = library / "team" / "DESCRIPTION"
    description.write_text(description.read_text().replace("Version: 1.0", "Version: 1.1"))
    assert stale(header).startswith("the package team has gone from 1.0 to 1.1 in ")
    shutil.rmtree(library)
    assert stale(header) is None
    lock("1.2")
    assert stale(header) == "the package team has gone from 1.0 to 1.2 in renv.lock"


@pytest.mark.needs("R:Metrics")
def test_a_header_is_the_same_from_any_folder_and_holds_no_absolute_path(project, monkeypatch):
    headers = []
    for name in ("one", "two"):
        (project / name).mkdir()
        monkeypatch.chdir(project / name)
        write({"R/k.R": "K <- scan(normalizePath('data/k.txt'))", "data/k.txt": "3"})
        write(f"{SOURCES_A_FOLDER}\nf <- function(x) Metrics::mae(x, K)")
        headers.append(msgspec.json.encode(record()[1]).decode())
    assert headers[0] == headers[1]
    assert "data/k.txt" in headers[0]
    assert not any(sign in headers[0] for sign in ('"/', "\\", ".."))


def test_a_header_of_format_1_is_judged_by_whole_files():
    write({"s.R": "f <- sqrt\n", "R/a.R": ""})
    sources = {"s.R": "c72ba41cde7828543e5e87706854a468", "R": content_digest(Path("R")), "local.R": "absent"}
    header = Header("s.R:f", "R 4.5.3", "x86_64", {}, sources=sources)
    write({"s.R": "f <- sqrt\r\n"})
    assert stale(header) is None
    for name, said in [("local.R", "local.R"), ("R/b.R", "R"), ("s.R", "s.R")]:
        write({name: "f <- sqrt # A comment.\n"})
        assert stale(header) == f"{said} has changed"


@needs_r
def test_a_replay_says_what_has_changed(rparity, without_r):
    command = "verify errmetrics.r.metrics:mae --against s.R:f"
    script = (
        "gap <- function(a, b) abs(a - b)\nf <- function(actual, predicted) mean(gap(actual, predicted))\n"
    )
    write(script + "write.csv(f(1, 2), 'scores.csv')")
    assert rparity(f"{command} --live").status == 0
    assert not Path("scores.csv").exists()
    without_r()
    write(f"# The score.\n{script}")
    assert rparity(command).status == 0
    write(script.replace("abs", "sqrt"))
    ran = rparity(command)
    assert ran.status == 2
    assert "the function `gap` in s.R has changed" in ran.text
