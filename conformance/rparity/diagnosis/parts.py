"""The named parts of a result, each of which can be diagnosed on its own."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from rparity.core.comparison import arranged_like
from rparity.core.result import Cause
from rparity.diagnosis.bounds import read_bound
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.predictors import part, part_names
from rparity.diagnosis.structure import kinds_of_difference
from rparity_fixtures import Outcome

_MOST_NAMES = 50


class Parts:
    def __init__(self, observations: Sequence[Observation]) -> None:
        self._observations = observations

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """The names of a result's parts, unless they come from the data, as the names of groups do."""
        names = Counter(part_names(seen.expected) for seen in self._observations if seen.expected.has_value)
        [(commonest, count)] = names.most_common(1) or [((), 0)]
        are_distinct = len(set(commonest)) == len(commonest)
        is_usual = count >= 0.9 * names.total()
        return commonest if is_usual and are_distinct and 1 < len(commonest) <= _MOST_NAMES else ()

    def differing(self, seen: Observation) -> list[tuple[str, Observation]]:
        """Return the parts that differ, if the result has the usual ones and only values differ."""
        if not self._names or part_names(seen.expected) != self._names:
            return []
        if not kinds_of_difference(seen) <= {"value", "levels"}:
            return []
        pieces = ((name, part_of(seen, name)) for name in self._names)
        return [(name, piece) for name, piece in pieces if not piece.agrees]


def part_of(seen: Observation, name: str) -> Observation:
    got, labels = arranged_like(seen.expected, seen.got), seen.expected.value.attributes
    if got.error is None and len(got.value) == len(seen.expected.value):
        got = got.holding(got.value.having({key: labels.get(key) for key in ("names", "dim", "dimnames")}))
    expected = Outcome(part(seen.expected, name).value, seen.expected.error, random=seen.expected.random)
    return Observation(seen.case, expected, part(got, name))


def of_part(cause: Cause, name: str) -> Cause:
    """A part's cause has the name after a colon. A bound is for the result as a whole."""
    if cause.bound is not None:
        return cause
    alone = f"For {name}: {cause.alone}" if cause.alone else ""
    return cause._replace(id=f"{cause.id}:{name}", sentence=f"For {name}: {cause.sentence}", alone=alone)


def accepted_for(accepted: frozenset[str], name: str) -> frozenset[str]:
    """Return the acceptances as the diagnosis of one part knows them."""
    own = (id_.removesuffix(f":{name}") for id_ in accepted if id_.endswith(f":{name}"))
    return frozenset([*own, *(id_ for id_ in accepted if read_bound(id_))])
