"""Find the one or two near misses that predict a port on every case, and so the lines at fault."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from rparity.core.comparison import agree
from rparity.core.result import Cause
from rparity.core.study import Combination, NearMiss, NearMisses
from rparity.core.tolerance import RELATIVE, allowing_as
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.output import finite
from rparity.oracles.changes import Slip
from rparity_fixtures import Outcome

_WITNESSES = 6
_MOST_PAIRS = 4000
_MOST_PROVED = 12  # Candidates that are tried on every case.
_FIRST_SIEVE = 3  # Agreements that every candidate is tried on, when there are too many.
_MOST_CASES = 1500
_FEWEST_RECALLED = 2
_FEW_ANSWERS = 3
_FEWEST_OF_FEW_ANSWERS = 3
_SMALL = 1000  # Values. A near miss can make a loop quadratic, so the many are tried on small cases only.
# Terms may cancel in an altered function that do not in R's own. Such a case neither proves nor disproves.
_CANCELLING = 1e-8
_NOISE = 1e-14
_BY_ROUNDING = frozenset({"last-bit", "overflow"})
# A port and a near miss that make the same mistake can still part on such input, each in its own language.
_HARSH = _BY_ROUNDING | {"infinite", "empty"}


@dataclass(frozen=True)
class Lines:
    """`by_case` has, by the hash of each input that is explained, the causes that it needs."""

    by_case: dict[str, tuple[Cause, ...]] = field(default_factory=dict)
    overrides: bool = False
    parts: dict[Combination, tuple[Cause, ...]] = field(
        default_factory=dict
    )  # What was proved, and each of its members alone.

    def for_new_case(self, seen: Observation, near_misses: NearMisses) -> tuple[Cause, ...]:
        outcomes = near_misses.predict(list(self.parts), [seen.case])
        fitting = [
            causes for causes, [got] in zip(self.parts.values(), outcomes, strict=True) if _fits(seen, got)
        ]
        return fitting[-1] if fitting else ()


def _fits(seen: Observation, predicted: Outcome | None, relative: float = RELATIVE) -> bool:
    return predicted is not None and agree(allowing_as(predicted, seen.expected), seen.got, relative)


def _is_noise(*outcomes: Outcome) -> bool:
    """Tell whether each is a single number that may be all that is left of terms that cancelled."""
    return all(len(got.values) == len(finite(got)) == 1 and abs(finite(got)[0]) < _NOISE for got in outcomes)


def contradicts(seen: Observation, predicted: Outcome | None) -> bool:
    """Tell whether an outcome disproves a prediction. At an edge, the port may have another fault besides."""
    if seen.case.is_ordinary and seen.got.error is not None and seen.expected.error is None:
        return True  # Any broken code would predict that.
    if predicted is None or _fits(seen, predicted):
        return False
    if _is_noise(seen.got, predicted):
        return False
    if not seen.agrees and (
        _fits(seen, predicted, _CANCELLING) or not _BY_ROUNDING.isdisjoint(seen.case.tags)
    ):
        return False
    if seen.agrees or (seen.case.is_ordinary and seen.expected.error is None):
        return True
    return seen.got.has_value and seen.expected.error is None and not agree(seen.expected, predicted)


def _disproves(seen: Observation, predicted: Outcome | None) -> bool:
    return _HARSH.isdisjoint(seen.case.tags) and contradicts(seen, predicted)


def _cause(miss: NearMiss, ties: Sequence[NearMiss] = ()) -> Cause:
    sentence = f"{miss.place}: the port {miss.does}."
    place = miss.place
    branches = [other for other in ties if other.id.startswith(("branch-dropped:", "branch-always:"))]
    if miss.id.startswith("option-ignored:") and branches:  # Its use says more than its declaration.
        place = branches[0].place
        sentence += f" See {place}: the port {branches[0].does}."
    return Cause(miss.id, sentence, miss.fix, ties=tuple(other.id for other in ties), place=place.where)


class _Search:
    def __init__(self, near_misses: NearMisses, observations: Sequence[Observation]) -> None:
        self._near_misses = near_misses
        ordered = sorted(
            observations, key=lambda seen: (seen.agrees, not seen.case.is_ordinary, seen.case.size)
        )
        self.seen = [
            *(seen for seen in ordered if not seen.agrees),
            *[seen for seen in ordered if seen.agrees][:_MOST_CASES],
        ]
        self.wrong = [seen for seen in self.seen if not seen.agrees]

    def predictions(
        self, some: Sequence[Combination], seen: Sequence[Observation]
    ) -> list[list[Outcome | None]]:
        if len(some) * len(seen) > self._near_misses.calls_left and len(some) > 1:
            some = some[: max(self._near_misses.calls_left // max(len(seen), 1), 0)]
        return self._near_misses.predict(some, [item.case for item in seen])

    def witnesses(self, explained: frozenset[Observation]) -> list[Observation]:
        """Return a few mismatches of different kinds, on which the port gave a value if it ever did."""
        open_ = [seen for seen in self.wrong if seen not in explained and seen.case.size < 5000]
        open_ = [seen for seen in open_ if seen.got.error is None] or open_
        open_ = [seen for seen in open_ if seen.case.size < _SMALL] or open_
        kinds = {(seen.case.tags, seen.got.has_value): seen for seen in reversed(open_)}
        return list(dict.fromkeys([*open_[:2], *reversed(kinds.values())]))[:_WITNESSES]

    def fixing(self, some: Sequence[Combination], witnesses: Sequence[Observation]) -> list[Combination]:
        """Return those that predict any of the witnesses, the ones that predict most first."""
        counts = {
            combination: sum(map(_fits, witnesses, outcomes))
            for combination, outcomes in zip(some, self.predictions(some, witnesses), strict=False)
        }
        return sorted((item for item, count in counts.items() if count), key=lambda item: -counts[item])

    def proved(self, some: Sequence[Combination]) -> dict[Combination, frozenset[Observation]]:
        """Return those that no case contradicts and that are known on every case, with what each explains."""
        small = [seen for seen in self.seen if seen.case.size < _SMALL]
        if len(some) > 10 * _MOST_PROVED:  # Any broken code predicts a NaN, but spoils the agreements too.
            agreed = [seen for seen in small if seen.agrees and seen.expected.has_value][:_FIRST_SIEVE]
            sieved = zip(some, self.predictions(some, agreed), strict=False)
            some = [item for item, got in sieved if not any(map(_disproves, agreed, got))]
        for sample in (small[:: max(len(small) // 25, 1)], self.seen):  # Most fail on a few cases already.
            some = some[:_MOST_PROVED] if sample is self.seen else some[: 10 * _MOST_PROVED]
            outcomes = dict(zip(some, self.predictions(some, sample), strict=False))
            some = [item for item, got in outcomes.items() if not any(map(_disproves, sample, got))]
        doubts = {item: sum(map(contradicts, self.seen, outcomes[item])) for item in some}
        return {
            item: frozenset(
                seen for seen, got in zip(self.wrong, outcomes[item], strict=False) if _fits(seen, got)
            )
            for item in some
            if doubts[item] == min(doubts.values())
            and all(
                got is not None
                for seen, got in zip(self.seen, outcomes[item], strict=True)
                if seen.case.is_ordinary and seen.case.source != "fuzz" and seen.case.size < _SMALL
            )
        }

    def _combinable(self) -> list[Combination]:
        return [(miss,) for miss in self._near_misses.candidates() if not isinstance(miss, Slip)]

    def pairs(self, fixers: Sequence[Combination], witnesses: Sequence[Observation]) -> Iterator[Combination]:
        """Yield pairs of which one mends some cases, then those of which both matter on the first witness."""
        singles = self._combinable()
        yield from ((*fixer, *other) for fixer in fixers[:4] for other in singles if other != fixer)
        first = witnesses[0]
        outcomes = self.predictions(singles, [first])
        moving = [
            miss
            for (miss,), [got] in zip(singles, outcomes, strict=False)
            if got and got.error is None and not agree(first.expected, got)
        ]
        yield from combinations(moving, 2)
        # A port may treat gaps otherwise than R in a way that shows only once another fault lets them in.
        hidden = [single for single in singles if single[0].overrides]
        yield from ((*one, *other) for other in hidden for one in singles if one != other)

    def best(self) -> list[Combination]:
        """Return the combination that explains most, and after it any that tie with it."""
        singles = [(miss,) for miss in self._near_misses.candidates()]
        if not (witnesses := self.witnesses(frozenset())):
            return []
        # A slip is never one of a pair, so it must predict whichever ordinary case is tried.
        ordinary = [seen for seen in witnesses if seen.case.is_ordinary][:1]
        fixers = self.fixing(self._combinable(), witnesses)
        slips: list[Combination] = [single for single in singles if isinstance(single[0], Slip)]
        slips = self.fixing(self.fixing(slips, ordinary) if ordinary else slips, witnesses)
        proved = self.proved(fixers) | self.proved(slips)
        if not proved:
            pairs = list(dict.fromkeys(self.pairs(fixers, witnesses)))[:_MOST_PAIRS]
            proved = self.proved(self.fixing(self.fixing(pairs, witnesses[:1]), witnesses))
        elif rest := self.witnesses(proved[first := max(proved, key=lambda item: len(proved[item]))]):
            pairs = [(*first, *other) for other in self._combinable() if other != first]
            proved |= self.proved(self.fixing(pairs, rest))
        self.explained = proved
        most = max(map(len, proved.values()), default=0)
        tied = [item for item, explained in proved.items() if explained and len(explained) == most]
        return [item for item in tied if len(item) == min(map(len, tied))]

    def recalled(self) -> Lines:
        """Name a near miss on the few cases that a recording has for it. That is too little to accept."""
        singles = [(miss,) for miss in self._near_misses.candidates()]
        matching = {}
        for (miss,), outcomes in zip(singles, self.predictions(singles, self.seen), strict=False):
            known = {seen: got for seen, got in zip(self.seen, outcomes, strict=True) if got is not None}
            if len({got.value for got in known.values()}) >= _FEWEST_RECALLED and all(
                map(_fits, known, known.values())
            ):
                matching[miss] = [seen for seen in known if not seen.agrees]
        if not matching:
            return Lines()
        first, *others = matching
        fix = f"{first.fix} The recording shows this on {len(matching[first])} cases; --live tries it on all."
        cause = _cause(first, others)._replace(fix=fix, acceptable=False)
        return Lines({seen.case.hash: (cause,) for seen in matching[first]}, first.overrides)


def _refuting(
    near_misses: NearMisses, tied: Sequence[Combination], held_out: Sequence[Observation]
) -> list[Observation]:
    """Return, for each combination, a few of these cases on which it is wrong."""
    outcomes = near_misses.predict(tied, [seen.case for seen in held_out])
    wrong = (
        [seen for seen, got in zip(held_out, own, strict=True) if _disproves(seen, got)] for own in outcomes
    )
    return list(dict.fromkeys(seen for own in wrong for seen in own[:2]))


def _may_fit_by_chance(
    near_misses: NearMisses, best: Combination, observations: Sequence[Observation]
) -> bool:
    """Where the answer is one of a few, such as yes or no, any mistake that changes it fits a case or two."""
    if len({seen.expected.value for seen in observations if seen.expected.has_value}) > _FEW_ANSWERS:
        return False
    wrong = [seen for seen in observations if not seen.agrees]
    [outcomes] = near_misses.predict([best], [seen.case for seen in wrong])
    return sum(map(_fits, wrong, outcomes)) < _FEWEST_OF_FEW_ANSWERS


def find_lines(
    near_misses: NearMisses,
    observations: Sequence[Observation],
    is_live: bool,
    held_out: Callable[[], Sequence[Observation]] = list,
    delicate: Sequence[Observation] = (),
) -> Lines:
    """What is found must also predict the cases `held_out`. `delicate` ones neither prove nor disprove."""
    observations = [seen for seen in observations if not seen.got.fault]
    search = _Search(near_misses, observations)
    further = held_out() if (tied := search.best()) else []
    while tied and (refuting := _refuting(near_misses, tied, further)):
        observations += refuting
        further = [seen for seen in further if seen not in refuting]
        search = _Search(near_misses, observations)
        tied = search.best()
    if not tied:
        return Lines() if is_live else search.recalled()
    best, *others = tied
    if is_live and _may_fit_by_chance(near_misses, best, [*observations, *further]):
        return Lines()
    causes = {
        miss: _cause(miss, [rival for other in others if (rival := _rival(other, best, miss))])
        for miss in best
    }
    explained, by_case = search.explained[best], {}
    parts = [best, *((miss,) for miss in best if len(best) > 1)]
    wrong = [seen for seen in search.wrong if seen in explained]
    wrong += [seen for seen in delicate if not seen.agrees]
    for part, outcomes in zip(parts, near_misses.predict(parts, [seen.case for seen in wrong]), strict=True):
        near_misses.keep(part)
        for seen, got in zip(wrong, outcomes, strict=True):
            if _fits(seen, got):
                by_case[seen.case.hash] = tuple(causes[miss] for miss in part)
    for other in others[:3]:
        near_misses.keep(other)
    named = {part: tuple(causes[miss] for miss in part) for part in parts}
    return Lines(by_case, any(miss.overrides for miss in best), named)


def find_check(near_misses: NearMisses, refused: Sequence[Observation]) -> NearMiss | None:
    """Return the check in the user's file without which R would give none of these errors."""
    refused = [seen for seen in refused if seen.case.size < _SMALL]
    checks: list[Combination] = [
        (miss,)
        for miss in near_misses.candidates()
        if miss.place.file and miss.id.startswith(("check-dropped:", "branch-dropped:"))
    ]
    for sample in (refused[:1], refused):
        outcomes = near_misses.predict(checks, [seen.case for seen in sample])
        checks = [
            check
            for check, gots in zip(checks, outcomes, strict=True)
            if gots
            and all(got and got.error != seen.expected.error for seen, got in zip(sample, gots, strict=True))
        ]
    if not checks:
        return None
    near_misses.keep(checks[-1])  # The parts of a check come after the whole.
    return checks[-1][0]


def _rival(other: Combination, best: Combination, miss: NearMiss) -> NearMiss | None:
    """Return what a tied combination has in place of `miss`."""
    return None if miss in other else next(item for item in other if item not in best)
