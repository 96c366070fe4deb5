"""`make mutants`: change the code that decides a verdict in every small way, and see that it is noticed.

The tests in tests/verdict/ must catch each mutant. A survivor must stand in equivalent_verdict_mutants.toml,
under the reason why it changes no verdict. Name files, such as core/tolerance.py, to try only their mutants.
"""

import gc
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType

import numpy  # noqa: F401 - imported once, before the forks
import pytest
from mutation import ALIVE, CAUGHT, Mutant, chosen_files, in_fork, print_unexpected, read_equivalents
from verdict_mutants import SOURCE, TARGETS, mutants

TESTS = Path(__file__).resolve().parent.parent / "tests" / "verdict"
PYTEST_OPTIONS = ["-x", "--tb=no", "--assert=plain", "--noconftest", "-p", "no:cacheprovider"]


def _fate(trial: Callable[[], int]) -> int:
    """Give the trial a temporary folder, since a fork that ends at once clears nothing up."""

    def in_folder(folder: str) -> int:
        tempfile.tempdir = folder
        return trial()

    with tempfile.TemporaryDirectory() as folder:
        return in_fork(partial(in_folder, folder))


def _import_and_test(mutant: Mutant | None, *paths: str) -> int:
    if mutant:
        mutant.plant()
    return ALIVE if pytest.main([*paths, *PYTEST_OPTIONS]) == 0 else CAUGHT


def _code_of(parent: CodeType, name: str) -> CodeType:
    for step in name.split("."):
        [parent] = [code for code in parent.co_consts if isinstance(code, CodeType) and code.co_name == step]
    return parent


def _run(tests: Sequence[pytest.Item]) -> int:
    for test, following in zip(tests, [*tests[1:], None], strict=True):
        test.ihook.pytest_runtest_protocol(item=test, nextitem=following)
        if test.session.testsfailed:
            return CAUGHT
    return ALIVE


class Swapper:
    """A pytest plugin. The tests are collected once, and each fork has one function's code replaced."""

    def __init__(self, waiting: Sequence[tuple[Mutant, str, str]]) -> None:
        self._waiting = waiting
        self.fates: dict[str, int] = {}

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            return True
        session.config.pluginmanager.unregister(name="terminalreporter")
        functions = {
            (Path(item.__code__.co_filename), item.__code__.co_qualname): item
            for item in gc.get_objects()
            if type(item) is FunctionType
        }
        gc.freeze()
        if _fate(partial(_run, session.items)) != ALIVE:
            raise SystemExit("The collected tests fail in a fork with no mutation at all.")
        for mutant, name, file in self._waiting:
            function = functions[mutant.path, name]
            tests = [test for test in session.items if test.path == Path(file)]
            original, function.__code__ = function.__code__, _code_of(mutant.compiled(), name)
            self.fates[mutant.name] = _fate(partial(_run, tests))
            function.__code__ = original
        return True


def main(files: Sequence[str]) -> int:
    every = [
        (mutant, name, str(TESTS / TARGETS[file].tests)) for file in files for mutant, name in mutants(file)
    ]
    paths = sorted({tests for _, _, tests in every})
    sys.path.insert(0, str(SOURCE.parent))
    if _fate(partial(_import_and_test, None, *paths)) != ALIVE:
        print("The tests in tests/verdict/ fail with no mutation at all.")
        return 2

    # Other modules copy a constant as they are imported, so its mutants go before anything is.
    fates = {
        mutant.name: _fate(partial(_import_and_test, mutant, tests))
        for mutant, name, tests in every
        if not name
    }
    swapper = Swapper([(mutant, name, tests) for mutant, name, tests in every if name])
    if pytest.main([*paths, *PYTEST_OPTIONS, "-qq"], [swapper]) != 0:
        return 2
    fates |= swapper.fates

    alive = {name for name, fate in fates.items() if fate == ALIVE}
    equivalent = read_equivalents("equivalent_verdict_mutants.toml", left_out=TARGETS.keys() - files)
    print_unexpected(alive, equivalent)
    print(
        f"{len(fates)} mutants of the verdict: {len(fates) - len(alive)} caught, "
        f"{len(alive & equivalent)} equivalent, {len(alive - equivalent)} otherwise alive"
    )
    return int(alive != equivalent)


if __name__ == "__main__":
    sys.exit(main(chosen_files(TARGETS)))
