"""What users wait for: `verify` live and from recordings, through the command and through pytest."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import cells, duration, table

ROOT = Path(__file__).parent.parent
RELEASED = "58230c7"
SOURCES = ("python_impl", "fixtures", "reference", "conformance")

# Each is (R, Python) for an error `e` and actuals `obs`.
SMALL = [
    ("mean(abs(e))", "np.abs(e).mean()"),
    ("sqrt(mean(e^2))", "np.sqrt((e**2).mean())"),
    ("mean(e)", "e.mean()"),
    ("100 * mean(abs(e / obs))", "100 * np.abs(e / obs).mean()"),
    ("median(abs(e))", "np.median(np.abs(e))"),
    ("sum(abs(e)) / sum(abs(obs))", "np.abs(e).sum() / np.abs(obs).sum()"),
]
LARGE = (
    " + ".join(f"mean(abs(e - {k / 8} * obs)) / {k + 2}" for k in range(1, 25)),
    " + ".join(f"np.abs(e - {k / 8} * obs).mean() / {k + 2}" for k in range(1, 25)),
)
R_FUNCTION = """
f{number} <- function(obs, sim) {{
  stopifnot(length(obs) == length(sim))
  e <- obs - sim
  {body}
}}
"""
PORT = """
def f{number}(obs, sim):
    obs, sim = np.asarray(obs, float).ravel(), np.asarray(sim, float).ravel()
    if len(obs) != len(sim):
        raise ValueError("lengths")
    e = obs - sim
    return {body}
"""
R_FRAME = "f0 <- function(d) tapply(abs(d$obs - d$sim), d$site, mean)"
PORT_FRAME = """
def f0(d):
    return (d.obs - d.sim).abs().groupby(d.site, observed=False).mean(skipna=False)
"""
MAKE_FRAME = """
source("m.R"); set.seed(1); n <- {size}
days <- as.Date("2020-01-01") + 1:n %% 365
invisible(f0(data.frame(site = gl(10, 1, n), day = days, obs = runif(n), sim = runif(n))))
"""
MAKE_CALLS = 'source("m.R"); set.seed(1); for (i in seq_len({size})) f0(runif(10), runif(10))'


def _write(folder, r_code, python, pairs):
    entries = (f'[[tool.rparity.pairs]]\nport = "p.py:f{n}"\nagainst = "m.R:f{n}"\n' for n in range(pairs))
    Path(folder, "m.R").write_text(r_code)
    Path(folder, "p.py").write_text("import numpy as np\n" + python)
    Path(folder, "pyproject.toml").write_text("".join(entries))
    Path(folder, "test_parity.py").write_text("import rparity\ntest_parity = rparity.parity_tests()\n")


def write_formulas(folder, formulas):
    r_code = "".join(R_FUNCTION.format(number=n, body=r) for n, (r, _) in enumerate(formulas))
    python = "".join(PORT.format(number=n, body=body) for n, (_, body) in enumerate(formulas))
    _write(folder, r_code, python, len(formulas))


def best_seconds(command, folder, source=ROOT, repeats=5):
    """Return the best time of a command that must pass, with rparity taken from `source`."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment["PYTHONPATH"] = os.pathsep.join(str(source / name) for name in SOURCES)
    taken = []
    while len(taken) < repeats and sum(taken) < 10:
        started = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", *command.split()],
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout
        taken.append(time.perf_counter() - started)
    return min(taken)


def _three_ways(folder, source=ROOT):
    shutil.rmtree(Path(folder, "parity", "captured", "answers"), ignore_errors=True)
    for recording in Path(folder).glob("parity/*.json"):
        recording.unlink()
    commands = ("rparity verify --live", "rparity verify", "pytest -q -p no:cacheprovider")
    return [best_seconds(command, folder, source) for command in commands]


def _row(work, seconds, beside=None):
    ratios = (
        [f" ({own / other:.2f}×)" for own, other in zip(seconds, beside, strict=True)] if beside else [""] * 3
    )
    cells(work, *(duration(own) + ratio for own, ratio in zip(seconds, ratios, strict=True)))


def pairs():
    table("`verify` on your own R functions", "Work", "`--live`", "Replay", "Replay in pytest")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as released:
        archive = subprocess.run(
            ["git", "archive", RELEASED, *SOURCES], cwd=ROOT, capture_output=True, check=True
        )
        subprocess.run(["tar", "-x", "-C", released], input=archive.stdout, check=True)
        write_formulas(folder, SMALL[3:4])
        before, one = _three_ways(folder, Path(released)), _three_ways(folder)
        _row("One small function, in version 0.1.0", before)
        _row("One small function (times the row above)", one, before)
        write_formulas(folder, SMALL * 2)
        _row("12 small functions of one file (times one)", _three_ways(folder), one)
        write_formulas(folder, [LARGE])
        _row("A function with over 500 near misses", _three_ways(folder))


def captured():
    table("`verify` on captured calls", "Work", "`--live`", "Replay", "Replay in pytest")
    work = [(f"A data frame of {size:,} rows", MAKE_FRAME, size) for size in (1_000, 1_000_000)]
    work += [(f"{size:,} calls", MAKE_CALLS, size) for size in (1_000, 100_000)]
    for name, script, size in work:
        with tempfile.TemporaryDirectory() as folder:
            if script is MAKE_FRAME:
                _write(folder, R_FRAME, PORT_FRAME, 1)
            else:
                write_formulas(folder, SMALL[3:4])
            Path(folder, "run.R").write_text(script.format(size=size))
            best_seconds("rparity capture run.R --function f0", folder, repeats=1)
            _row(name, _three_ways(folder))
