"""`rparity capture` beside plain Rscript, as the number of calls and the size of their data grow."""

import subprocess
import tempfile
import time
from pathlib import Path

from commands import rparity
from rparity_reference.installation import find_r_home
from timing import cells, duration, table

CALLS = """
f <- function(obs, sim) mean(abs(obs - sim))
set.seed(1)
for (i in seq_len({size})) f(runif(10), runif(10))
"""
REPEATS = """
f <- function(obs, sim) mean(abs(obs - sim))
for (i in seq_len({size})) f(1:10, i %% 100 + 1:10)
"""
FRAME = """
f <- function(d) tapply(abs(d$obs - d$sim), d$site, mean)
set.seed(1)
n <- {size}
d <- data.frame(site = gl(10, 1, n), day = as.Date("2020-01-01") + 1:n %% 365, obs = runif(n), sim = runif(n))
invisible(f(d))
"""
WORK = {
    "{size:,} distinct calls": (CALLS, (10**4, 10**5)),
    "{size:,} calls, 100 of them distinct": (REPEATS, (10**5,)),
    "a data frame of {size:,} rows and 4 columns": (FRAME, (10**5, 10**6)),
}


def _plain_seconds(folder):
    started = time.perf_counter()
    subprocess.run([find_r_home() / "bin" / "Rscript", "--vanilla", "script.R"], cwd=folder, check=True)
    return time.perf_counter() - started


def capturing():
    table("`capture` under load", "Work", "Rscript", "`capture`", "Peak memory")
    for work, (script, sizes) in WORK.items():
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "script.R").write_text(script.format(size=size))
                taken, memory = rparity("capture script.R --function f", folder)
                plain = _plain_seconds(folder)
                cells(work.format(size=size), duration(plain), duration(taken), f"{memory:,.0f} MB")
