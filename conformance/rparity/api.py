"""Verify ports from Python and from pytest. Each function imports what it needs, as the commands do."""

import atexit
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rparity.ports.hosts import Hosts

if TYPE_CHECKING:
    from rparity.commands.verify.settings import Pair
    from rparity.reports.report import Report

PortLike = str | Callable[..., Any]


def _pair(port: PortLike, against: str, settings: dict[str, Any], folder: Path = Path()) -> "Pair":
    from rparity.commands.verify.settings import read_pair, with_acceptances
    from rparity.oracles.project import project_root
    from rparity.ports.port import name_of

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
) -> "Report":
    """Check a function, or "file.py:function", against a reference. Raises CouldNotCheck without evidence.

    `settings` are those of `[[tool.rparity.pairs]]`, with underscores for hyphens.

    >>> import errmetrics
    >>> report = verify(errmetrics.mape, against="ie2misc::mape", only=["clean"])
    >>> report.passed, [cause.id for cause in report.causes]
    (False, ['fraction'])
    """
    from rparity.commands.verify.run import run_pairs
    from rparity.oracles.mode import Mode
    from rparity.reports.report import Verdict
    from rparity_fixtures import CouldNotCheck

    mode = Mode(live, fuzz, seed, Path(r_library) if r_library else None)
    [report] = run_pairs(
        [_pair(port, against, settings)], Path(), mode, None if isinstance(port, str) else port
    )
    if report.verdict is Verdict.COULD_NOT_CHECK:
        raise CouldNotCheck(str(report) if report.results else report.headline)
    return report


def assert_parity(port: PortLike, against: str, **settings: Any) -> "Report":
    """Like `verify`, but raise AssertionError with the diagnosis unless the port is at parity."""
    __tracebackhide__ = True
    if not (report := verify(port, against, **settings)).passed:
        raise AssertionError(str(report))
    return report


@cache
def _hosts_for_tests() -> Hosts:
    """Listing the cases and running them, for all pairs, share one interpreter where they can."""
    hosts = Hosts()
    atexit.register(hosts.close)
    return hosts


def parity_tests(
    port: PortLike | None = None, against: str | None = None, **settings: Any
) -> Callable[..., None]:
    """Return a pytest test that is parametrised over every case, and over the verdict as a whole.

    Write `test_parity = rparity.parity_tests(port, against=...)`, or give no arguments for every pair in
    pyproject.toml. It runs from recordings, and paths start from the test file's project.
    """
    hosts = _hosts_for_tests()  # The port's interpreter starts while this one imports the rest.

    from rparity.commands.verify.pytest_checks import PairChecks, as_test, configured_checks
    from rparity.oracles.project import project_root
    from rparity_fixtures import CouldNotCheck

    root = project_root(Path(sys._getframe(1).f_globals.get("__file__", "test")).parent)
    if port is None and against is None and not settings:
        return as_test(configured_checks(root, hosts))
    if port is None or against is None:
        raise CouldNotCheck("Give parity_tests both a port and `against`, or no arguments at all.")
    function = None if isinstance(port, str) else port
    return as_test(PairChecks(_pair(port, against, settings, root), root, hosts, function).collect())
