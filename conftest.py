"""Shared by conformance/ and tests/: the `needs` marker."""

import importlib.util
import os
import shutil
from functools import cache

import pytest


@cache
def _lack(name):
    """Return why a need is not met. It is "R", "R:package", "program:name" or a Python module."""
    kind, _, what = name.partition(":")
    if kind == "program":
        return None if shutil.which(what) else f"the program {what} is not installed"
    if kind != "R":
        return None if importlib.util.find_spec(name) else f"the Python package {name} is not installed"
    from rparity_fixtures import CouldNotCheck
    from rparity_reference.session import RSession

    try:
        with RSession() as session:
            return None if session.version(what or "base") else f"the R package {what} is not installed"
    except CouldNotCheck as error:
        return str(error)


def pytest_runtest_setup(item):
    for name in (name for marker in item.iter_markers("needs") for name in marker.args):
        if lack := _lack(name):
            if os.environ.get("CI") == "true":
                pytest.fail(f"CI must run this test, but {lack}", pytrace=False)
            pytest.skip(f"NOT CHECKED: {lack}")
