"""A function reaches a child as its caller holds it now. These tests also run on Windows."""

import dataclasses
import enum
import functools
import importlib
import os
import subprocess
import sys

import numpy as np
import pytest

from rparity_reference.sending import CannotSend, dump_function
from served import ask, start

MODULES = {
    "__init__.py": "from gauges import units, scores",
    "units.py": """
import logging, sqlite3, threading
import gauges
SCALE, LOG, LOCK, DATABASE = 1, logging.getLogger(__name__), threading.Lock(), sqlite3.connect(":memory:")
def scaled(x):
    with LOCK:
        return SCALE * x
""",
    "scores.py": """
import functools
from gauges import units
from gauges.units import scaled
def by_name(x): return scaled(x)
def by_module(x): return units.SCALE * x
def by_text(x): return getattr(units, "SCA" + "LE") * x
def by_late_import(x):
    from .units import SCALE
    return SCALE * x
def by_late_package(x):
    import gauges
    return gauges.units.scaled(x)
@functools.cache
def by_cache(x): return by_cache(x - 1) + scaled(1) if x else 0
@functools.singledispatch
def by_type(x): return None
by_type.register(int, by_name)
def by_globals(x): return globals()["by_" + "name"](x)
class Score:
    def __call__(self, x): return scaled(x)
by_object = Score()
def setting(x):
    units.SCALE = 7
    return scaled(x)
def unsent(x):
    try:
        return units.DATABASE
    except Exception as error:
        return str(error)
def unimported(x):
    from gauges.later import OFFSET
    return x + OFFSET
""",
    "later.py": "OFFSET = 5",
}


class Unit(enum.Enum):
    PERCENT = 100


@dataclasses.dataclass(frozen=True)
class Scaler:
    unit: Unit

    def apply(self, x):
        assert x > 0
        return self.unit.value * x


@pytest.fixture
def gauges(tmp_path, monkeypatch):
    """A user's package, imported and then spoilt on disk."""
    (tmp_path / "gauges").mkdir()
    for name, text in MODULES.items():
        (tmp_path / "gauges" / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    package = importlib.import_module("gauges")
    for name in MODULES.keys() - {"later.py"}:
        (tmp_path / "gauges" / name).write_text("raise SystemExit")
    yield package
    package.units.DATABASE.close()
    for name in ("gauges", "gauges.units", "gauges.scores"):
        del sys.modules[name]


def answer(function, *arguments):
    child = start()
    try:
        return ask(child, function, *arguments)
    finally:
        child.close()


def test_closures_partials_methods_and_library_functions_are_sent():
    weights = np.array([40.0, 60.0])
    functions = [
        lambda x: weights.sum() * x,
        functools.partial(np.multiply, 100),
        Scaler(Unit.PERCENT).apply,
        np.vectorize(lambda x: 100 * x),
    ]
    assert answer(lambda: [function(2) for function in functions]) == [200] * 4


@pytest.mark.parametrize("way", "name module text late_import late_package cache type globals object".split())
def test_a_module_is_sent_as_it_is_in_memory(gauges, way):
    gauges.units.SCALE = 100
    assert answer(getattr(gauges.scores, f"by_{way}"), 2) == 200


def test_closures_go_on_sharing_a_variable():
    total = 1

    def add(x):
        nonlocal total
        total += x

    assert answer(lambda x: add(x) or total, 2) == 3


def test_a_module_and_its_functions_share_their_names(gauges):
    assert answer(gauges.scores.setting, 2) == 14


def test_a_module_that_was_never_imported_comes_from_disk(gauges):
    assert answer(gauges.scores.unimported, 2) == 7


def test_what_a_module_cannot_send_is_named_when_it_is_used(gauges):
    assert "gauges.units.DATABASE cannot be sent" in answer(gauges.scores.unsent, 2)


def test_a_function_that_holds_what_cannot_be_sent_is_refused(gauges):
    database = gauges.units.DATABASE
    with pytest.raises(CannotSend, match=r"sqlite3\.Connection"):
        dump_function(lambda: database)


def test_a_library_installed_outside_the_usual_folders_is_imported_again(gauges, tmp_path):
    (tmp_path / "gauges-1.dist-info").mkdir()
    (tmp_path / "gauges-1.dist-info" / "RECORD").write_text("gauges/__init__.py,,\n")
    for name, text in MODULES.items():
        (tmp_path / "gauges" / name).write_text(text)
    gauges.units.SCALE = 100
    assert answer(gauges.scores.by_name, 2) == 2


def test_a_function_typed_at_a_prompt_is_sent():
    typed = "from served import *\nk = 3\ndef f(x): return k * x\nk = 4\nprint(ask(start(), f, 2))"
    search = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    done = subprocess.run([sys.executable, "-"], input=typed, env=search, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("8\n", "")
