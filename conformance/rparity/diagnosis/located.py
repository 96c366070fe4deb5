"""The lines at fault, case by case, and how they stand against the general causes."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

from rparity.core.result import Cause
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.lines import Lines, find_check, find_lines
from rparity.diagnosis.patterns import REFERENCE_REFUSES
from rparity.oracles.oracle import Oracle


class Located:
    """`general` gives the causes that a case has without any line."""

    def __init__(
        self,
        observations: Sequence[Observation],
        oracle: Oracle | None,
        general: Callable[[Observation], Sequence[Cause]],
    ) -> None:
        self._observations, self._general = observations, general
        self._near_misses = oracle.near_misses if oracle else None
        self._is_live = oracle is not None and oracle.takes_new_input
        self._hashes = {seen.case.hash for seen in observations}
        self.leaves_out = cache(self._leaves_out)
        self.with_check = cache(self._with_check)

    @cached_property
    def _lines(self) -> Lines:
        if not self._near_misses:
            return Lines()
        return find_lines(self._near_misses, self._observations, self._is_live)

    def causes_of(self, seen: Observation) -> tuple[Cause, ...]:
        """A case that came after the search, such as a shrunk one, is held against the same near misses."""
        if seen.case.hash not in self._hashes and self._lines.by_case and self._near_misses:
            return self._lines.for_new_case(seen, self._near_misses)
        return self._lines.by_case.get(seen.case.hash, ())

    @cached_property
    def is_proved(self) -> bool:
        return all(cause.acceptable for causes in self._lines.by_case.values() for cause in causes)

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
