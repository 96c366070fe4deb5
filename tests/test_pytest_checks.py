"""What `parity_tests` shares between its tests, and what it does not."""

import subprocess
import sys
from pathlib import Path

import pytest

from rparity.commands.verify import pytest_checks
from rparity.commands.verify.settings import read_pair
from rparity.ports.hosts import Hosts

PORTS = """
import os
import numpy as np

with open("processes", "a") as log:
    print(os.getpid(), file=log)
SCALE = float(os.environ.get("SCALE", 1))

def mae(actual, predicted): return SCALE * np.abs(actual - predicted).mean()
def mse(actual, predicted): return SCALE * ((actual - predicted) ** 2).mean()
def mae_but_for_7(actual, predicted): return 0.0 if actual[0] == 7 else mae(actual, predicted)
"""
PAIR = '[[tool.rparity.pairs]]\nport = "ports.py:{0}"\nagainst = "Metrics::{0}"\nonly = ["clean"]\n'
SETS_SCALE = """
import pytest

@pytest.fixture(autouse=True)
def scale(monkeypatch):
    monkeypatch.setenv("SCALE", "2")
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ports.py").write_text(PORTS)
    Path("pyproject.toml").write_text(PAIR.format("mae") + PAIR.format("mse"))
    Path("test_it.py").write_text("import rparity\ntest_all = rparity.parity_tests()\n")


def run_pytest():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", "verdict"]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_pairs_of_one_module_are_listed_and_run_in_one_process():
    assert "2 passed" in run_pytest()
    assert len(set(Path("processes").read_text().split())) == 1


def test_the_port_sees_a_variable_that_a_fixture_sets_after_the_listing():
    Path("conftest.py").write_text(SETS_SCALE)
    assert "2 failed" in run_pytest()


@pytest.mark.parametrize(("most", "expected"), [(10, 10), (9, 1)])
def test_very_many_own_cases_share_one_test_that_fails_if_any_does(most, expected, monkeypatch, tmp_path):
    monkeypatch.setattr(pytest_checks, "MOST_OWN_TESTS", most)
    Path("data.csv").write_text("g,a,p\n" + "".join(f"{g},{g},0.5\n{g},20,3\n" for g in range(1, 11)))
    data = {"data": "data.csv", "actual": "a", "predicted": "p", "by": "g", "only": ["clean"]}
    pair = read_pair({"port": "ports.py:mae_but_for_7", "against": "Metrics::mae", **data})
    failures = []
    with Hosts() as hosts:
        checks = pytest_checks.PairChecks(pair, tmp_path, hosts).collect()
        own = [check for check in checks if "data" in check.id and "derived" not in check.id]
        for check in own:
            try:
                check.run()
            except pytest.fail.Exception as failure:
                failures.append(str(failure))
    assert len(own) == expected
    [failure] = failures
    assert failure.startswith("Mismatches: 1 of 10 cases.") == (expected == 1)
