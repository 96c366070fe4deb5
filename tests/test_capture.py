"""`rparity capture` keeps the calls that it can, remembers the rest, and leaves a script's run as it is."""

import shutil
import subprocess
from pathlib import Path

import pytest

from rparity.inputs.captured import has_captures, read_captured
from rparity_fixtures import CouldNotCheck, input_hash
from rparity_reference.installation import find_r_home
from rparity_reference.session import RFunction, RSession

pytestmark = pytest.mark.needs("R")


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


@pytest.fixture
def capture(rparity):
    def run(script, functions="f"):
        write({"s.R": script})
        return rparity(f"capture s.R --function {functions}")

    return run


def kept(name="s.R--f"):
    return read_captured(Path(f"parity/captured/{name}.json"))


def calls(name="s.R--f"):
    """Return each kept call as text, such as "x=1,2 k=3"."""

    def text(value):
        return ",".join(f"{x:g}" for leaf in value.leaves() for x in leaf.values) or value.type

    return sorted(
        " ".join(f"{name}={text(value)}" for name, value in sorted(fixture.inputs.items()))
        for fixture in kept(name).fixtures
    )


def results(name="s.R--f"):
    return sorted(outcome.values for _, outcome in kept(name).results)


def rscript(*arguments):
    program = find_r_home() / "bin" / "Rscript"
    return subprocess.run(
        [program, "--vanilla", *arguments], capture_output=True, text=True, check=True
    ).stdout


VALUES = [
    'factor(c("b", NA, "é"), levels = c("é", "b", "unused"))',
    'as.Date("2020-02-29") + c(0, NA)',
    'as.POSIXct("2020-01-01 12:00", tz = "Asia/Tokyo") + c(0, 0.25)',
    'matrix(1:6, 2, dimnames = list(c("a", "b"), NULL))',
    "table(truth = c(1, 1, 2), guess = c(1, 2, 2))",
    'data.frame(g = factor(c("u", "v")), x = c(0.1, NaN), row.names = c("p", "q"))',
    "stats::ts(c(1.5, NA, 3), start = c(2000, 2), frequency = 12)",
    'list(a = 1L, b = list(c = "x", d = NULL))',
    "c(low = 1, high = Inf)",
    "NULL",
]


@pytest.mark.parametrize(
    "values",
    [
        VALUES,
        pytest.param(['zoo::zoo(c(1, 2), as.Date("2020-01-01") + 0:1)'], marks=pytest.mark.needs("R:zoo")),
        pytest.param(["tibble::tibble(x = 1:2, y = list(1, 2:3))"], marks=pytest.mark.needs("R:tibble")),
        pytest.param(["data.table::data.table(x = 1:2, key = 'x')"], marks=pytest.mark.needs("R:data.table")),
    ],
    ids=["base", "zoo", "tibble", "data.table"],
)
def test_any_value_goes_back_to_r_as_it_was(capture, values):
    listed = f"list({', '.join(values)})"
    assert (
        capture(
            f"f <- function(x, i) if (i > 0) x; v <- {listed}; for (i in seq_along(v)) f(v[[i]], i)"
        ).status
        == 0
    )
    captured = kept()
    bare = "(function(value) `attr<-`(value, '.internal.selfref', NULL))"  # A data.table's own address.
    same = RFunction("same", code=f"function(x, i) identical({bare}(x), {bare}({listed}[[i]]))")
    with RSession() as session:
        answers = session.answer(same, [fixture.inputs for fixture in captured.fixtures])
        assert [answer.error or answer.values for answer in answers] == [(1,)] * len(values)
    got = dict(captured.results)
    for fixture in captured.fixtures:
        assert got[input_hash(fixture.inputs)].value.classes == fixture.inputs["x"].classes


def test_an_argument_is_scalar_if_it_is_always_one_value_and_not_data(capture):
    capture("f <- function(obs, k, w, m) c(obs, k, w, m); f(1, 2, 1:2, matrix(1)); f(1, NULL, 1, matrix(1))")
    scalars = [[name for name, value in item.inputs.items() if value.scalar] for item in kept().fixtures]
    assert sorted(scalars) == [[], ["k"]]


def test_what_goes_wrong_for_one_call_loses_no_other(capture):
    ran = capture(
        """
        f <- function(x) { force(x); 1 }; g <- function(x) x; unused <- function(x) x
        setClass("P", representation(x = "numeric"))
        f(1); f(mean); f(mean); f(y ~ x); f(list(globalenv())); f(new("P", x = 1)); f(2)
        f(structure(5L, levels = "a", class = "factor")); f(structure(1L, levels = quote(a)))
        g(sum); deep <- 1; for (i in 1:2000) deep <- list(deep); g(deep)
        h <- function(x) { force(x); stop("no") }; try(h(3), silent = TRUE); try(h(nowhere), silent = TRUE)
        """,
        "f g h unused undefined sum",
    )
    assert ran.status == 2
    for words in ("s.R:f: 9 calls, kept as 2 cases", "s.R:g: 2 calls, none kept", "never called unused."):
        assert words in ran.text
    assert "never called undefined, and neither" in ran.text
    assert "sum is a primitive" in ran.text
    assert (calls(), calls("s.R--h"), results("s.R--h")) == (["x=1", "x=2"], ["x=3"], [])
    assert len(kept().dropped) == 6
    assert "2 calls in s.R could not be kept: the argument `x` is or holds an object of class function" in (
        " ".join(kept().dropped)
    )
    assert "failed before the argument `x` had a value" in kept("s.R--h").dropped[0]
    assert (calls("s.R--g"), len(kept("s.R--g").dropped)) == ([], 2)
    assert [has_captures(Path(f"parity/captured/s.R--{name}.json")) for name in ("g", "unused")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("stop('oops')", "oops"),
        ("quit(status = 3)", "quit with status 3"),
        ("options(warn = 2); warning('odd')", "(converted from warning) odd"),
        ("tools::pskill(Sys.getpid(), tools::SIGKILL)", "was killed"),
        ("Sys.sleep(60)", "ran past the --timeout of 3 s"),
    ],
)
def test_a_script_that_stops_early_adds_to_an_earlier_capture(capture, ending, cause):
    assert capture("f <- function(x) x; f(1)").status == 0
    ran = capture(f"f <- function(x) x; f(2); {ending}; f(3)", "f --timeout 3" if "sleep" in ending else "f")
    assert (ran.status, calls(), results()) == (2, ["x=1", "x=2"], [(1,), (2,)])
    assert cause in ran.text
    assert cause in kept().dropped[0]
    assert capture("f <- function(x) x; f(4); quit(save = 'no'); stop('never reached')").status == 0
    assert (calls(), kept().dropped) == (["x=4"], [])


def test_a_script_that_stops_before_any_call_is_remembered(capture):
    assert capture("f <- function(x) x; stop('oops')").status == 2
    assert "oops" in kept().dropped[0]


def test_the_result_is_seen_whatever_the_function_does_on_exit(capture):
    ran = capture("""
        f <- function(x) {
          on.exit(cat(""))
          if (x == 2) on.exit()
          if (x == 3) on.exit(return(-1), add = TRUE)
          if (x == 4) return(tryCatch(SCALE * x, finally = base::on.exit(NULL)))
          SCALE * x
        }
        SCALE <- 10; for (x in 1:4) f(x)
        SCALE <- 100; f(1L)
    """)
    assert (ran.status, results()) == (0, [(-1,), (10,), (20,), (40,), (100,)])


HABITS = r"""
sink(commandArgs(TRUE)[1])
set.seed(1)
f <- function(x, y, z = x * 2, ...) {
  cat("in", missing(y), missing(z), nargs(), deparse(substitute(x)), deparse(sys.call()), "\n")
  print(match.call()); print(ls(all.names = TRUE)); print(identical(parent.frame(), globalenv()))
  first <- runif(1)
  x <- x + 1
  invisible(z + first)
}
f({cat("x is forced\n"); runif(1)}, 1 / 0)
outer <- function(a, b) f(a, b, extra = a)
print(outer(1))
print(withVisible(f(2))$visible)
g <- function(x, ...) UseMethod("g")
g.default <- function(x, ...) { print(sys.call()); print(substitute(x)); sum(x, ...) }
g.odd <- function(x, ...) NextMethod() + 1
g(structure(c(1, NA), class = "odd"), na.rm = TRUE)
g
setGeneric("h", function(x, ...) standardGeneric("h"))
setMethod("h", "numeric", function(x, ...) x + 1)
setMethod("h", "integer", function(x, ...) callNextMethod() * 2)
h(1); h(2L); isGeneric("h"); is(h, "standardGeneric")
fact <- function(n) if (n < 0) stop("negative") else if (n < 2) 1 else n * fact(n - 1)
fact(fact(3))
tryCatch(fact(-1), error = function(e) print(conditionCall(e)))
if (sys.nframe() == 0) cat("top level\n")
ls(all.names = TRUE); search(); interactive(); exists("absent"); runif(1)
.Last <- function() cat("last words\n")
"""


def test_watching_changes_nothing_that_the_script_does(capture):
    ran = capture(HABITS, "f g h fact --args watched.txt")
    rscript("s.R", "plain.txt")
    assert Path("watched.txt").read_text() == Path("plain.txt").read_text()
    assert ran.status == 0, ran.output
    assert calls("s.R--fact") == ["n=-1", "n=3", "n=6"]
    assert calls("s.R--h") == ["x=1", "x=2"]
    assert calls("s.R--g") == ["na.rm=1 x=1,nan"]
    assert {"extra=1 x=1", "x=2"} < set(calls())


def test_an_argument_that_is_never_used_is_never_evaluated(capture):
    ran = capture(
        """
        f <- function(x, w) { x <- x * 2; x }
        d <- list(w = 1:2); through <- function(w) f(3, w)
        f(1, stop("evaluated")); f(2, d$w + 1); through(file.create("evaluated"))
        g <- function(d, column) eval(substitute(column), d)
        g(d, w)
        """,
        "f g",
    )
    assert calls() == ["w=2,3 x=2", "w=null x=1", "w=null x=3"]
    assert not Path("evaluated").exists()
    assert "`column` was never evaluated, and may be read as code" in ran.text


def test_dots_are_kept_by_name_and_in_order(capture):
    capture("f <- function(...) sum(...); g <- function(...) f(...); g(abs(1), na.rm = isTRUE(1), abs(2))")
    assert calls() == ["..1=1 ..3=2 na.rm=0"]


def test_a_name_that_a_generic_and_its_method_read_differently_is_kept_as_spelled(capture):
    capture("""
        f <- function(sim, obs, ...) UseMethod("f")
        f.default <- function(sim, obs, s = 1, ...) s * (sim - obs)
        through <- function(...) lapply(7, f, ...)
        f(1, 2, s = 3); f(si = 4, 5); through(8, s = 9)
    """)
    assert calls() == ["..1=1 ..2=2 s=3", "..1=7 ..2=8 s=9", "obs=5 sim=4"]


@pytest.mark.needs("R:data.table")
def test_a_table_that_is_changed_in_place_is_kept_as_it_came(capture):
    ran = capture("""
        library(data.table)
        f <- function(d) { d[, x := x * 10]; setorder(d, -x); set(d, j = "y", value = 0); sum(d$x) }
        d <- data.table(x = c(1, 2)); f(d); f(d); f(copy(d)[1])
        stopifnot(identical(d$x, c(200, 100)))
    """)
    assert (ran.status, calls()) == (0, ["d=1,2", "d=20,10,0,0", "d=200,0"])


@pytest.mark.parametrize(
    "script",
    [
        'source("m.R"); sapply(1, f); do.call("f", list(2)); match.fun("f")(3)',
        'main <- function() { source("m.R", local = TRUE); for (x in 1:3) f(x) }; main()',
        'e <- new.env(); sys.source("m.R", e); e$f(1); attach(e); f(2); f(3)',
        '{ eval(parse("m.R")); f(1); rm(list = ls()); source("m.R", keep.source = TRUE); f(2); f(3) }',
        'source("m.R"); for (x in 1:3) { closeAllConnections(); setwd(tempdir()); f(x) }',
        'source("m.R"); "%>%" <- function(a, b) eval(as.call(c(substitute(b)[[1]], list(a))))\n'
        "e <- list(x = 1) %>% list2env(); f(e$x); f(2); f(3)",
        'source("m.R"); f(1); parallel::mclapply(2:3, f, mc.cores = 1 + (.Platform$OS.type == "unix"))',
    ],
)
def test_a_function_is_seen_however_it_is_loaded_and_called(capture, script):
    write({"m.R": "if (TRUE) f = function(x) x + 1"})
    assert (capture(script).status, calls("m.R--f")) == (0, ["x=1", "x=2", "x=3"])


@pytest.mark.parametrize(
    "definition",
    [
        '"f" <- function(x) x',
        "(function(x) x) -> f",
        'assign("f", function(x) x)',
        "f <- compiler::cmpfun(function(x) x)",
        "set_up <- function() f <<- function(x) x; set_up()",
        "list2env(list(f = function(x) x), globalenv())",
    ],
)
def test_a_function_is_seen_however_it_is_defined(capture, definition):
    assert (capture(f"\ufeff{{ {definition}; f(1) }}").status, calls()) == (0, ["x=1"])


@pytest.mark.needs("R:zoo", "R:data.table")
@pytest.mark.parametrize(
    ("body", "value", "answer"),
    [
        ("sum(stats::lag(x, 1) * x)", "zoo::zoo(c(1, 2, 3))", 8),
        (
            "{ x[, v := v * 2]; data.table::set(x, j = 'w', value = 1); sum(x) }",
            "data.table::data.table(v = 2)",
            5,
        ),
    ],
)
def test_a_captured_value_behaves_as_it_did_without_its_script(capture, body, value, answer):
    write({"m.R": f"f <- function(x) {body}"})
    capture(f"source('m.R'); f({value})")
    [fixture] = kept("m.R--f").fixtures
    with RSession() as session:
        alone = session.answer(RFunction("f", script=Path("m.R")), [fixture.inputs] * 2)
        assert [outcome.values for outcome in alone] == results("m.R--f") * 2 == [(answer,)] * 2


def test_a_saved_function_works_without_rparity_and_is_seen_when_loaded(capture):
    assert capture("f <- function(x) { on.exit(NULL); x + 1 }; f(0); save(f, file = 'f.RData')").status == 0
    assert rscript("-e", "load('f.RData'); cat(f(1)); f <- function(x) x; save(f, file = 'f.RData')") == "2"
    assert (capture("{ load('f.RData'); f(5) }").status, calls()) == (0, ["x=5"])


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (
            "f <- function(x) x; f(1); cluster <- parallel::makeCluster(1)\n"
            "stopifnot(parallel::parSapply(cluster, 2, f) == 2); parallel::stopCluster(cluster)",
            "started another R process",
        ),
        ("{ e <- globalenv(); e$f <- function(x) x; f(2) }; f(1)", "defined the function in a way"),
    ],
)
def test_calls_that_cannot_be_seen_are_remembered(capture, script, cause):
    assert (capture(script).status, calls()) == (2, ["x=1"])
    assert cause in kept().dropped[0]


PACKAGES = {
    "scores/NAMESPACE": "export(err, twice, check)\nS3method(err, default)\nS3method(err, list)",
    "scores/R/code.R": """
        err <- function(x) UseMethod("err")
        err.default <- function(x) hidden(x)
        err.list <- function(x) sapply(x, err)
        hidden <- function(x) abs(x)
        twice <- function(x) 2 * err(x)
        check <- function(file) eval(parse(file), new.env(parent = topenv()))
    """,
    "reports/NAMESPACE": "importFrom(scores, err)\nexport(report, err)",
    "reports/R/code.R": "report <- function(x) err(x)",
}


def test_calls_inside_packages_and_their_tests_are_seen(capture):
    write(PACKAGES | {"test.R": "for (i in 1:90) err(100 + i %% 2)"})
    Path("library").mkdir()
    for name, imports in (("scores", ""), ("reports", "Imports: scores\n")):
        write({f"{name}/DESCRIPTION": f"Package: {name}\nVersion: 1.0\n{imports}"})
        rscript("-e", f"install.packages('{name}', 'library', repos = NULL, type = 'source')")
    script = """
        reports::report(1); scores::twice(2); scores::err(list(3, 4)); library(scores); err(5)
        check("test.R"); err <- function(x) 0; err(6)
    """
    ran = capture(script, "scores::err hidden --r-library library")
    assert ran.status == 0
    assert "scores::err: 94 calls" in ran.text
    assert calls("scores--err") == ["x=1", "x=100", "x=101", "x=2", "x=3,4", "x=5"]
    assert len(calls("scores--hidden")) == 7
    assert capture("reports::err(7)", "reports::err --r-library library").status == 0
    assert calls("reports--err") == ["x=7"]


def test_a_function_of_rs_own_is_seen_and_rparitys_use_of_it_is_not(capture):
    ran = capture("sd(1:3); mad(1:3); x <- serialize(1, NULL)", "stats::var mad base::serialize")
    assert ran.status == 0, ran.output
    assert (calls("stats--var"), calls("stats--mad")) == (["na.rm=0 x=1,2,3"], ["x=1,2,3"])
    assert "base::serialize: 1 call," in ran.text


def test_scripts_add_up_and_each_replaces_its_own(rparity):
    write({"m.R": "f <- function(x) x", "a.R": "source('m.R'); f(1); f(c)", "b.R": "source('m.R'); f(2)"})
    assert [rparity(f"capture {script} --function f").status for script in ("a.R", "b.R")] == [2, 0]
    write({"b.R": "source('m.R'); f(3)"})
    rparity("capture b.R --function f")
    assert (calls("m.R--f"), results("m.R--f"), len(kept("m.R--f").dropped)) == (
        ["x=1", "x=3"],
        [(1,), (3,)],
        1,
    )


def test_captures_of_format_version_1_open_whole_and_add_up(capture, project):
    shutil.copytree(Path(__file__).parent / "captured_version_1", project / "parity" / "captured")
    before = kept("m.R--f")
    assert calls("m.R--f") == ["k=2 obs=1,2", "k=3 obs=4,nan"]
    assert {hash_ for hash_, _ in before.results} == {input_hash(item.inputs) for item in before.fixtures}
    write({"m.R": "f <- function(obs, k) c(low = obs[1], high = k)"})
    assert capture("source('m.R'); f(factor(5), 6)").status == 0
    after = kept("m.R--f")
    assert (after.fixtures[:2], after.results[:2]) == (before.fixtures, before.results)
    assert results("m.R--f") == [(1, 2), (1, 6), (4, 3)]


def test_a_damaged_file_is_left_as_it_is_and_loses_no_other_function(capture):
    write({"parity/captured/dropped/s.R--f.json": "{"})
    ran = capture("f <- function(x) x; g <- function(x) x; f(1); g(2)", "f g")
    assert (ran.status, calls("s.R--g")) == (2, ["x=2"])
    with pytest.raises(CouldNotCheck, match="not valid JSON"):
        kept()


@pytest.mark.needs("program:git")
def test_git_ignores_what_is_captured(capture):
    capture("f <- function(x) x; f(1); f(c)")
    subprocess.run(["git", "init", "-q"], check=True)
    assert subprocess.run(["git", "status", "-s", "parity"], capture_output=True, check=True).stdout == b""


NAMESAKES = {"a.R": "f <- function(x) x + 1", "lib/b.R": "f <- function(x) x + 2"}


def test_a_function_may_be_named_with_its_file_as_capture_prints_it(capture):
    write(NAMESAKES)
    ran = capture('source("a.R"); f(1); source("lib/b.R"); f(2)', "lib/b.R:f")
    assert ran.status == 0, ran.output
    assert "lib/b.R:f: 1 call, kept as 1 case" in ran.output
    assert calls("lib--b.R--f") == ["x=2"]
    assert not has_captures(Path("parity/captured/a.R--f.json"))


@pytest.mark.parametrize(
    ("name", "error"), [("lib/b.R:f", "s.R never called b.R:f"), ("absent.R:f", "There is no R file")]
)
def test_another_files_function_does_not_stand_in_for_the_one_named(capture, name, error):
    write(NAMESAKES)
    ran = capture('source("a.R"); f(1)', name)
    assert ran.status == 2
    assert error in ran.output


def test_a_call_that_is_both_captured_and_shared_counts_once(rparity):
    write(
        {
            "m.R": "f <- function(x) sum(x)",
            "p.py": "import numpy\ndef f(x): return numpy.asarray(x, float).sum()",
        }
    )
    write({"s.R": 'source("m.R"); f(c(1, 2)); f(c(3, 4))'})
    rparity("capture s.R --function f --output calls")
    write({"s.R": 'source("m.R"); f(c(1, 2)); f(c(3, 4)); f(c(5, 6))'})
    rparity("capture s.R --function f")
    verify = "verify p.py:f --against m.R:f --cases calls/m.R--f.json"
    for more in ("--live", "", "--live --skip cases"):
        assert "PARITY: your data: all 3 agree" in rparity(f"{verify} {more}").output
    assert "PARITY: your data: all 2 agree" in rparity(f"{verify} --live --skip captured").output
