"""A pair as pytest sees it: a check for the verdict, and one for each case."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from rparity.commands.verify.plan import Place, form_cases, make_plan
from rparity.commands.verify.run import run_pairs
from rparity.commands.verify.settings import Pair, required_pairs
from rparity.commands.verify.sign_off import name_of_pair
from rparity.core.result import Result
from rparity.oracles.mode import RECORDED, Sessions
from rparity.ports.hosts import Hosts
from rparity.ports.port import Port
from rparity.reports.machine import failure_text, skip_text
from rparity.reports.report import Report
from rparity.reports.summary import unique
from rparity_fixtures import CouldNotCheck

MOST_OWN_TESTS = 10_000  # pytest takes longer over a test than rparity does over a case.
ALL_OWN_CASES = "your-data"


class Check(NamedTuple):
    id: str
    run: Callable[[], None]


class PairChecks:
    """The port runs once, when the first of these checks does."""

    def __init__(
        self, pair: Pair, root: Path, hosts: Hosts, function: Callable[..., Any] | None = None
    ) -> None:
        self._pair, self._root, self._hosts, self._function = pair, root, hosts, function

    @cached_property
    def _report(self) -> Report:
        return run_pairs([self._pair], self._root, RECORDED, self._function, self._hosts)[0]

    @cached_property
    def _results(self) -> dict[str, list[Result]]:
        by_id: dict[str, list[Result]] = {}
        for result in self._report.results:
            by_id.setdefault(result.id, []).append(result)
        return by_id

    def _check_verdict(self) -> None:
        if not self._report.passed:
            pytest.fail(str(self._report), pytrace=False)

    def _check_cases(self, *ids: str) -> None:
        if not self._report.results:
            pytest.fail(f"Not checked: {self._report.headline}", pytrace=False)
        results = [result for id_ in ids for result in self._results.get(id_, ())]
        if not results:
            pytest.skip("This case did not run: it does not suit the containers that the port takes.")
        if wrong := [result for result in results if result.status == "mismatch"]:
            text = failure_text(wrong[0], self._report.causes)
            if len(ids) > 1:
                text = f"Mismatches: {len(wrong):,} of {len(ids):,} cases. The first:\n{text}"
            pytest.fail(text, pytrace=False)
        if refused := [result for result in results if result.status == "refused"]:
            pytest.skip(skip_text(refused[0]))

    def _case_checks(self) -> list[Check]:
        """List the cases without calling the port."""
        pair, place = self._pair, Place(self._root, self._root, is_configured=False)
        try:
            with Port(self._function or pair.port, self._root, pair.timeout, self._hosts) as port:
                plan = make_plan(pair, place, port, RECORDED, Sessions(RECORDED))
        except CouldNotCheck:
            return []  # The verdict's check fails, and says why.
        forms = filter(plan.scope.is_wanted, form_cases(plan.offer.cases, pair.container or "arrays"))
        cases, checks = [*plan.cases, *forms], []
        own = [case.id for case in cases if case.source == "own"]
        if len(own) > MOST_OWN_TESTS:
            checks.append(Check(ALL_OWN_CASES, partial(self._check_cases, *own)))
            cases = [case for case in cases if case.source != "own"]
        return checks + [Check(case.id, partial(self._check_cases, case.id)) for case in cases]

    def collect(self) -> list[Check]:
        return [Check("verdict", self._check_verdict), *self._case_checks()]


def _test_name(pair: Pair) -> str:
    port, against, settings = name_of_pair(pair)
    return "/".join(filter(None, [port, against, ",".join(settings)]))


def configured_checks(root: Path, hosts: Hosts) -> list[Check]:
    """Return the checks of every pair in pyproject.toml, each under its pair's name."""
    pairs = required_pairs(root)
    return [
        Check(f"{name}/{check.id}", check.run)
        for pair, name in zip(pairs, unique(map(_test_name, pairs)), strict=True)
        for check in PairChecks(pair, root, hosts).collect()
    ]


def as_test(checks: list[Check]) -> Callable[..., None]:
    # pytest splits a test's address at "::", so an id that held it could not be selected.
    ids = unique(check.id.replace("::", ".") for check in checks)

    @pytest.mark.parametrize("check", [check.run for check in checks], ids=ids)
    def test_parity(check: Callable[[], None]) -> None:
        check()

    return test_parity
