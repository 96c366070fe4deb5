"""Random scripts: the loaded part answers as the whole does, and an edit that changes the answer is stale."""

import os
import random
from pathlib import Path

import pytest

from r_projects import F, run_r, write
from rparity.oracles.sources import current_header, why_stale
from rparity_fixtures import CouldNotCheck, RValue
from rparity_reference.session import RSession

COUNT = int(os.environ.get("RPARITY_RANDOM_SCRIPTS", 40))
START = ["a <- b <- k <- 1", "g <- h <- function() 1", "e <- new.env(); e$v <- 1; d <- new.env(); d$v <- 2"]
START.append("box <- list(run = g, env = new.env()); box$env$v <- 3")
VALUES = (
    "{number}; {name}; {name} + {name}; {fn}(); box$run(); "
    "{env}$v; get('{name}'); get(tolower('{NAME}')); "
    "do.call('{fn}', list()); match.fun(tolower('{FN}'))(); getOption('o', 1); "
    "sapply(1, function(i) {name}); "
    "sum({name}, 1); sample(99, 1); eval(quote({name})); box$env$v; rev(1); with(list(a = 5), {name})"
).split("; ")
STATEMENTS = [
    "{name} <- {value}",
    "{name} <- {value}",
    "{name}[1] <- {value}",
    "if ({value} > 3) {name} <- {value}",
    "for (i in 1:2) {name} <- {name} + {value}",
    "local({{ {name} <- {value}; {name} <<- {value} }})",
    "assign(tolower('{NAME}'), {value})",
    "{fn} <- function() {plain}",
    "{fn} <- function() {{ {name} <- {plain}; {name} + {name} }}",
    "{fn} <- function() {name} <<- {plain}",
    "{fn} <- function() {env}$v <- {plain}",
    "{fn} <- function() {{ options(o = {plain}); 1 }}",
    "{fn} <- local({{ n <- 0; function() n <<- n + 1 }})",
    "{fn} <- (function(z) function() z)({name})",
    "{fn} <- {fn}",
    "invisible({value})",
    "{env}$v <- {value}",
    "{env} <- {env}",
    "(function(z) z$v <- {number})({env})",
    "options(o = {value})",
    "set.seed({number})",
    "sum <- function(...) {number}",
    "box <- list(run = {fn}, env = {env})",
    "box$run <- {fn}",
    "{fn} <- box$run",
    "box$env$v <- {value}",
    "{env} <- box$env",
    "{fn} <- Vectorize({fn})",
    "for (step in list({fn}, {fn})) step()",
    "for (place in list({env})) place$v <- {number}",
    "lapply(list({env}), function(z) z$v <- {number})",
    "assign('v', {value}, envir = {env})",
    "with({env}, v <- {number})",
    "delayedAssign('{name}', {value})",
    "try({{ {name} <- {value}; stop(); {name} <- {value} }}, silent = TRUE)",
    "while (TRUE) {{ {name} <- {value}; break }}",
    "repeat {{ if ({value} > 2) break; {name} <- {number}; break }}",
    "switch(1, {name} <- {value}, {name} <- {value})",
    "code <- quote({name} <- {plain}); eval(code)",
    "rev.default <- function(x) {plain}",
]
WHOLE = """local(for (path in commandArgs(TRUE)) {
  rm(list = ls(globalenv()), envir = globalenv()); options(o = NULL)
  cat(tryCatch({ source(path); f(2) }, error = function(e) NA), "\\n")
}, new.env(parent = globalenv()))"""


class Picks(dict):
    """Fills each field of a template with a new random pick."""

    def __init__(self, rng):
        self.rng = rng

    def __missing__(self, field):
        choices = {
            "name": "abk",
            "fn": "gh",
            "env": "de",
            "number": "23456789",
            "value": VALUES,
            "plain": [
                value
                for value in VALUES
                if "fn" not in value.lower() and "run" not in value and "rev" not in value
            ],
        }
        pick = self.rng.choice(choices[field.lower()]).format_map(self)
        return pick.upper() if field.isupper() else pick


def script_and_edit(seed):
    """Return a script, and the same with one statement more or less."""
    rng = random.Random(seed)
    body = [rng.choice(STATEMENTS).format_map(Picks(rng)) for _ in range(9)]
    last = "f <- function(x) {{ set.seed(1); {value} + 100 * ({value}) }}".format_map(Picks(rng))
    shorter = body.copy()
    del shorter[rng.randrange(len(body))]
    return ["\n".join([*START, "set.seed(1)", *lines, last]) for lines in rng.sample([body, shorter], 2)]


@pytest.mark.needs("R")
def test_no_answer_differs_from_the_whole_scripts(project):
    pairs = [script_and_edit(seed) for seed in range(COUNT)]
    files = {f"whole/{seed}-{side}.R": pair[side] for seed, pair in enumerate(pairs) for side in (0, 1)}
    write({**files, "whole.R": WHOLE})
    whole = run_r("whole.R", *files).split()
    loaded = fresh = 0
    with RSession() as session:
        for (script, edited), before, after in zip(pairs, whole[::2], whole[1::2], strict=True):
            if "NA" in (before, after):  # The whole script fails.
                continue
            write(script)
            session.forget()
            try:
                [outcome] = session.answer(F, [{"x": RValue.of([2.0])}])
            except CouldNotCheck:
                continue
            loaded += 1
            assert list(outcome.value.values) == [float(before)], script
            header = current_header(session, F, Path.cwd())
            assert why_stale(header, Path.cwd()) is None, script
            write(edited)
            if why_stale(header, Path.cwd()) is None:
                fresh += 1
                assert after == before, f"{script}\n---\n{edited}"
    assert loaded > 0.8 * COUNT
    assert fresh > 0.1 * COUNT
