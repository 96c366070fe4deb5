"""Close in on the inputs at which one of an R function's tests changes its answer."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rparity.core.case import Case
from rparity.inputs.invented import blend
from rparity_fixtures import RValue

_HALVINGS = 22
_MOST_BOUNDARIES = 16
_PAIRS_EACH = 2
_LARGEST = 400

# For each case: what each test of a single value came to, and the answer itself if it is a label.
Decisions = Mapping[Hashable, Hashable]


@dataclass
class _Bracket:
    """The decision `key` is `start`'s up to `low` of the way to `end`, and another at `high`."""

    key: Hashable
    decision: Hashable
    start: Case
    end: Case
    low: float = 0.0
    high: float = 1.0

    def at(self, share: float) -> Case:
        return replace(self.start, arguments=blend(self.start.arguments, self.end.arguments, share))


def _shape(case: Case) -> Hashable:
    def of(value: RValue) -> Hashable:
        if value.type == "list":
            return tuple(map(of, value.values))
        return value.digest if value.scalar else (value.type, len(value))

    return case.private, tuple((name, of(value)) for name, value in case.arguments.items())


def _brackets(cases: Sequence[Case], decisions: Sequence[Decisions]) -> Iterator[_Bracket]:
    waiting: dict[Hashable, dict[Hashable, list[Case]]] = {}
    found: dict[Hashable, int] = {}
    for case, decided in zip(cases, decisions, strict=True):
        shape = _shape(case) if decided and case.size <= _LARGEST else None
        for key, decision in decided.items() if shape else ():
            others = waiting.setdefault((shape, key), {})
            for other_decision, starts in others.items():
                crossing = key, frozenset((decision, other_decision))
                if other_decision != decision and starts and found.get(crossing, 0) < _PAIRS_EACH:
                    found[crossing] = found.get(crossing, 0) + 1
                    yield _Bracket(key, other_decision, starts.pop(0), case)
                    break
            else:
                others.setdefault(decision, []).append(case)


def beside_boundaries(
    cases: Sequence[Case], decide: Callable[[Sequence[Case]], Sequence[Decisions]]
) -> list[Case]:
    """Return cases just on either side of each boundary that lies between two of `cases`."""
    brackets = list(_brackets(cases, decide(cases)))[:_MOST_BOUNDARIES]
    ends = decide([bracket.at(1) for bracket in brackets])
    brackets = [item for item, end in zip(brackets, ends, strict=True) if end.get(item.key) != item.decision]
    for _ in range(_HALVINGS if brackets else 0):
        middles = [(bracket.low + bracket.high) / 2 for bracket in brackets]
        decided = decide([bracket.at(middle) for bracket, middle in zip(brackets, middles, strict=True)])
        for bracket, middle, decision in zip(brackets, middles, decided, strict=True):
            if decision.get(bracket.key) == bracket.decision:
                bracket.low = middle
            else:
                bracket.high = middle
    return [
        replace(
            bracket.at(share),
            id=f"{bracket.start.id.rpartition('/')[0]}/{side}-boundary-{number}",
            tags=tuple(sorted({*bracket.start.tags, "limits"} - {"clean"})),
        )
        for number, bracket in enumerate(brackets, start=1)
        for side, share in (("before", bracket.low), ("past", bracket.high))
    ]
