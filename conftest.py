"""Shared by conformance/ and tests/: the `needs` marker, and what follows from it."""

import importlib.util
import os
import shutil
from functools import cache

import pytest

PART_OF_R = {"base", "stats", "tools", "utils", "methods"}


def pytest_addoption(parser):
    for side, what in (("within", "need no R package but these"), ("beyond", "need some other R package")):
        parser.addoption(f"--{side}-r-packages", metavar="NAMES", help=f"select the tests that {what}")


def _needs(item):
    return [name for marker in item.iter_markers("needs") for name in marker.args]


def _is_within(item, packages):
    needed = {name.removeprefix("R:") for name in _needs(item) if name.startswith("R:")}
    return needed - {""} <= {*packages.split(), *PART_OF_R}


def pytest_collection_modifyitems(config, items):
    within, beyond = config.getoption("within_r_packages"), config.getoption("beyond_r_packages")
    selected, others = [], []
    for item in items:
        is_left_out = (within and not _is_within(item, within)) or (beyond and _is_within(item, beyond))
        (others if is_left_out else selected).append(item)
    config.hook.pytest_deselected(items=others)
    items[:] = selected


@cache
def _lack(name):
    """Return why a need is not met. It is "R", "R:package", "program:name" or a Python module."""
    kind, _, what = name.partition(":")
    if kind == "program":
        return None if shutil.which(what) else f"the program {what} is not installed"
    if kind != "R":
        return None if importlib.util.find_spec(name) else f"the Python package {name} is not installed"
    if lack := _lack("rpy2"):
        return lack
    from rparity_fixtures import CouldNotCheck
    from rparity_reference.session import RSession

    try:
        with RSession() as session:
            return None if session.version(what or "base") else f"the R package {what} is not installed"
    except CouldNotCheck as error:
        return str(error)


def pytest_runtest_setup(item):
    for name in _needs(item):
        if lack := _lack(name):
            pytest.skip(f"NOT CHECKED: {lack}")


def _without_skip_in_ci(report):
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped here. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _without_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _without_skip_in_ci((yield))
