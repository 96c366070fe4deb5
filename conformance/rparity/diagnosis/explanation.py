"""The general causes of the cases that share one predictor: the best hypothesis, and the patterns."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache

from rparity.catalogue.choices import Choice
from rparity.core.case import Case
from rparity.core.result import Cause
from rparity.diagnosis.hypothesis import Ask, Hypothesis, Judge, Observation, reduced
from rparity.diagnosis.output import OUTPUT_FIELDS
from rparity.diagnosis.patterns import PORT_REFUSES, Pattern, find_patterns
from rparity.diagnosis.predictors import Predictor
from rparity.diagnosis.refusals import Refusals
from rparity.diagnosis.search import Search, is_clean
from rparity.diagnosis.transforms import TRANSFORM_FIELDS
from rparity.inputs.probes import complete_pairs, nonzero_actuals

_MOST_PROBES = 200
_MANY = 2000  # With more cases, trying to do without every change on each takes too long.
_SAMPLE = 150  # Of each: the cases that agree, and those that do not.


class Explanation:
    def __init__(
        self,
        predictor: Predictor,
        observations: Sequence[Observation],
        names: tuple[str, str],
        ask: Ask | None,
        accepted: frozenset[str],
    ) -> None:
        self.judge, self._names, self._ask = Judge(predictor), names, ask
        self._probes_left = _MOST_PROBES
        self.localised = lru_cache(_MOST_PROBES)(self._localise)
        self._observations = [seen for seen in observations if not seen.got.fault]
        self.refusals = Refusals(self._observations, predictor, ask, accepted)
        by_size = sorted(self._observations, key=lambda seen: (seen.case.is_made_up, seen.case.size))
        right = [seen for seen in by_size if seen.agrees][:_SAMPLE]
        self._wrong = wrong = [seen for seen in by_size if not seen.agrees][:_SAMPLE]
        self._search = Search(self.judge, [*right, *wrong], transforming=ask is not None)
        self.hypothesis: Hypothesis = {
            field: change
            for field, change in (self._search.run() if wrong else {}).items()
            if not (change.id in PORT_REFUSES and self.refusals.is_refuted(change.id))
        }
        self._cause = cache(self._describe)

    @cached_property
    def _patterns(self) -> list[Pattern]:
        return find_patterns(self._observations, *self._names)

    @cached_property
    def fits_clean(self) -> bool:
        return all(self.judge.fits(seen, self.hypothesis) for seen in self._observations if is_clean(seen))

    @property
    def has_transform(self) -> bool:
        return any(field in self.hypothesis for field in TRANSFORM_FIELDS)

    def patterns_of(self, seen: Observation) -> list[Cause]:
        """Return the causes that hold of every input of this one's kind, the broadest first."""
        covering = (pattern.cause for pattern in self._patterns if pattern.covers(seen))
        return [cause for cause in covering if not self.refusals.is_refuted(cause.id)]

    def needed(self, seen: Observation) -> list[Choice] | None:
        """Return the fewest changes of the hypothesis that explain `seen`, if it does."""
        if not self.judge.fits(seen, self.hypothesis):
            return None
        is_usual = len(self._observations) > _MANY and self.judge.fits(seen, self._usual)
        return list(self._fewest(seen, self._usual if is_usual else self.hypothesis).values())

    def _fewest(self, seen: Observation, hypothesis: Hypothesis) -> Hypothesis:
        for change in reversed(list(hypothesis.values())):
            if self.judge.fits(seen, rest := reduced(hypothesis, change)):
                hypothesis = rest
        return hypothesis

    @cached_property
    def _usual(self) -> Hypothesis:
        """What the first of the user's own mismatches needs. Most others need the same."""
        own = (seen for seen in self._observations if seen.case.source == "own" and not seen.agrees)
        first = next((seen for seen in own if self.judge.fits(seen, self.hypothesis)), None)
        return self._fewest(first, self.hypothesis) if first else self.hypothesis

    def causes_of(self, seen: Observation) -> list[Cause]:
        return [self._cause(change) for change in self.needed(seen) or ()]

    def _localise(self, seen: Observation) -> str | None:
        """Return the id that says which pairs the two treat differently, if they agree without those."""
        if not (self._ask and self.fits_clean):
            return None
        for id_, cleaned in (("missing-values-differ", complete_pairs), ("zeros-differ", nonzero_actuals)):
            probe = cleaned(seen.case)
            if self._probes_left and probe is not seen.case and len(probe.vectors[0]):
                self._probes_left -= 1
                expected, [got] = self.judge.predictor.predict(probe, {}), self._ask([probe])
                if expected and got.has_value and self.needed(Observation(probe, expected, got)) is not None:
                    return id_
        return None

    def _describe(self, change: Choice) -> Cause:
        subject, other = self._names
        ties = self._search.ties(self.hypothesis, change)
        alone = f"{subject} {change.does}."
        if change.field in OUTPUT_FIELDS or not (own := self.judge.predictor.counterpart(change)):
            return Cause(change.id, alone, change.fix, ties=ties)
        sentence, fix = f"{subject} {change.does}; {other} {_after(change, own)}.", own.fix
        shown = [(seen, needed) for seen in self._wrong if change in (needed := self.needed(seen) or [])]
        is_answered = any(seen.expected.error is None for seen, _ in shown)
        stops = any(
            seen.expected.error is not None and (needed == [change] or not is_answered)
            for seen, needed in shown
        )
        if stops and not _is_refusal(own):  # On the witness, it may stop before it does what `own` says.
            raising = f"Where {other} stops, raise an error."
            sentence, fix = alone, f"{own.fix} {raising}" if is_answered else raising
        return Cause(change.id, sentence, fix, ties=ties, alone=alone)


def explanations(
    observations: Sequence[Observation],
    predictor_for: Callable[[Case], Predictor],
    names: tuple[str, str],
    ask: Ask | None,
    accepted: frozenset[str],
) -> Callable[[Case], Explanation]:
    """Return a function that gives each case's explanation, which is sought when it is first needed."""
    groups: dict[Predictor, list[Observation]] = {}
    for seen in observations:
        groups.setdefault(predictor_for(seen.case), []).append(seen)
    under = cache(lambda predictor: Explanation(predictor, groups.get(predictor, []), names, ask, accepted))
    return lambda case: under(predictor_for(case))


def _is_refusal(choice: Choice) -> bool:
    value = choice.setting[choice.field]
    return value is True if choice.field == "undefined_stops" else str(value).startswith("refuse")


def _after(first: Choice, second: Choice) -> str:
    """Return what `second` does, with a pronoun for an object that `first` has just named."""
    verb, _, what = second.does.partition(" ")
    if what != first.does.partition(" ")[2]:
        return second.does
    return f"{verb} {'it' if what.endswith('input') else 'them'}"
