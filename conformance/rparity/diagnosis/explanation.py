"""The general causes of the cases that share one predictor: the best hypothesis, and the patterns."""

from collections.abc import Sequence
from functools import cache, cached_property

from rparity.catalogue.choices import Choice
from rparity.core.result import Cause
from rparity.diagnosis.hypothesis import Ask, Hypothesis, Judge, Observation, reduced
from rparity.diagnosis.patterns import PORT_REFUSES, Pattern, find_patterns
from rparity.diagnosis.predictors import Predictor
from rparity.diagnosis.refusals import Refusals
from rparity.diagnosis.search import Search, is_clean

_SAMPLE = 150  # Of each: the cases that agree, and those that do not.


class Explanation:
    def __init__(
        self,
        predictor: Predictor,
        observations: Sequence[Observation],
        names: tuple[str, str],
        ask: Ask | None,
    ) -> None:
        self.judge, self._names = Judge(predictor), names
        self._observations = [seen for seen in observations if not seen.got.fault]
        self.refusals = Refusals(self._observations, predictor, ask)
        by_size = sorted(self._observations, key=lambda seen: (seen.case.is_made_up, seen.case.size))
        right = [seen for seen in by_size if seen.agrees][:_SAMPLE]
        wrong = [seen for seen in by_size if not seen.agrees][:_SAMPLE]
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

    def patterns_of(self, seen: Observation) -> list[Cause]:
        """Return the causes that hold of every input of this one's kind, the broadest first."""
        covering = (pattern.cause for pattern in self._patterns if pattern.covers(seen))
        return [cause for cause in covering if not self.refusals.is_refuted(cause.id)]

    def needed(self, seen: Observation) -> list[Choice] | None:
        """Return the fewest changes of the hypothesis that explain `seen`, if it does."""
        if not self.judge.fits(seen, self.hypothesis):
            return None
        hypothesis = self.hypothesis
        for change in reversed(list(self.hypothesis.values())):
            if self.judge.fits(seen, rest := reduced(hypothesis, change)):
                hypothesis = rest
        return list(hypothesis.values())

    def causes_of(self, seen: Observation) -> list[Cause]:
        return [self._cause(change, seen.expected.error is not None) for change in self.needed(seen) or ()]

    def _describe(self, change: Choice, reference_stops: bool) -> Cause:
        subject, other = self._names
        ties = self._search.ties(self.hypothesis, change)
        alone = f"{subject} {change.does}."
        is_formula = change in self.judge.predictor.changes or "epsilon" in change.setting
        if not (own := self.judge.predictor.counterpart(change) if is_formula else None):
            return Cause(change.id, alone, change.fix, ties=ties)
        if reference_stops and not _is_refusal(own):  # It stops for another reason before it gets that far.
            fix = f"Raise an error where {other} does; the witness shows its message."
            return Cause(change.id, alone, fix, ties=ties, alone=alone)
        return Cause(
            change.id,
            f"{subject} {change.does}; {other} {_after(change, own)}.",
            own.fix,
            ties=ties,
            alone=alone,
        )


def _is_refusal(choice: Choice) -> bool:
    value = choice.setting[choice.field]
    return value is True if choice.field == "undefined_stops" else str(value).startswith("refuse")


def _after(first: Choice, second: Choice) -> str:
    """Return what `second` does, with a pronoun for an object that `first` has just named."""
    verb, _, what = second.does.partition(" ")
    if what != first.does.partition(" ")[2]:
        return second.does
    return f"{verb} {'it' if what.endswith('input') else 'them'}"
