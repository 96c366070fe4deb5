"""A live R function's own answers, each with how far rounding can move it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rparity.core.case import Case
from rparity.core.progress import tracked
from rparity.core.tolerance import ROUNDING
from rparity.oracles.sites import solves_equations, sum_shakers, term_shakers
from rparity_fixtures import Outcome, RValue
from rparity_reference.laboratory import Laboratory, was_stopped


def _with_allowances(outcome: Outcome, moves: Any) -> Outcome:
    """Share out one move for each number among the answer's vectors. Two digits of each are enough."""
    sizes = [len(leaf) for leaf in outcome.value.leaves() if leaf.is_numeric]
    if not moves.any() or sum(sizes) != len(moves):
        return outcome
    parts = iter(np.split(np.array([float(f"{move:.1e}") for move in moves.tolist()]), np.cumsum(sizes)))

    def allow(leaf: RValue) -> RValue:
        own = next(parts) if leaf.is_numeric else 0.0
        return replace(leaf, allowance=own) if leaf.is_quantity and np.any(own) else leaf

    return outcome.holding(outcome.value.map_leaves(allow))


class Answerer:
    def __init__(self, laboratory: Laboratory, timeout: float) -> None:
        self._laboratory, self._timeout = laboratory, timeout
        self.answers: dict[str, Outcome] = {}
        self.jumps: dict[str, bool] = {}
        self._measured: set[str] = set()

    def ask(self, cases: Sequence[Case]) -> None:
        """Have R answer, with no guard and with the whole time limit."""
        new = [case for case in cases if case.hash not in self.answers]
        outcomes = tracked(self._laboratory.answer(new), "Asking R", len(new))
        self.answers.update(zip((case.hash for case in new), outcomes, strict=True))

    def attempt(self, cases: Sequence[Case], limit: float | None = None) -> list[Case]:
        """Return the cases that R answers soon, and without trying to do harm."""
        new = [case for case in cases if case.hash not in self.answers]
        outcomes = self._laboratory.answer(new, min(limit or self._laboratory.limit, self._timeout / 2))
        for case, outcome in zip(new, tracked(outcomes, "Trying inputs", len(new)), strict=True):
            if not was_stopped(outcome):
                self.answers[case.hash] = outcome
        return [case for case in cases if case.hash in self.answers]

    def find_jumps(self, cases: Sequence[Case]) -> None:
        new = [case for case in cases if case.hash not in self.jumps]
        edits = sum_shakers(self._laboratory.units)
        found = (
            self._laboratory.find_jumps(edits, new, ROUNDING / 4, self._timeout / 12)
            if edits
            else [False] * len(new)
        )
        self.jumps.update(zip((case.hash for case in new), found, strict=True))

    def measure(self, cases: Sequence[Case]) -> None:
        new = list(
            {
                c.hash: c for c in cases if c.hash not in self._measured and self.answers[c.hash].has_value
            }.values()
        )
        edits = term_shakers(self._laboratory.units)
        moves = self._laboratory.measure_allowances(
            edits, new, ROUNDING, self._timeout / 12, solves_equations(self._laboratory.units)
        )
        for case, own in zip(new, moves, strict=True):
            self._measured.add(case.hash)
            self.answers[case.hash] = _with_allowances(self.answers[case.hash], own)
