"""The lines at fault, case by case, and how they stand against the general causes."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

from rparity.core.result import Cause
from rparity.diagnosis.hypothesis import Ask, Observation
from rparity.diagnosis.lines import Lines, find_check, find_lines
from rparity.diagnosis.patterns import REFERENCE_REFUSES
from rparity.oracles.oracle import Oracle

_MOST_HELD_OUT = 1000
_LARGEST_HELD_OUT = 200  # Values.


class Located:
    """`general` gives the causes that a case has without any line."""

    def __init__(
        self,
        observations: Sequence[Observation],
        oracle: Oracle | None,
        general: Callable[[Observation], Sequence[Cause]],
        ask: Ask | None,
    ) -> None:
        self._observations, self._general, self._oracle, self._ask = observations, general, oracle, ask
        self._near_misses = oracle.near_misses if oracle else None
        self._is_live = oracle is not None and oracle.takes_new_input
        self._hashes = {seen.case.hash for seen in observations}
        self.leaves_out = cache(self._leaves_out)
        self.with_check = cache(self._with_check)

    @cached_property
    def _lines(self) -> Lines:
        if not (self._oracle and self._near_misses):
            return Lines()
        jumps = self._oracle.hangs_on_last_bit
        steady = [seen for seen in self._observations if not jumps(seen.case)]
        delicate = [seen for seen in self._observations if jumps(seen.case)]
        return find_lines(self._near_misses, steady, self._is_live, self._held_out, delicate)

    def _held_out(self) -> list[Observation]:
        """Run the port on cases that had no part in the search, so that a chance fit is found out."""
        if not (self._oracle and self._ask):
            return []
        cases = [case for case in self._oracle.unused_cases() if case.is_ordinary or "limits" in case.tags]
        cases = [case for case in cases if case.size <= _LARGEST_HELD_OUT and "optional" not in case.tags]
        cases = cases[:: len(cases) // _MOST_HELD_OUT + 1]
        self._oracle.look_closer(cases)
        observations = map(Observation, cases, self._oracle.answer(cases), self._ask(cases))
        return [seen for seen in observations if seen.got.has_value and seen.expected.has_value]

    def causes_of(self, seen: Observation) -> tuple[Cause, ...]:
        """A case that came after the search, such as a shrunk one, is held against the same near misses."""
        if seen.case.hash not in self._hashes and self._lines.by_case and self._near_misses:
            return self._lines.for_new_case(seen, self._near_misses)
        return self._lines.by_case.get(seen.case.hash, ())

    @cached_property
    def is_proved(self) -> bool:
        return all(cause.acceptable for causes in self._lines.by_case.values() for cause in causes)

    @cached_property
    def explains_all(self) -> bool:
        """Whether the near misses explain every case that general causes do."""
        left = (seen for seen in self._observations if not (seen.agrees or self.causes_of(seen)))
        return not any(seen.got.has_value and self._general(seen) for seen in left)

    @cached_property
    def comes_first(self) -> bool:
        """Near misses do where they are the truer account, or explain cases that nothing else does."""
        explained = (seen for seen in self._observations if seen.case.hash in self._lines.by_case)
        return self._lines.overrides or (self.is_proved and not all(map(self._general, explained)))

    def _with_check(self, pattern: Cause) -> Cause:
        """A pattern of inputs that only R refuses gains the check that refuses them."""
        if not self._near_misses or pattern.id not in REFERENCE_REFUSES:
            return pattern
        wrong = (seen for seen in self._observations if not seen.agrees)
        refused = [seen for seen in wrong if pattern in self._general(seen)[:1]]
        if not (check := find_check(self._near_misses, refused)):
            return pattern
        return pattern._replace(sentence=f"{pattern.sentence} See {check.place}.", place=check.place.where)

    def _leaves_out(self, pattern: Cause) -> bool:
        """Tell whether the lines miss some of a pattern's cases, and so fit the others only by chance."""
        missed = (seen for seen in self._observations if not (seen.agrees or self.causes_of(seen)))
        return not self._lines.overrides and any(pattern in self._general(seen) for seen in missed)


def with_line(general: Sequence[Cause], lines: Sequence[Cause]) -> Sequence[Cause]:
    """A general cause keeps its id, and gains the line that predicts the same."""
    if len(general) == len(lines) == 1 and lines[0].acceptable:
        sentence = f"{general[0].sentence} See {lines[0].sentence}"
        return [general[0]._replace(sentence=sentence, place=lines[0].place)]
    return general
