"""Choose the cases for an R function: those that run each branch, and tell each near miss from it."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.progress import tracked
from rparity.core.study import Branch, NearMiss
from rparity.oracles.boundaries import Decisions, beside_boundaries
from rparity.oracles.effort import Effort
from rparity.oracles.near_misses import Variant
from rparity.oracles.oracle import Request
from rparity.oracles.sites import Marks, Namer, checking_units, is_guard, marks_for, place_of, yields_value
from rparity_fixtures import Outcome
from rparity_reference.code import Node
from rparity_reference.laboratory import Laboratory, was_stopped

_TELLING = 4  # Cases that are noted for each near miss.
_PROMOTED = 2  # Spare cases are added until a near miss has this many.
_HARSH = frozenset({"empty", "infinite", "unequal-lengths"})
_LONG = 1000


@dataclass
class Exploration:
    """`cases` will be run, and `spare` ones join them if they are needed. R has answered all of both."""

    laboratory: Laboratory
    request: Request
    effort: Effort
    answers: dict[str, Outcome]
    cases: list[Case]
    spare: list[Case]
    guarded: bool
    marks: Marks = field(init=False)
    reached: dict[str, frozenset[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.marks = marks_for(self.laboratory.units)

    def _ordered(self) -> list[Case]:
        """Return every case, the best witnesses first: wanted, public, already chosen, ordinary and small."""
        chosen = set(self.cases)

        def rank(case: Case) -> tuple[bool | int, ...]:
            is_wanted = self.request.is_wanted(case)
            return not is_wanted, case.private, case not in chosen, case.size > _LONG, not case.is_ordinary

        return sorted([*self.cases, *self.spare], key=rank)

    def _promote(self, cases: Sequence[Case]) -> None:
        promoted = set(cases) - set(self.cases)
        self.cases += [case for case in self.spare if case in promoted]
        self.spare = [case for case in self.spare if case not in promoted]

    def _has_value(self, case: Case) -> bool:
        return self.answers[case.hash].error is None

    def _marks_of(self, cases: Sequence[Case]) -> list[frozenset[int]]:
        new = [case for case in cases if case.hash not in self.reached]
        found = self.laboratory.find_marks(self.marks.edits, new, self.guarded)
        self.reached.update(zip((case.hash for case in new), found, strict=True))
        return [self.reached[case.hash] for case in cases]

    def _decide(self, cases: Sequence[Case]) -> list[Decisions]:
        decisions: list[Decisions] = []
        outcomes = list(self.laboratory.answer(cases, self.laboratory.limit))
        for outcome, reached in zip(outcomes, self._marks_of(cases), strict=True):
            decided: dict[Hashable, Hashable] = {
                mark: mark in reached
                for mark in self.marks.tests.values()
                if (mark in reached) != (mark + 1 in reached)
            }
            value = outcome.value
            if len(value) == 1 and (value.type in ("logical", "character") or value.is_factor):
                decided["answer"] = value.digest
            decisions.append(decided if outcome.error is None else {})
        return decisions

    def near_boundaries(self) -> list[Case]:
        ordinary = [
            case for case in self._ordered() if case.is_made_up and case.is_ordinary and case.size <= _LONG
        ]
        return beside_boundaries([case for case in ordinary if self.request.is_in_claim(case)], self._decide)

    def _with_values(self) -> list[Case]:
        cases = [case for case in self._ordered() if self._has_value(case)]
        return [
            case for case in cases if case.source != "own" or case.size <= 100 * _LONG or len(cases) < 10
        ][:5000]

    @cached_property
    def _yielding(self) -> list[Node]:
        """The branches and helpers that yield a value."""
        checking, whole = checking_units(self.laboratory.units), self.laboratory.units[0].body
        nodes = (node for node in self.marks.branches if node is not whole and node.unit not in checking)
        return list(filter(yields_value, nodes))

    def running(self, branch: Node, cases: Sequence[Case]) -> list[Case]:
        mark, _ = self.marks.branches[branch]
        return [case for case, marks in zip(cases, self._marks_of(cases), strict=True) if mark in marks]

    def unreached(self) -> list[Node]:
        """Return the branches of the user's own files that no case runs."""
        cases = self._with_values()
        return [node for node in self._yielding if node.unit.file and not self.running(node, cases)]

    def branches(self, root: Path) -> list[Branch]:
        """Return each branch that yields a value, having added a case for it where one was needed."""
        cases, namer, branches = self._with_values(), Namer(), []
        self._marks_of(cases)  # The marks of every case say later which nodes ran.
        for node in self._yielding:
            running, (_, code) = self.running(node, cases)[:_TELLING], self.marks.branches[node]
            if sum(case in self.cases for case in running) < _PROMOTED:
                self._promote(running[:_PROMOTED])
            ids = tuple(case.id for case in running if case in self.cases)
            if ids or self._is_outermost(node):
                id_ = namer.id("branch-not-run", node.unit, code)
                branches.append(Branch(id_, place_of(node, root, code), ids))
        self._try_checks()
        return branches

    def _try_checks(self) -> None:
        """Add made-up data that R refuses, where no case yet takes a test in a check that way."""
        ways = [mark + way for node, mark in self.marks.tests.items() if is_guard(node) for way in (0, 1)]
        refused = [
            case for case in self._ordered() if not self._has_value(case) and self.request.is_wanted(case)
        ]
        refused = [case for case in refused if "options" not in case.tags and case.size <= _LONG]
        # Without its own check, a port refuses some unequal lengths and takes others.
        self._promote([case for case in refused if "unequal-lengths" in case.tags])
        if not ways or not refused:
            return
        reached = self._marks_of(refused)
        taken = frozenset().union(*(self.reached.get(case.hash, ()) for case in self.cases))
        for mark in ways:
            if mark not in taken:
                self._promote(
                    [case for case, marks in zip(refused, reached, strict=True) if mark in marks][:1]
                )

    def _is_outermost(self, node: Node) -> bool:
        """A branch inside one that never ran says nothing new."""
        every = frozenset().union(*self.reached.values())
        return node.parent is None or self.marks.has_run(node.parent, every)

    def nodes_that_ran(self, nodes: Sequence[Node]) -> list[Node]:
        wanted = (
            self.reached.get(case.hash, frozenset()) for case in self.cases if self.request.is_wanted(case)
        )
        every = frozenset().union(*wanted)
        return [node for node in nodes if self.marks.has_run(node, every)]

    def _searches(self, variants: Sequence[Variant]) -> Iterator[list[Case]]:
        """Yield the cases to try on each variant. Made-up data that R refuses counts only for a check."""
        wanted = [
            case for case in self._ordered() if self.request.is_wanted(case) and case.size <= 300 * _LONG
        ]
        most = max(3 * self.effort.altered_calls // max(len(variants), 1), 4)
        chosen = set(self.cases)
        fair = [
            case
            for case in wanted
            if case in chosen or (self._has_value(case) and _HARSH.isdisjoint(case.tags))
        ]
        orders = {
            "check": _spread([c for c in wanted if self._has_value(c) or "options" not in c.tags], most),
            "sought": _spread(fair, most),
            "other": _spread([case for case in fair if case in chosen], most),
        }
        for variant in variants:
            yield orders["check" if variant.in_guard else "sought" if variant.sought else "other"]

    def tell(self, variants: Sequence[Variant]) -> dict[NearMiss, dict[Case, Outcome]]:
        """Return, for each near miss that counts, its answers on the first cases that tell it from R."""
        variants = variants[: self.effort.altered_calls // _TELLING]
        by_hash = {case.hash: case for case in reversed(self._ordered()) if self.request.is_wanted(case)}
        searches = list(zip((variant.edits for variant in variants), self._searches(variants), strict=True))
        found = tracked(self.laboratory.find_telling(searches, _TELLING), "Trying near misses", len(searches))
        told, chosen = {}, set(self.cases)
        for variant, outcomes in zip(variants, list(found), strict=True):
            telling = {
                by_hash[key]: got for key, got in outcomes.items() if not agree(self.answers[key], got)
            }
            if any(map(was_stopped, telling.values())):
                continue
            if (
                len(telling) == _TELLING
                and all(got.error is not None for got in telling.values())
                and not variant.in_guard
            ):
                continue  # It is no working function, and so no port could be like it.
            for case in telling:
                public = sum(other in chosen and not other.private for other in telling)
                if case not in chosen and public < _PROMOTED:
                    chosen.add(case)
            if telling or not variant.unlikely:
                told[variant.miss] = {case: got for case, got in telling.items() if case in chosen}
        self._promote(list(chosen))
        return told


def _spread(cases: list[Case], most: int) -> list[Case]:
    """Return the first few cases, and then others from all over the list."""
    if len(cases) <= most:
        return cases
    first = min(_TELLING, most // 2)
    step = (len(cases) - first) / (most - first)
    return cases[:first] + [cases[first + int(place * step)] for place in range(most - first)]
