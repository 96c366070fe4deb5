"""What a function reads or changes outside R is stopped, or keeps a replay from passing unasked."""

import http.server
import threading
from functools import partial
from pathlib import Path

import pytest

from r_projects import F, answer, install, record, write
from rparity.oracles.sources import why_stale
from rparity_fixtures import CouldNotCheck
from rparity_reference.scripts.clock import clock_reaches
from rparity_reference.scripts.program import read_statements
from rparity_reference.session import RFunction, RSession

pytestmark = pytest.mark.usefixtures("project")
needs_r = pytest.mark.needs("R")

VERIFY = "verify errmetrics.r.metrics:mae --against s.R:f"


def write_mae(step):
    write(f"f <- function(actual, predicted) {{ {step}; k * mean(abs(actual - predicted)) }}")


def reaches(code):
    write(code)
    return clock_reaches(["f"], read_statements("s.R", Path()))


@pytest.mark.parametrize(
    "code",
    [
        "f <- function(x) as.numeric(Sys.Date() - x)",
        "f <- function(x, on = Sys.Date()) on - x",
        "f <- function(x) { now <- base::Sys.time(); age <- now - x; message(age); age }",
        "f <- function(x) { if (format(Sys.time(), '%Y') > '2099') x <- 0; x }",
        "f <- function(x) { if (Sys.Date() > x) return(0); x }",
        "f <- function(x) { stopifnot(x < lubridate::today()); x }",
        "f <- function(x) { x[[date()]] <- 1; x }",
        "f <- function(x) { for (i in 1:2) { y <- z; z <- Sys.time() }; y }",
        "f <- function(x) log_age(Sys.Date()); log_age <- function(on) log(as.numeric(on))",
        "f <- function(x) { if (Sys.Date() > x) stop('expired'); x }",
        "f <- function(x) print(Sys.Date())",
        "f <- function(x) do.call('Sys.Date', list())",
        "f <- function(x) capture.output(cat(Sys.Date()))",
        "f <- function(x) x * K; K <- as.numeric(TODAY); TODAY <- Sys.Date()",
        "f <- function(x) age(x); age.default <- function(x) Sys.Date() - x",
        "f <- function(x) { stamp(); K }; stamp <- function() { K <<- Sys.time(); NULL }",
        "f <- function(x) runif(1); set.seed(Sys.time())",
        "f <- function(x) getOption('k'); options(k = Sys.Date())",
    ],
)
def test_a_time_that_can_reach_the_answer_is_found(code):
    assert reaches(code)


@pytest.mark.parametrize(
    "code",
    [
        "f <- function(x) { message(Sys.time(), ' scoring'); x }",
        "f <- function(x) { cat(format(Sys.time()), '\\n'); print(date()); x }",
        "f <- function(x, verbose) { if (verbose) t0 <- Sys.time(); y <- x; message(Sys.time() - t0); y }",
        "f <- function(x) { t0 <- proc.time(); if ((proc.time() - t0)[3] > 9) { warning('slow') }; x }",
        "f <- function(x) { say('a'); x }; say <- function(m) message(at(), m); at <- function() Sys.time()",
        "f <- function(x) { say(Sys.time()); x }; say <- function(m) { cat(m); message(m) }",
        "f <- function(x) { if (x < 0) stop(Sys.time(), ' negative'); x }",
        "f <- function(x) { system.time(y <- x + 1); y }",
        "f <- function(x) with(x, date - today) + lubridate::date(x)",
    ],
)
def test_a_time_in_a_message_costs_nothing(code):
    assert not reaches(code)


@needs_r
@pytest.mark.parametrize(
    "files",
    [
        {"s.R": "f <- function(x) getOption('k')", ".Rprofile": "options(k = as.numeric(Sys.Date()))\n"},
        {"s.R": "m <- new.env(); sys.source('a.R', m); f <- m$g", "a.R": "g <- \\(x) as.numeric(Sys.time())"},
    ],
)
def test_the_clock_is_seen_in_code_that_is_run_whole(files):
    write(files)
    assert record()[1].uses.unseen == ("unrecorded:clock",)


@needs_r
def test_the_clock_in_the_analysis_costs_nothing():
    write("f <- function(x) x\nwrite.csv(f(1), paste0(Sys.Date(), '.csv')); k <- system('date')")
    assert record()[1].uses.unseen == ()


@needs_r
def test_a_replay_that_rests_on_the_clock_is_a_gap_that_can_be_accepted(rparity):
    write_mae("k <- as.numeric(Sys.Date() > as.Date('2001-01-01'))")
    live = rparity(f"{VERIFY} --live")
    assert live.status == 0
    assert "without --live will end in the gap unrecorded:clock" in live.text
    replay = rparity(VERIFY)
    assert replay.status == 2
    assert "too little evidence (unrecorded:clock)" in replay.text
    for mode in ("", "--live"):
        assert rparity(f"{VERIFY} --accept unrecorded:clock=past {mode}").status == 0


@pytest.fixture
def address(project):
    """Where a server on this machine offers k.txt."""
    write({"served/k.txt": "3\n"})
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=project / "served")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/k.txt"
        server.shutdown()


@needs_r
@pytest.mark.parametrize(
    "code",
    [
        "K <- read.table(AT)[[1]]; f <- function(x) K",
        "f <- function(x) scan(url(AT))",
        "f <- function(x) { download.file(AT, to <- tempfile()); scan(to) }",
    ],
)
def test_what_comes_from_the_network_is_noted(address, code, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    write(f"AT <- '{address}'\n{code}")
    number, header = record()
    assert (number, header.uses.unseen) == (3, ("unrecorded:network",))


@needs_r
def test_answers_from_the_network_are_committed_only_once_that_is_accepted(rparity, address, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    write_mae("k <- K / 3")
    write(Path("s.R").read_text() + f"\nK <- scan('{address}')")
    assert (rparity(f"{VERIFY} --live").status, list(Path("parity").glob("*.json"))) == (0, [])
    assert "too little evidence (unrecorded:network)" in rparity(VERIFY).text
    assert rparity(f"{VERIFY} --accept unrecorded:network=fixed --live").status == 0
    assert list(Path("parity").glob("*.json"))


@needs_r
def test_a_database_may_be_read_but_not_changed():
    generics = """
    methods::setGeneric("dbGetQuery", function(conn, statement, ...) standardGeneric("dbGetQuery"))
    methods::setMethod("dbGetQuery", "character", function(conn, statement, ...) 3)
    methods::setGeneric("dbWriteTable", function(conn, ...) standardGeneric("dbWriteTable"))
    """
    library = install("DBI", "1.0", generics)
    write("f <- function(x) DBI::dbGetQuery('db', \"SELECT k, updated FROM t WHERE a = 'delete from'\")")
    number, header = record(library=library)
    assert (number, header.uses.unseen) == (3, ("unrecorded:database",))
    for step in ("dbGetQuery('db', ' DELETE FROM t')", "dbWriteTable('db', 't', x)"):
        write(f"library(DBI); f <- function(x) {step}")
        with pytest.raises(CouldNotCheck, match="accept unguarded:database"):
            record(library=library)


@needs_r
@pytest.mark.parametrize(
    "step",
    ["system('echo 1 > mine')", "try(system2('echo', 1, stdout = 'mine'))", "scan(pipe('echo 1 > mine'))"],
)
def test_a_function_that_starts_a_program_is_stopped(rparity, step):
    write_mae(f"{step}; k <- 1")
    write({"mine": "kept"})
    ran = rparity(f"{VERIFY} --live")
    assert (ran.status, Path("mine").read_text()) == (2, "kept")
    assert "accept unguarded:programs with a reason" in ran.text


@needs_r
def test_a_program_runs_if_that_is_accepted_and_the_replay_needs_the_same(rparity):
    write_mae("k <- as.numeric(system('echo 1', intern = TRUE))")
    for mode in ("--live", ""):
        assert rparity(f"{VERIFY} --accept unguarded:programs=echo {mode}").status == 0
    ran = rparity(VERIFY)
    assert ran.status == 2
    assert "too little evidence (unguarded:programs)" in ran.text


@needs_r
def test_one_pairs_acceptance_does_not_reach_the_next():
    write("f <- g <- function(x) system('true')")
    with RSession(project=Path()) as session:
        session.accepted = ["unguarded:programs"]
        assert answer(session) == 0
        session.accepted = []
        with pytest.raises(CouldNotCheck, match="would call system"):
            answer(session, F._replace(name="g"))


@needs_r
@pytest.mark.parametrize(
    "step",
    [
        "unlink('mi*')",
        "cat(1, file = paste0('file://', getwd(), '/mine'))",
        "writeChar('a', file('mine'))",
        "sink(file('mine'))",
        "open(file('mine'), 'r+')",
        "Rprof('mine')",
        "file.symlink(normalizePath('mine'), link <- tempfile()); cat(1, file = link)",
        "parallel::mclapply(1:2, function(i) cat(1, file = 'mine'), mc.cores = 2)",
        "cat(1, file = file.path(.libPaths()[[1]], 'team', 'mine'))",
    ],
)
def test_other_ways_to_change_a_file_are_stopped(step):
    write({"s.R": f"f <- function(x) {{ {step}; 1 }}", "mine": "kept", "library/team/mine": "kept"})
    with pytest.raises(CouldNotCheck, match="would change"):
        record(library=Path("library"))
    assert {path.read_text() for path in Path().rglob("mine")} == {"kept"}


MAE = "mean(abs(actual - predicted))"
READS = "scan(paste0('k', '.txt'))"


@needs_r
@pytest.mark.parametrize(
    "code",
    [
        f"make <- function(k) function(actual, predicted) k * {MAE}; f <- make({READS})",
        f"delayedAssign('k', {READS}); f <- function(actual, predicted) k * {MAE}",
        f"k <- parallel::mclapply(1:2, \\(i) {READS})[[1]]; f <- function(actual, predicted) k * {MAE}",
        f"k <- as.numeric(Sys.getenv('R_SCALE', 1)); f <- function(actual, predicted) k * {MAE}",
    ],
)
def test_what_is_read_late_or_by_a_worker_is_followed(rparity, monkeypatch, code):
    write({"s.R": code, "k.txt": "1"})
    assert rparity(f"{VERIFY} --only clean --live").status == 0
    write({"k.txt": "2"})
    monkeypatch.setenv("R_SCALE", "2")
    assert "has changed since it was recorded" in rparity(f"{VERIFY} --only clean").text


@needs_r
@pytest.mark.parametrize(
    "code",
    [
        f"make <- function(k) function(actual, predicted) k * {MAE}; f <- make(cat(1, file = 'mine'))",
        f"f <- function(actual, predicted) {{ reg.finalizer(new.env(), \\(e) unlink('mine')); {MAE} }}",
    ],
)
def test_code_that_runs_between_calls_changes_nothing(rparity, code):
    write({"s.R": code, "mine": "kept"})
    rparity(f"{VERIFY} --only clean --live")
    assert Path("mine").read_text() == "kept"


# `.Internal` stands in for compiled code, since no guard of base R sees it.
TEAM = """
stash <- function(x, zipfile) { .Internal(file.create(zipfile, TRUE)); 1 }
download <- function(x, destfile) stash(x, destfile)
read_k <- function(path) 3
age <- function(x) as.numeric(Sys.time())
chatty <- function(x) { message(Sys.time()); 1 }
rate <- function(x) as.numeric(Sys.getenv("TEAM_RATE", 1))
.at_start <- new.env()
.onLoad <- function(...) .at_start$k <- Sys.getenv("TEAM_START")
"""


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("team"))
        return install("team", "1.0", TEAM).resolve()


@needs_r
@pytest.mark.parametrize("name", ["stash", "download"])
def test_a_packages_function_is_judged_by_its_parameters(team, name):
    write({"s.R": f"f <- function(x) team::{name}(x, 'mine')", "mine": "kept"})
    with pytest.raises(CouldNotCheck, match=rf"would call {name}\(\) on mine.*accept unguarded:{name}"):
        record(library=team)
    assert Path("mine").read_text() == "kept"
    write("f <- function(x) team::stash(x, tempfile()) + team::read_k(paste0('mi', 'ne'))")
    number, header = record(library=team)
    assert (number, list(header.uses.files)) == (4, ["mine"])


@pytest.mark.needs("R:data.table")
def test_a_compiled_writer_that_only_a_package_calls_is_stopped():
    library = install("team", "1.0", "g <- function(x) { data.table::fwrite(list(x), 'mine'); 1 }")
    write({"mine": "kept"})
    with pytest.raises(CouldNotCheck, match=r"would call fwrite\(\) on mine"):
        record(RFunction("g", "team"), library=library)
    assert Path("mine").read_text() == "kept"


@needs_r
@pytest.mark.parametrize(("name", "unseen"), [("age", ("unrecorded:clock",)), ("chatty", ())])
def test_the_clock_is_seen_in_the_teams_package(team, name, unseen):
    assert record(RFunction(name, "team"), library=team)[1].uses.unseen == unseen


@needs_r
@pytest.mark.parametrize("name", ["TEAM_RATE", "TEAM_START"])
def test_a_variable_that_a_package_reads_is_followed(team, monkeypatch, name):
    write("f <- function(x) team::rate(x)")
    header = record(library=team)[1]
    assert why_stale(header, Path.cwd()) is None
    monkeypatch.setenv(name, "2")
    assert why_stale(header, Path.cwd()) == f"the environment variable {name} has changed"
