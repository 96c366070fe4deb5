"""Causes that show when one side gets the input in other words: labels exchanged, or an option left out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.result import Cause
from rparity.core.tolerance import allowing_as
from rparity.diagnosis.hypothesis import Ask, Observation
from rparity.diagnosis.predictors import Predictor
from rparity_fixtures import RValue

_MOST_TRIED = 60
_FEWEST_MENDED = 3

# Tells whether a cause holds of a case, or gives None where it does not apply.
Test = Callable[[Observation], bool | None]

_FLIPPED = Cause(
    "labels-flipped",
    "The port gives the reference's answer once the two labels are exchanged in its input.",
    "Take the same positive class: often a factor's first level in R, and 1 in scikit-learn (pos_label).",
)


def _flipped(vector: RValue, texts: Sequence[str]) -> RValue | None:
    """Return a vector with its two labels exchanged, or None if it holds anything else."""
    if vector.is_factor:
        return vector.holding(3 - vector.values) if len(vector.texts("levels")) == 2 else None
    if vector.type == "character" and len(texts) == 2:
        other = dict(zip(texts, reversed(texts), strict=True))
        return vector.holding(map(other.get, vector.values))
    if vector.is_quantity and np.isin(vector.values[~np.isnan(vector.values)], (0, 1)).all():
        return vector.holding(1 - vector.values)
    return None


def _with_labels_flipped(case: Case, count: int) -> Case | None:
    """Exchange the labels in the first `count` vectors."""
    worded = (vector for vector in case.vectors if vector.type == "character")
    texts = list({text for vector in worded for text in vector.values if text is not None})
    flipped = [other for vector in case.vectors[:count] if (other := _flipped(vector, texts)) is not None]
    return case.with_vectors([*flipped, *case.vectors[count:]], "~flipped") if len(flipped) == count else None


class Rephrasing:
    def __init__(
        self, observations: Sequence[Observation], predictor_for: Callable[[Case], Predictor], ask: Ask
    ) -> None:
        self._predictor_for, self._ask = predictor_for, ask
        ordinary = (seen for seen in observations if seen.case.is_ordinary and not seen.has_error)
        self._ordinary = sorted(ordinary, key=lambda seen: seen.case.size)
        self._flips = cache(lambda count: self._is_proved(lambda seen: self._mends_flip(seen, count)))
        self._ignores = cache(lambda name: self._is_proved(lambda seen: self._equals_without(seen, name)))

    def _is_proved(self, test: Test) -> bool:
        """It must hold on the ordinary cases that it applies to, and mend several with unlike answers."""
        mended = []
        for agreeing in (False, True):
            tried = 0
            for seen in self._ordinary:
                if seen.agrees != agreeing or tried >= _MOST_TRIED or (holds := test(seen)) is None:
                    continue
                if not holds:
                    return False
                tried += 1
                if not agreeing:
                    mended.append(seen.expected.value)
        return len(mended) >= _FEWEST_MENDED and len(set(mended)) > 1

    def _mends_flip(self, seen: Observation, count: int) -> bool | None:
        if not (flipped := _with_labels_flipped(seen.case, count)):
            return None
        return agree(seen.expected, self._ask([flipped])[0])

    def _equals_without(self, seen: Observation, option: str) -> bool | None:
        case = seen.case
        if option not in case.arguments:
            return None
        others = {name: value for name, value in case.arguments.items() if name != option}
        bare = replace(case, id=f"{case.id}~without-{option}", arguments=others)
        answer = self._predictor_for(bare).predict(bare, {})
        return None if answer is None else agree(allowing_as(answer, seen.expected), seen.got)

    def causes_of(self, seen: Observation) -> list[Cause]:
        if seen.got.error is not None:
            return []
        for count in (2, 1):  # Two vectors of labels, or labels and scores.
            applies = seen.expected.error is None and _with_labels_flipped(seen.case, count)
            if applies and self._flips(count) and self._mends_flip(seen, count):
                return [_FLIPPED]
        for option in seen.case.arguments:
            if option not in seen.case.data and self._ignores(option) and self._equals_without(seen, option):
                sentence = f"The port gives what the reference gives when {option} is left out."
                return [Cause(f"{option}-ignored", sentence, f"Use {option} as the reference does.")]
        return []
