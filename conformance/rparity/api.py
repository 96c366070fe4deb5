"""Verify ports from Python and from pytest."""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from rparity.commands.verify.plan import Place, form_cases, make_plan
from rparity.commands.verify.run import run_pairs
from rparity.commands.verify.settings import Pair, read_pair, required_pairs, with_acceptances
from rparity.oracles.mode import RECORDED, Mode, Sessions
from rparity.oracles.project import project_root
from rparity.ports.port import Port, name_of
from rparity.reports.report import Report, Verdict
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
    [report] = run_pairs(
        [_pair(port, against, settings)], Path(), mode, None if isinstance(port, str) else port
    )
    if report.verdict is Verdict.COULD_NOT_CHECK:
        raise CouldNotCheck(str(report) if report.results else report.headline)
    return report


def assert_parity(port: PortLike, against: str, **settings: Any) -> Report:
    """Like `verify`, but raise AssertionError with the diagnosis unless the port is at parity."""
    __tracebackhide__ = True
    if not (report := verify(port, against, **settings)).passed:
        raise AssertionError(str(report))
    return report


def _tests(pair: Pair, folder: Path, port: PortLike) -> Iterator[tuple[str, Callable[[], str | None]]]:
    """Yield each test's id, and a function that returns its failure. The port runs once, on demand."""

    function = None if isinstance(port, str) else port

    @cache
    def outcome() -> tuple[Report, dict[str, str]]:
        [report] = run_pairs([pair], folder, RECORDED, function)
        causes = {cause.id: f"{cause.id}: {cause.sentence} {cause.fix}" for cause in report.causes}
        failures = {result.id: "" for result in report.results}
        failures |= {
            r.id: "\n".join([r.describe(), *map(causes.__getitem__, r.causes)]) for r in report.mismatches
        }
        return report, failures

    def failure_of(case_id: str) -> Callable[[], str | None]:
        return lambda: outcome()[1].get(
            case_id, None if outcome()[0].results else f"Not checked: {outcome()[0].headline}"
        )

    yield "verdict", lambda: None if outcome()[0].passed else str(outcome()[0])
    try:
        with Port(function or pair.port, folder, pair.timeout) as loaded, Sessions(RECORDED) as sessions:
            plan = make_plan(pair, Place(folder, project_root(folder), False), loaded, RECORDED, sessions)
    except CouldNotCheck:
        return  # The verdict test fails, and says why.
    yield from (
        (case.id, failure_of(case.id))
        for case in (*plan.cases, *filter(plan.scope.is_wanted, form_cases(plan.offer.cases, "arrays")))
    )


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
