"""Test a hypothesis, a set of changes to the reference, against what was observed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from rparity.catalogue.choices import Choice
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.tolerance import FLOAT32_RELATIVE, RELATIVE, allowing_as
from rparity.diagnosis import output, transforms
from rparity.diagnosis.predictors import Predictor, scaled
from rparity_fixtures import Outcome

Hypothesis: TypeAlias = Mapping[str, Choice]  # At most one change for each field.

Ask: TypeAlias = Callable[[Sequence[Case]], Sequence[Outcome]]  # Runs the port on further cases.

_CALL_COST = 3000  # A prediction costs about as much as this many more values in its input.


@dataclass(frozen=True, eq=False)
class Observation:
    case: Case
    expected: Outcome
    got: Outcome

    @cached_property
    def agrees(self) -> bool:
        return agree(self.expected, self.got)

    @property
    def has_error(self) -> bool:
        return self.expected.error is not None or self.got.error is not None


def extended(hypothesis: Hypothesis, changes: Iterable[Choice]) -> Hypothesis:
    return {**hypothesis, **{change.field: change for change in changes}}


def reduced(hypothesis: Hypothesis, change: Choice) -> Hypothesis:
    return {field: other for field, other in hypothesis.items() if other is not change}


class Judge:
    """Makes and remembers predictions, and counts the `work` that they took."""

    def __init__(self, predictor: Predictor) -> None:
        self.predictor = predictor
        self.work = 0
        self._known: dict[tuple[Case, frozenset[Choice]], Outcome | None] = {}
        self._fitting: dict[tuple[Observation, frozenset[Choice]], bool] = {}

    def same(self, first: Outcome | None, second: Outcome | None) -> bool:
        return first is not None and second is not None and agree(first, second)

    def _predict(self, case: Case, changes: frozenset[Choice]) -> Outcome | None:
        if (case, changes) not in self._known:
            self.work += _CALL_COST + case.size
            settings: dict[str, Any] = {
                key: value for change in changes for key, value in change.setting.items()
            }
            self._known[case, changes] = self.predictor.predict(case, settings)
        return self._known[case, changes]

    def unscaled(self, seen: Observation, hypothesis: Hypothesis) -> Outcome | None:
        """Predict with the hypothesis's changes to the formula, and none of those to the output."""
        changes = frozenset(
            change for field, change in hypothesis.items() if field not in output.OUTPUT_FIELDS
        )
        if not changes:
            return seen.expected
        if not self.same(self._predict(seen.case, frozenset()), seen.expected):
            return None  # The model is not this reference's here, so it proves nothing.
        predicted = self._predict(seen.case, changes)
        return (
            predicted
            if predicted is None or self.predictor.has_model
            else allowing_as(predicted, seen.expected)
        )

    def prediction(self, seen: Observation, hypothesis: Hypothesis) -> Outcome | None:
        if (predicted := self.unscaled(seen, hypothesis)) is None:
            return None
        predicted, factor = transforms.reshaped(predicted, hypothesis), output.total_factor(hypothesis)
        whole = transforms.clipped(scaled(predicted, factor), hypothesis)
        match hypothesis["digits"].setting if "digits" in hypothesis else None:
            case {"way": "reference", "digits": digits}:  # Any number that rounds to the reference's will do.
                rounded = output.as_rounded(scaled(seen.got, 1 / factor), predicted, digits)
                return seen.got if self.same(predicted, rounded) else whole
            case {"way": way, "digits": digits}:
                return output.as_rounded(whole, seen.got, digits, way)
        return whole

    def fits(self, seen: Observation, hypothesis: Hypothesis) -> bool:
        key = seen, frozenset(hypothesis.values())
        if key not in self._fitting:
            self._fitting[key] = self._fits(seen, hypothesis)
        return self._fitting[key]

    def _fits(self, seen: Observation, hypothesis: Hypothesis) -> bool:
        if (predicted := self.prediction(seen, hypothesis)) is None:
            return False
        if self.same(predicted, seen.got):
            return True
        return "float32" in hypothesis and self._fits_float32(seen, hypothesis, predicted)

    def _fits_float32(self, seen: Observation, hypothesis: Hypothesis, predicted: Outcome) -> bool:
        """Its inputs may have gone through float32, or its arithmetic, or both."""
        relative = FLOAT32_RELATIVE if output.is_float32(seen.got) else RELATIVE
        if agree(predicted, seen.got, relative):
            return True
        vectors = seen.case.vectors
        if not all(vector.type == "double" and not vector.scalar for vector in vectors):
            return False
        if not self.same(self._predict(seen.case, frozenset()), seen.expected):
            return False
        with np.errstate(all="ignore"):
            case = seen.case.with_vectors(
                vector.holding(vector.values.astype(np.float32)) for vector in vectors
            )
        expected = self._predict(case, frozenset())
        narrowed = expected and self.prediction(Observation(case, expected, seen.got), hypothesis)
        return narrowed is not None and agree(narrowed, seen.got, relative)

    def alters(self, seen: Observation, before: Hypothesis, after: Hypothesis) -> bool:
        """Tell whether two hypotheses predict differently; one refusal for another counts."""
        one, other = self.prediction(seen, before), self.prediction(seen, after)
        if one is None or other is None:
            return False
        if one is seen.expected and one.error is not None:  # The model words its refusals otherwise than R.
            one = self._predict(seen.case, frozenset()) or one
        return one.error != other.error or not self.same(one, other)
