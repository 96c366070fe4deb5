"""Verify ports from Python and from pytest."""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from rparity.commands.verify.plan import Plan
from rparity.commands.verify.run import open_target, run
from rparity.commands.verify.settings import Pair, project_root, read_pair, required_pairs, with_acceptances
from rparity.oracles.mode import RECORDED, Mode
from rparity.ports.port import name_of
from rparity.reports.report import Report
from rparity_fixtures import CouldNotCheck

PortLike = str | Callable[..., Any]


def _pair(port: PortLike, against: str, settings: dict[str, Any], folder: Path = Path()) -> Pair:
    pair = read_pair({"port": name_of(port), "against": against, **settings})
    return with_acceptances(pair, project_root(folder))


def verify(
    port: PortLike,
    against: str,
    *,
    live: bool = False,
    fuzz: int = 0,
    seed: int = 0,
    r_library: str | Path | None = None,
    **settings: Any,
) -> Report:
    """Check a function, or "file.py:function", against a reference. Raises CouldNotCheck without evidence.

    `settings` are those of `[[tool.rparity.pairs]]`, with underscores for hyphens.

    >>> import errmetrics
    >>> report = verify(errmetrics.mape, against="ie2misc::mape", only=["clean"])
    >>> report.passed, [cause.id for cause in report.causes]
    (False, ['fraction'])
    """
    mode = Mode(live, fuzz, seed, Path(r_library) if r_library else None)
    return run(_pair(port, against, settings), Path(), mode, None if isinstance(port, str) else port)


def assert_parity(port: PortLike, against: str, **settings: Any) -> Report:
    """Like `verify`, but raise AssertionError with the diagnosis unless the port is at parity."""
    __tracebackhide__ = True
    if not (report := verify(port, against, **settings)).passed:
        raise AssertionError(str(report))
    return report


def _tests(pair: Pair, folder: Path, port: PortLike) -> Iterator[tuple[str, Callable[[], str | None]]]:
    """Yield each test's id, and a function that returns its failure. The port runs once, on demand."""

    @cache
    def outcome() -> tuple[Report, dict[str, str]]:
        try:
            report = run(pair, folder, RECORDED, None if isinstance(port, str) else port)
        except CouldNotCheck as error:
            report = Report.could_not_check(str(pair), error)
        causes = {cause.id: f"{cause.id}: {cause.sentence} {cause.fix}" for cause in report.causes}
        failures = {result.id: "" for result in report.results}
        failures |= {
            r.id: "\n".join([r.describe(), *map(causes.__getitem__, r.causes)]) for r in report.mismatches
        }
        return report, failures

    def failure_of(case_id: str) -> Callable[[], str | None]:
        return lambda: outcome()[1].get(case_id, f"Not checked: {outcome()[0].headline}")

    yield "verdict", lambda: None if outcome()[0].passed else str(outcome()[0])
    try:
        with open_target(pair, folder, RECORDED) as target:
            cases = Plan(pair, target, folder, project_root(folder)).cases
    except CouldNotCheck:
        return  # The verdict test fails, and says why.
    yield from ((case.id, failure_of(case.id)) for case in cases)


def parity_tests(
    port: PortLike | None = None, against: str | None = None, **settings: Any
) -> Callable[..., None]:
    """Return a pytest test that is parametrised over every case, and over the verdict as a whole.

    Write `test_parity = rparity.parity_tests(port, against=...)`, or give no arguments for every pair in
    pyproject.toml. It runs from recordings, and paths start from the test file's project.
    """
    import pytest

    root = project_root(Path(sys._getframe(1).f_globals.get("__file__", "test")).parent)
    if port is None and against is None and not settings:
        tests = [
            (f"{pair.port}/{pair.against}/{id_}", failure)
            for pair in required_pairs(root)
            for id_, failure in _tests(pair, root, pair.port)
        ]
    elif port is None or against is None:
        raise CouldNotCheck("Give parity_tests both a port and `against`, or no arguments at all.")
    else:
        tests = list(_tests(_pair(port, against, settings, root), root, port))

    # pytest splits a test's address at "::", so an id that held it could not be selected.
    @pytest.mark.parametrize(
        "failure", [test for _, test in tests], ids=[id_.replace("::", ".") for id_, _ in tests]
    )
    def test_parity(failure: Callable[[], str | None]) -> None:
        if message := failure():
            pytest.fail(message, pytrace=False)

    return test_parity
