"""Whole processes: each command beside starting R, and `verify` as its input grows."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from r_functions import run_with_rpy2
from timing import cells, duration, row, seconds, series, table

START_R = """
import rpy2.robjects as ro
for package in ("Metrics", "ie2misc", "DTWBI"): ro.r["loadNamespace"](package)
"""
PORTS = """
import numpy as np
def mape(actual, predicted): return np.mean(np.abs((actual - predicted) / actual))
"""
COLUMNS = "--actual a --predicted p"


def rparity(command, folder):
    """Run a command, and return its seconds and the peak memory of its largest process in MB."""
    started = time.perf_counter()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(
        [sys.executable, "-m", "rparity", *command.split()], cwd=folder, env=environment, **quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, 1), command
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def _write_data(path, rows, groups=1):
    a, p = series(rows)
    csv.write_csv(pa.table({"g": np.arange(rows) % groups, "a": a, "p": p}), path)


def commands():
    table("Commands, whole process")
    starting = {"starting rpy2 with the three packages": seconds(partial(run_with_rpy2, START_R))}
    work = {
        "check": 1,
        "verify errmetrics.r.metrics:mape --against Metrics::mape": 1,
        "verify ports.py:mape --against Metrics::mape": 1,
        "verify ports.py:mape --against ie2misc::mape": 1,
        "diff ie2misc@0.8.6 ie2misc": None,
        "explain mape": None,
        "identify ports.py:mape": None,
        f"compare data.csv {COLUMNS}": None,
        "atlas site": None,
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ports.py").write_text(PORTS)
        _write_data(Path(folder, "data.csv"), 1000)
        for command, target in work.items():
            row(f"`{command}`", seconds(partial(rparity, command, folder)), starting, target)


def load():
    table("`verify --data` under load", "Rows", "Cases", "Port", "Time", "Peak memory")
    ports = {
        "faithful": "errmetrics.r.metrics:mape --against Metrics::mape",
        "wrong": "ports.py:mape --against ie2misc::mape",
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ports.py").write_text(PORTS)
        for rows, groups in ((10**6, 1), (10**7, 1), (10**5, 10**4), (10**6, 10**5)):
            # Written by another process: a child's peak memory starts from its parent's.
            code = (
                f"import commands; commands._write_data({str(Path(folder, 'data.csv'))!r}, {rows}, {groups})"
            )
            subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, check=True)
            for name, pair in ports.items():
                taken, memory = rparity(f"verify {pair} --data data.csv {COLUMNS} --by g", folder)
                cells(f"{rows:,}", f"{groups:,}", name, duration(taken), f"{memory:,.0f} MB")
