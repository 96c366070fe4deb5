"""Verify ports from Python and from pytest."""

import sys
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from rparity.commands.verify.plan import Place, form_cases, make_plan
from rparity.commands.verify.run import run_pairs
from rparity.commands.verify.settings import Pair, read_pair, required_pairs, with_acceptances
from rparity.commands.verify.sign_off import name_of_pair
from rparity.core.result import Result
from rparity.oracles.mode import RECORDED, Mode, Sessions
from rparity.oracles.project import project_root
from rparity.ports.port import Port, name_of
from rparity.reports.machine import failure_text, skip_text
from rparity.reports.report import Report, Verdict
from rparity.reports.summary import unique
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


class _PairTests:
    """The tests of one pair. Its port runs once, when the first of them does."""

    def __init__(self, pair: Pair, root: Path, function: Callable[..., Any] | None = None) -> None:
        self._pair, self._root, self._function = pair, root, function

    @cached_property
    def _report(self) -> Report:
        return run_pairs([self._pair], self._root, RECORDED, self._function)[0]

    @cached_property
    def _results(self) -> dict[str, list[Result]]:
        by_id: dict[str, list[Result]] = {}
        for result in self._report.results:
            by_id.setdefault(result.id, []).append(result)
        return by_id

    def _check_verdict(self) -> None:
        import pytest

        if not self._report.passed:
            pytest.fail(str(self._report), pytrace=False)

    def _check_case(self, id_: str) -> None:
        import pytest

        if not self._report.results:
            pytest.fail(f"Not checked: {self._report.headline}", pytrace=False)
        if id_ not in self._results:
            pytest.skip("This case did not run: it does not suit the containers that the port takes.")
        for result in self._results[id_]:
            if result.status == "mismatch":
                pytest.fail(failure_text(result, self._report.causes), pytrace=False)
            if result.status == "refused":
                pytest.skip(skip_text(result))

    def _case_ids(self) -> list[str]:
        """List the cases without calling the port."""
        pair, place = self._pair, Place(self._root, self._root, is_configured=False)
        try:
            with Port(self._function or pair.port, self._root, pair.timeout) as port, Sessions(RECORDED) as r:
                plan = make_plan(pair, place, port, RECORDED, r)
        except CouldNotCheck:
            return []  # The verdict test fails, and says why.
        forms = filter(plan.scope.is_wanted, form_cases(plan.offer.cases, pair.container or "arrays"))
        return [case.id for case in (*plan.cases, *forms)]

    def collect(self, prefix: str = "") -> list[tuple[str, Callable[[], None]]]:
        cases = [(prefix + id_, partial(self._check_case, id_)) for id_ in self._case_ids()]
        return [(f"{prefix}verdict", self._check_verdict), *cases]


def _test_name(pair: Pair) -> str:
    port, against, settings = name_of_pair(pair)
    return "/".join(filter(None, [port, against, ",".join(settings)]))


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
        pairs = required_pairs(root)
        named = zip(pairs, unique(map(_test_name, pairs)), strict=True)
        tests = [test for pair, name in named for test in _PairTests(pair, root).collect(f"{name}/")]
    elif port is None or against is None:
        raise CouldNotCheck("Give parity_tests both a port and `against`, or no arguments at all.")
    else:
        function = None if isinstance(port, str) else port
        tests = _PairTests(_pair(port, against, settings, root), root, function).collect()

    # pytest splits a test's address at "::", so an id that held it could not be selected.
    ids = unique(id_.replace("::", ".") for id_, _ in tests)

    @pytest.mark.parametrize("check", [check for _, check in tests], ids=ids)
    def test_parity(check: Callable[[], None]) -> None:
        check()

    return test_parity
