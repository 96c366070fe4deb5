"""The near misses of a live R function, for diagnosis."""

from collections.abc import Callable, Sequence
from functools import cached_property

from rparity.core.case import Case
from rparity.core.study import COMMONEST, Combination, NearMiss
from rparity.oracles.changes import Slip
from rparity.oracles.near_misses import Variant
from rparity_fixtures import Outcome
from rparity_reference.code import Edit
from rparity_reference.laboratory import Laboratory, was_stopped


class Altered:
    """`more` makes the variants that are tried only when a port has failed."""

    def __init__(
        self,
        laboratory: Laboratory,
        variants: Sequence[Variant],
        more: Callable[[], Sequence[Variant]],
        calls: int,
        port_constants: Sequence[float],
    ) -> None:
        self._port_sizes = set(map(abs, port_constants))
        self._laboratory, self._first, self._more = laboratory, variants, more
        self.calls_left = calls
        self.kept: list[Combination] = []
        self._known: dict[tuple[Combination, str], Outcome] = {}

    @cached_property
    def _variants(self) -> dict[NearMiss, Variant]:
        variants = sorted((*self._first, *self._more()), key=self._rank)
        return {variant.miss: variant for variant in variants}

    def _rank(self, variant: Variant) -> int:
        """Order those that fit equally. The port's own code says whether another constant is likely."""
        if isinstance(variant.miss, Slip):
            return 3
        if variant.constants is None:
            return 1
        old, new = map(abs, variant.constants)
        if new not in self._port_sizes:
            return 2
        return 1 if old in self._port_sizes or old in COMMONEST else 0

    def candidates(self) -> Sequence[NearMiss]:
        return list(self._variants)

    def edits_of(self, miss: NearMiss) -> Sequence[Edit]:
        return self._variants[miss].edits

    def _can_combine(self, combination: Combination) -> bool:
        """Two changes of one node would undo each other, unless one only wraps what the other leaves."""
        nodes = [(edit.unit, edit.path, edit.wraps) for edit in self._edits_together(combination)]
        return len(set(nodes)) == len(nodes)

    def _edits_together(self, combination: Combination) -> list[Edit]:
        edits = (edit for miss in combination for edit in self.edits_of(miss))
        return sorted(edits, key=lambda edit: edit.wraps)

    def predict(
        self, combinations: Sequence[Combination], cases: Sequence[Case]
    ) -> list[list[Outcome | None]]:
        new = [
            combination
            for combination in combinations
            if self._can_combine(combination)
            and any((combination, case.hash) not in self._known for case in cases)
        ]
        self.calls_left -= len(new) * len(cases)
        alterations = list(map(self._edits_together, new))
        for combination, outcomes in zip(
            new, self._laboratory.answer_altered(alterations, cases), strict=True
        ):
            self._known.update(
                ((combination, case.hash), got) for case, got in zip(cases, outcomes, strict=True)
            )
        known = (
            [self._known.get((combination, case.hash)) for case in cases] for combination in combinations
        )
        return [[None if got is None or was_stopped(got) else got for got in outcomes] for outcomes in known]

    def keep(self, combination: Combination) -> None:
        if combination not in self.kept:
            self.kept.append(combination)
