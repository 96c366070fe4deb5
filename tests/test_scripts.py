"""Loading a function from a script gives the whole script's answer, and does none of its other work."""

import shutil
from pathlib import Path

import pytest

from r_projects import F, answer, install, record, run_r, write
from rparity.oracles.mode import Mode, Sessions
from rparity.oracles.sources import current_header, why_stale
from rparity_fixtures import CouldNotCheck
from rparity_reference import session as session_module
from rparity_reference.session import RFunction, RSession

pytestmark = [pytest.mark.needs("R"), pytest.mark.usefixtures("project")]

USES_K = "f <- function(x) K * x\n"
# No test may run this: it would leave files behind, or note that it fitted a model.
ANALYSIS = """
fitted <- function() { Sys.sleep(0); cat("", file = "fitted.txt"); lm(mpg ~ wt, mtcars) }
fit <- fitted()
x <- obs <- mtcars$mpg
for (i in 1:2) write.csv(data.frame(score = f(2), obs), paste0("scores", i, ".csv"))
plot(fit, 1); pdf("plot.pdf"); hist(obs); dev.off()
"""
SCRIPTS = {
    "a chain of globals": "a <- 2; b <- a^2; a <- 100; K <- b + 1\n" + USES_K,
    "a later redefinition": "K <- 1\n" + USES_K + "K <- K + 5; 7 -> unused; K * 2 ->> K",
    "a helper, redefined": "g <- function(x) 1; K <- g(0); g <- function(x) 10; f <- function(x) K + g(x)",
    "a helper reads a global twice": "k <- 1; g <- function() k; A <- g(); k <- 5; f <- function(x) A + g()",
    "parts": "w <- c(a = 1, b = 2); w['b'] <- 7; names(w)[1] <- 'z'; f <- function(x) w[['z']] + w[['b']]",
    "a replacement function": "`k<-` <- function(x, value) value * 3; K <- 1; k(K) <- 2\n" + USES_K,
    "a branch": "K <- 1; big <- TRUE; if (big) K <- 9\n" + USES_K,
    "a loop": "K <- 0; for (i in 1:3) K <- K + i\n" + USES_K,
    "a loop's variable": "for (K in 1:3) NULL\n" + USES_K,
    "an assignment in a call": "invisible(system.time(K <- 4))\n" + USES_K,
    "a local that is not always set": "k <- 3; f <- function(x) { if (x > 9) k <- 1; k * x }",
    "a local read before it is set": "k <- 3; f <- function(x) { k <- k + 1; k * x }",
    "a default": "K <- 3; f <- function(x, k = K) k * x",
    "a parameter named like a helper": "sd <- function(x) 8; f <- function(x, sd = 1) sd(x) + sd",
    "an operator": "`%+%` <- function(a, b) a + 2 * b; f <- function(x) x %+% 1",
    "a masked operator": "`-` <- function(a, b) 5; f <- function(x) x - 1",
    "<<- in a helper": "K <- 1; setup <- function() K <<- 6; main <- function() setup(); main()\n" + USES_K,
    "<<- in lapply": "K <- 1; invisible(lapply(1:3, function(i) K <<- K + i))\n" + USES_K,
    "<<- by a computed name": "K <- 1; go <- function() K <<- 3; get(tolower('GO'))()\n" + USES_K,
    "a draw before a seed": "set.seed(3); runif(1); K <- { k <- sample(99, 1); set.seed(1); k }\n" + USES_K,
    "<<- in a list": "K <- 1; steps <- list(go = function() K <<- 3); steps$go()\n" + USES_K,
    "<<- in a method": "K <- 1; print.a <- function(x) K <<- 3; print(structure(1, class = 'a'))\n" + USES_K,
    "local": "K <- 1; local({ K <- 2 }); local({ y <- 4; K <<- K + y })\n" + USES_K,
    "assign": "K <- 1; g <- function() assign('K', 3, envir = .GlobalEnv); g()\n" + USES_K,
    "a computed assign": "K <- 1; for (n in c('J', 'K')) assign(n, 8)\n" + USES_K,
    "assign with a prefix": "for (n in 1:2) assign(paste0('k_', n), n); f <- function(x) k_2",
    "the workspace as a value": "K <- 1; e <- globalenv(); e$K <- 4\n" + USES_K,
    "eval": "K <- 1; eval(parse(text = 'K <- 5'))\n" + USES_K,
    "list2env": "K <- 1; invisible(list2env(list(K = 5), environment()))\n" + USES_K,
    "attach": "attach(list(K = 3))\n" + USES_K,
    "rm": "pi <- 3; rm(pi); f <- function(x) round(pi, 3)",
    "a cleared workspace": "pi <- 3; rm(list = ls()); f <- function(x) round(pi, 3)",
    "data": "data(women); f <- function(x) women$height[[x]]",
    "do.call": "g <- function(x) 7; f <- function(x) do.call('g', list(x))",
    "sapply by name": "max <- function(x) 7; f <- function(x) sapply(x, 'max')",
    "get": "K <- 7; f <- function(x) get('K')",
    "exists": "if (FALSE || 1 > 2) K <- 7; f <- function(x) if (exists('K')) 1 else 2",
    "exists, computed": "if (1 > 2) k2 <- 7; f <- function(x) if (exists(paste0('k', x))) 1 else 2",
    "a computed name": "K <- 3; m_2 <- function() K; f <- function(x) match.fun(paste0('m_', x))()",
    "a computed name of base R": "log2 <- function(x) 9; f <- function(x) get(paste0('log', x))(8)",
    "a computed name, caught": "k2 <- 9\n"
    "f <- function(x) tryCatch(get(paste0('k', x)), error = function(e) 0)",
    "a computed name, while loading": "a <- 1; a <- 2; K <- get(letters[1]); a <- 3\n" + USES_K,
    "ls": "m_a <- 1; m_b <- 2\n"
    "f <- function(x) sum(unlist(mget(ls(.GlobalEnv, pattern = '^m_'), .GlobalEnv)))",
    "a formula in text": "k <- c(1, 5); f <- function(x) model.frame(as.formula('~ k'))[[1]][[x]]",
    "a column named like a global": "f <- function(x) with(list(fit = 3), fit)",
    "a global among columns": "k <- sqrt(9); K <- 2; f <- function(x) with(list(fit = 3), fit * k * K)",
    "S3": "f <- function(x) UseMethod('f'); f.default <- function(x) 1; f.numeric <- function(x) 2",
    "S3 for base R": "mean.numeric <- function(x, ...) 9; f <- function(x) sapply(list(x), base::mean)",
    "S3, class computed": "length.a2 <- function(x) 9L\n"
    "f <- function(x) length(`class<-`(1, paste0('a', x)))",
    "Ops": "Ops.m <- function(e1, e2) 9; f <- function(x) structure(x, class = 'm') + 1",
    "registerS3method": "registerS3method('rev', 'm', function(x) 9)\n"
    "f <- function(x) rev(`class<-`(x, 'm'))",
    "S4": "setGeneric('f', function(x) standardGeneric('f')); K <- 3\n"
    "setMethod('f', 'numeric', function(x) K)",
    "an environment": "e <- new.env(); e$k <- 1; put <- function(v) e$k <- v; put(4); f <- function(x) e$k",
    "an environment, passed": "e <- new.env(); g <- function(z) z$k <- 4; g(e); f <- function(x) e$k",
    "an environment, aliased": "e <- new.env(); e$k <- 1; d <- e; d$k <- 4; f <- function(x) e$k",
    "an environment, assigned": "e <- new.env(); assign('k', 4, envir = e); f <- function(x) e$k",
    "a closure's state": "make <- function(n = 0) function() n <<- n + 1; up <- make(); up(); up()\n"
    "K <- up()\n" + USES_K,
    "a lazy argument": "make <- function(k) function(x) k * x; k <- 1; g <- make(k); g(1); k <- 5\n"
    "f <- function(x) g(x)",
    "a lazy argument, unused": "make <- function(k) function(x) k * x; k <- 1; g <- make(k); k <- 5\n"
    "K <- g(1)\n" + USES_K,
    "Vectorize": "K <- 3; g <- function(x) K * x; f <- Vectorize(g); K <- 4",
    "options": "options(k = 3); f <- function(x) getOption('k', 1)",
    "options in a helper": "g <- function(k) options(k = k); g(3); f <- function(x) getOption('k', 1)",
    "options in the function": "f <- function(x) { options(warn = -1); library(stats); x }",
    "Sys.setenv": "Sys.setenv(K = 3); f <- function(x) as.numeric(Sys.getenv('K', 1))",
    "library": "library(splines); f <- function(x) ncol(bs(1:9, df = 5))",
    "library in a loop": "for (p in 'splines') library(p, character.only = TRUE)\n"
    "f <- function(x) ncol(ns(1:9))",
    "library in the analysis": "g <- function() { library(splines); cat('', file = 'g.txt') }; g()\n"
    "f <- function(x) ncol(ns(1:9))",
    "install if missing": "if (!require(splines)) install.packages('splines')\n"
    "f <- function(x) ncol(ns(1:9))",
    "random draws": "set.seed(3); skipped <- rnorm(5); print(2); K <- sample(1000, 1)\n" + USES_K,
    "a kind of generator": "RNGkind('Wichmann-Hill'); f <- function(x) { set.seed(1); sample(1000, 1) }",
    "a plot's value": "K <- hist(1:9)$counts[[1]]\n" + USES_K,
    "a temporary file": "p <- tempfile(); K <- { writeLines('4', p); scan(p) }\n" + USES_K,
    "a guarded main": "K <- 2; main <- function() { library(stats); cat('', file = 'm') }\n"
    "if (sys.nframe() == 0) main()\n" + USES_K,
    "a sourced file": {"s.R": "K <- 1; source('a.R')", "a.R": "K <- K + 2\n" + USES_K + ANALYSIS},
    "a file sourced twice": {"s.R": "K <- 1; source('a.R'); source('a.R')\n" + USES_K, "a.R": "K <- K + 2"},
    "a sourced folder": {
        "s.R": "for (file in list.files('R', full.names = TRUE)) source(file)",
        "R/a.R": "K <- 2; source(file.path('more', 'k.R'))",
        "R/b.R": USES_K + ANALYSIS,
        "more/k.R": "K <- K * 4",
    },
    "lapply of source": {"s.R": "r <- lapply(c('a.R', 'b.R'), source)", "a.R": "K <- 3", "b.R": USES_K},
    "source in a helper": {"s.R": "go <- function(n) source(n); go('a.R')\n" + USES_K, "a.R": "K <- 3"},
    "source, not reached": {"s.R": "K <- 1; if (K > 1) source('a.R')\n" + USES_K, "a.R": "K <- 3"},
    "source's value": {"s.R": "K <- source('a.R')$value\n" + USES_K, "a.R": "j <- 3; j + 1"},
    "source with chdir": {
        "s.R": "source('R/a.R', chdir = TRUE)",
        "R/a.R": "source('b.R')",
        "R/b.R": "f <- sqrt",
    },
    "source into a module": {
        "s.R": "m <- new.env(); sys.source('a.R', m); f <- m$f",
        "a.R": "K <- 3\n" + USES_K,
    },
    "source after setwd": {"s.R": "setwd('R'); source('a.R')\n" + USES_K, "R/a.R": "K <- 3", "a.R": "K <- 1"},
    "Latin-1": {"s.R": "source('a.R', encoding = 'latin1')\n" + USES_K, "a.R": b"K <- nchar('\xe9t\xe9')"},
    "a data file after setwd": {
        "s.R": "setwd('d'); g <- get('scan'); K <- g('k')\n" + USES_K,
        "d/k": "3",
        "k": "1",
    },
    "a profile": {
        "s.R": "f <- function(x) getOption('k', 1) * g()",
        ".Rprofile": "options(k = 100); g <- \\() 2\n",
    },
    "an Renviron": {"s.R": "f <- function(x) as.numeric(Sys.getenv('K', 1))", ".Renviron": "K=7\n"},
}


def all_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("files", SCRIPTS.values(), ids=SCRIPTS)
def test_the_answer_is_the_whole_scripts_and_its_analysis_does_not_run(files, tmp_path_factory):
    write(files)
    write(Path("s.R").read_text() + "\n" + ANALYSIS)
    copy = shutil.copytree(".", tmp_path_factory.mktemp("whole") / "project")
    whole = run_r("-e", "source('s.R'); cat('\\n', format(f(2), digits = 17))", folder=copy)
    assert list(copy.rglob("scores1.csv"))
    before = all_files()
    assert record()[0] == float(whole.splitlines()[-1])
    assert all_files() == before


@pytest.mark.parametrize(
    "rest",
    [
        "setwd('C:/Users/someone/project')",
        "install.packages('nothing'); update.packages()",
        "rm(list = ls()); K <- 100",
        "quit(); K <- 100",
        "stopifnot(length(commandArgs(TRUE)) == 1); d <- read.csv('missing.csv')",
        "for (m in 1:2) assign(paste0('fit_', m), stop('fitted'))",
        "if (make_plots) { library(not.installed); ggsave('a.png') }",
    ],
)
def test_a_script_that_cannot_run_here_still_gives_its_function(rest):
    write(f"K <- 3\n{USES_K}{rest}")
    assert record()[0] == 6


@pytest.mark.parametrize(
    "writing",
    [
        "write(4, file.path('out', paste0(site, '.txt')))",
        "write(4, sprintf('scores_%s.txt', site))",
        "saveRDS(4, paste(site, 'rds', sep = '.'))",
        "for (n in c('a', 'b')) write(4, paste0(n, '.txt'))",
        "log <- file('log.txt', 'w'); writeLines(site, log); cat(site, file = stderr())",
        "K <- scan('k.txt'); write(4, site)",
    ],
)
def test_a_name_from_data_that_cannot_be_the_file_that_is_read_does_not_stop_it(writing):
    reading = "" if "scan" in writing else "K <- scan('k.txt')"
    write({"s.R": f"{USES_K}site <- letters[11]\n{writing}\n{reading}", "k.txt": "3"})
    assert record()[0] == 6


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("K <- { write.csv(1, 'out.csv'); 3 }", "need line 2 of s.R, but running it would change .*out.csv"),
        ("K <- try({ saveRDS(1, 'out.rds'); 3 })", "need line 2 of s.R, but running it would change"),
        ("K <- { con <- file('kept.txt'); writeLines('a', con); 3 }", "would change kept.txt"),
        ("K <- unlink('kept.txt')", "would change kept.txt"),
        ("K <- dir.create('out')", "would change out"),
        ("K <- system('echo 3 > out.txt')", r"would call system\(\)"),
        ("K <- { png('out.png'); 3 }", r"would call png\(\)"),
        ("main <- function() { K <<- 3; cat(1, file = 'out.txt') }; main()", "need line 2 of s.R"),
        ("if (!require(not.installed)) install.packages('not.installed')", "would call install.packages"),
        ("eval(parse(text = \"writeLines('a', 'out.txt')\"))", "need line 2 of s.R"),
        ("writeLines('4', 'kept.txt'); K <- scan('kept.txt')", "needs kept.txt, which line 2 of s.R writes"),
        ("p <- 'kept.txt'; w <- function(to) write(4, to); w(p); K <- scan(p)", "which line 2 of s.R writes"),
        (
            "set.seed(1); z <- stats::kruskal.test(list(1:3, 2:5)); K <- runif(1)",
            r"Call set.seed\(\) just before",
        ),
        (
            "for (n in 'kept') write(4, paste0(n, '.txt')); K <- scan('kept.txt')",
            "which line 2 of s.R writes",
        ),
        (
            "d <- list(site = tolower('KEPT')); write(4, paste0(d$site, '.txt')); K <- scan('kept.txt')",
            "it reads kept.txt, and line 2 of s.R may write that first",
        ),
        (
            "to <- tolower('KEPT.TXT'); f <- function(x) scan(paste0('kept', '.txt')); write(4, to)",
            "it reads kept.txt, and line 2 of s.R may write that first",
        ),
        ("K <- stop('no such luck')", "R failed at line 2 of s.R, which f may need: no such luck"),
        ("source('absent.R')", "line 2 of s.R, which f may need: there is no file"),
        ("K <- c(1,, 2))", "s.R is not valid R: line 2: unexpected '\\)'"),
        ("K <- " + "(" * 2000 + "1" + ")" * 2000, "nests its code too deeply"),
        ("rm(f); g <- function() 1", "s.R defines no `f`"),
    ],
    ids=lambda text: text[:30],
)
def test_it_stops_at_the_line_that_it_cannot_run(line, said):
    write({"s.R": f"{USES_K}{line}\n", "kept.txt": "3\n"})
    before = all_files()
    with pytest.raises(CouldNotCheck, match=said):
        record()
    assert (all_files(), sorted(Path().iterdir())) == (before, sorted(before))


@pytest.mark.needs("R:data.table")
def test_a_packages_changes_in_place_are_followed_and_its_writers_stopped():
    table = "library(data.table); d <- data.table(k = 1); f <- function(x) d$v\n"
    write(table + "d[, k := 5]; setnames(d, 'k', 'v'); fwrite(d, 'out.csv')")
    assert record()[0] == 5
    write(table + "d <- { data.table::fwrite(d, 'out.csv'); d }")
    with pytest.raises(CouldNotCheck, match="would call fwrite"):
        record()
    assert not Path("out.csv").exists()


def test_a_packages_setting_is_made_and_one_that_may_hide_a_name_is_refused():
    code = "e <- new.env(); set_k <- function(k) e$k <- k; k <- function() e$k; median <- function(x) 0"
    library = install("team", "1.0", code)
    write("team::set_k(5); f <- function(x) team::k()")
    assert record(library=library)[0] == 5
    write("f <- function(x) median(x)\nif (f(1) > 0) { library(team); print(1) }")
    with pytest.raises(CouldNotCheck, match=r"line 2 of s\.R.*changes what `median` means"):
        record(library=library)


HIDDEN_STATE = """
state <- new.env(); state$k <- 1
keep <- function(name, value) assign(name, value, state)
calibrate <- function(data) { keep("k", sum(data)); data }
percent <- function() options(team.k = 100)
counter <- local({ n <- 1; function(step = 0) n <<- n + step })
k <- function() state$k * getOption("team.k", 1)
fit <- function(data) stop("This is analysis.")
"""


@pytest.fixture(scope="module")
def stateful(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("stateful"))
        return install("team", "1.0", HIDDEN_STATE).resolve()


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("d <- 2:3; checked <- team::calibrate(d)", 5),
        ("library(team); go <- function() percent(); go()", 100),
        ("library(team); state$k <- 7", 7),
        ("e <- team::state; e$k <- 7", 7),
        ("team::counter(3)", 4),
    ],
)
def test_a_packages_hidden_state_is_set_under_any_name(stateful, line, number):
    script = "f <- function(x) team::k() * team::counter()\nwrite.csv(team::fit(f(1)), 'out.csv')\n"
    write(script)
    before, header = record(library=stateful)
    write(script + line)
    assert why_stale(header, Path.cwd())
    assert (before, record(library=stateful)[0]) == (1, number)


def test_functions_know_their_files_and_lines():
    write(
        {"s.R": "\n\nsource('R/a.R')\nf <- function(x) where(g) + where(f)", "R/a.R": "#\ng <- function() 1"}
    )
    where = (
        "function(fn) getSrcLocation(fn) * file.exists(getSrcFilename(fn, TRUE)) * nchar(getSrcFilename(fn))"
    )
    write(Path("s.R").read_text() + f"\nwhere <- {where}; setwd('R')")
    assert record()[0] == (2 + 4) * 3


@pytest.fixture
def starts(monkeypatch):
    """The R processes that have been started."""
    started, start = [], session_module.RProcess
    monkeypatch.setattr(session_module, "RProcess", lambda *given: started.append(given) or start(*given))
    return started


def in_turn(*names):
    """Return the answer and the header of each function of s.R, from sessions that they share."""
    results = []
    with Sessions(Mode(live=True)) as sessions:
        for name in names:
            session, function = sessions.in_house(Path(), Path.cwd(), None), F._replace(name=name)
            results.append((answer(session, function), current_header(session, function, Path.cwd())))
    return results


def test_pairs_share_one_r_but_no_state_and_no_dependencies(starts):
    write({"k.txt": "5", "R/k": ""})
    write(
        """
        options(k = getOption("k", 1) * 2); n <- 0
        messy <- function(x) {
          n <<- n + scan("k.txt") + nchar(Sys.getenv("TEAM"))
          options(k = 9, j = 9); Sys.setenv(J = 9); library(splines); setwd("R"); RNGkind("Wichmann-Hill")
          assign("leaked", 1, globalenv())
          n
        }
        tidy <- function(x) {
          set.seed(1)
          n + getOption("k") + getOption("j", 0) + nchar(Sys.getenv("J")) + exists("bs") + exists("leaked") +
            file.exists("k") + runif(1)
        }
        """
    )
    messy, tidy, messy_again = in_turn("messy", "tidy", "messy")
    assert len(starts) == 1
    assert messy == messy_again
    assert (list(messy[1].uses.files), tidy[1].uses.files) == (["k.txt"], {})
    assert [tidy] == in_turn("tidy")


@pytest.mark.needs("R:zoo")
@pytest.mark.parametrize(
    ("change", "count"),
    [("zoo::zoo(1)", 2), ("registerS3method('rev', 'zoo', function(x) 0)", 2), ("NULL", 1)],
)
def test_a_method_that_one_pair_brings_does_not_reach_the_next(starts, change, count):
    write(f"g <- function(x) {{ {change}; 1 }}; f <- function(x) +is.null(getS3method('rev', 'zoo', TRUE))")
    _, (number, header) = in_turn("g", "f")
    assert (number, header.packages, len(starts)) == (1, {}, count)


@pytest.mark.needs("R:data.table")
def test_pairs_that_use_one_package_share_r_and_keep_its_options(starts):
    write("library(data.table); f <- g <- function(x) getOption('datatable.print.nrows')")
    first, second = in_turn("g", "f")
    assert (first[0], second[0], len(starts)) == (100, 100, 1)
    assert [second] == in_turn("f")


def test_what_was_used_outlasts_a_crash_of_r():
    write({"s.R": "f <- function(x) scan('k.txt')", "k.txt": "3"})
    with RSession(project=Path()) as session:
        answer(session)
        session.close()
        assert list(current_header(session, F, Path.cwd()).uses.files) == ["k.txt"]


def test_built_in_references_see_no_start_up_file():
    write({".Rprofile": "options(k = 100)\n", ".Renviron": "K=7\n"})
    probe = RFunction("probe", code="function(x) getOption('k', 0) + as.numeric(Sys.getenv('K', 0))")
    with Sessions(Mode(live=True)) as sessions:
        assert answer(sessions.in_house(Path(), Path.cwd(), None), probe) == 107
        assert answer(sessions.built_in(None), probe) == 0


def test_the_home_folders_start_up_files_stay_out(project, monkeypatch):
    write({".Rprofile": "options(k = 100)\n", ".Renviron": "K=7\n"})
    monkeypatch.setenv("HOME", str(project))
    for folder in (project, project / "inside"):
        write({folder / "s.R": "f <- function(x) getOption('k', 0) + as.numeric(Sys.getenv('K', 0))"})
        monkeypatch.chdir(folder)
        assert record()[0] == 0
