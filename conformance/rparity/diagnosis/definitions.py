"""Say which definition each side computes, where each equals a known one on every ordinary case."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rparity.catalogue.definitions import DEFINITIONS, Definition
from rparity.catalogue.metrics import METRICS
from rparity.core import notation
from rparity.core.case import Case
from rparity.core.result import Cause
from rparity.core.tolerance import ROUNDING, apart
from rparity.diagnosis.hypothesis import Observation
from rparity_fixtures import Outcome, RValue
from rparity_fixtures.classes import labels

_FEWEST_VALUES = 3
_MOST_FOR_TIES = 300

Vectors: TypeAlias = tuple[Any, Any]
Options: TypeAlias = frozenset[tuple[str, RValue]]


class _Answer(NamedTuple):
    """One side's number on one input."""

    vectors: Vectors
    value: float
    allowance: Any
    is_ordinary: bool


class MixUp(NamedTuple):
    reference: Definition
    port: Definition
    cause: Cause


def _numbers(vector: RValue) -> Any:
    """Return a vector as floats, and a factor of 0 and 1 as those; None for any other."""
    if vector.is_quantity and not vector.dim:
        return vector.values
    if vector.is_factor and set(vector.texts("levels")) <= {"0", "1"}:
        return np.array([float(label or "nan") for label in labels(vector)])
    return None


def _readings(case: Case) -> Iterator[Vectors]:
    """Yield the pairs that either side may have scored: recycled as in R, and then the complete ones."""
    vectors = list(map(_numbers, case.vectors))
    if len(vectors) != 2 or any(vector is None or not len(vector) for vector in vectors):
        return
    actual, predicted = (np.resize(vector, max(map(len, vectors))) for vector in vectors)
    yield actual, predicted
    if not (complete := ~np.isnan(actual) & ~np.isnan(predicted)).all():
        yield actual[complete], predicted[complete]


def _answer(case: Case, vectors: Vectors, outcome: Outcome) -> _Answer | None:
    leaves = list(outcome.value.leaves())
    if outcome.error is not None or len(leaves) != 1 or len(leaves[0]) != 1 or not leaves[0].is_quantity:
        return None
    return _Answer(vectors, float(leaves[0].values[0]), leaves[0].allowance, case.is_ordinary)


def _equals(definition: Definition, answer: _Answer, value: float) -> bool:
    if not apart(np.float64(value), answer.value, answer.allowance).any():
        return True
    with np.errstate(all="ignore"):
        cancelling = METRICS[definition.metric].cancelling(*answer.vectors)
    return not apart(np.float64(value), answer.value, ROUNDING * np.nan_to_num(cancelling, posinf=0)).any()


def _gives(definition: Definition, answer: _Answer | None) -> bool:
    return answer is not None and _equals(definition, answer, definition.function(*answer.vectors))


def _holds(definition: Definition, answers: Sequence[_Answer]) -> bool:
    """Tell whether it gives every ordinary answer where it has a value, and those are several."""
    values = set()
    for answer in answers:
        if answer.is_ordinary and not np.isnan(value := definition.function(*answer.vectors)):
            if not _equals(definition, answer, value):
                return False
            values.add(value)
    return len(values) >= _FEWEST_VALUES


def _best(answers: Sequence[_Answer]) -> list[Definition]:
    """Of the definitions that hold, return those that give most answers at the edges too."""
    holding = [definition for definition in DEFINITIONS if _holds(definition, answers)]
    if len(holding) < 2:
        return holding
    counts = [
        sum(_gives(definition, answer) for answer in answers[:_MOST_FOR_TIES]) for definition in holding
    ]
    return [definition for definition, count in zip(holding, counts, strict=True) if count == max(counts)]


def _options(case: Case) -> Options:
    return frozenset((name, value) for name, value in case.arguments.items() if name not in case.data)


class Definitions:
    """Options can change what a function computes, so the cases are taken by their options."""

    def __init__(
        self, observations: Sequence[Observation], names: tuple[str, str], accepted: frozenset[str]
    ) -> None:
        self._names, self._accepted = names, accepted
        self._observations = observations
        self._mix_up = cache(self._find)

    @cached_property
    def _groups(self) -> dict[Options, list[Observation]]:
        groups: dict[Options, list[Observation]] = {}
        for seen in sorted(self._observations, key=lambda seen: seen.case.size):
            if not seen.has_error and len(seen.case.data) == 2:
                groups.setdefault(_options(seen.case), []).append(seen)
        return groups

    @cached_property
    def _commonest(self) -> Options:
        return max(self._groups, key=lambda key: len(self._groups[key]), default=frozenset())

    def _find(self, options: Options) -> MixUp | None:
        inputs = [
            (seen, vectors)
            for seen in self._groups.get(options, [])
            if (vectors := next(_readings(seen.case), None))
        ]
        own = _best(
            [answer for seen, vectors in inputs if (answer := _answer(seen.case, vectors, seen.expected))]
        )
        if not own:
            return None
        ports = _best(
            [answer for seen, vectors in inputs if (answer := _answer(seen.case, vectors, seen.got))]
        )
        if not ports or set(own) & set(ports):
            return None
        tied = {f"{port.id}-for-{reference.id}": (reference, port) for reference, port in product(own, ports)}
        id_ = next((id_ for id_ in tied if id_ in self._accepted), next(iter(tied)))
        (reference, port), (subject, other) = tied.pop(id_), self._names
        sentence = f"{other} computes {reference.phrase}; {subject.lower()} computes {port.phrase}."
        return MixUp(reference, port, Cause(id_, sentence, f"Compute {reference.phrase}.", ties=tuple(tied)))

    def causes_of(self, seen: Observation) -> list[Cause]:
        """Return the two definitions as a cause, if they give both numbers of this very case."""
        if seen.has_error or len(seen.case.data) != 2:
            return []
        for options in dict.fromkeys((_options(seen.case), self._commonest)):
            if mix_up := self._mix_up(options):
                for vectors in _readings(seen.case):
                    expected, got = (_answer(seen.case, vectors, side) for side in (seen.expected, seen.got))
                    if _gives(mix_up.reference, expected) and _gives(mix_up.port, got):
                        return [mix_up.cause]
        return []

    def remark(self, seen: Observation) -> str:
        """Return the same as a sentence to add to another cause, with the options under which it holds."""
        if not (causes := self.causes_of(seen)):
            return ""
        usual = self._mix_up(self._commonest)
        if usual and usual.cause == causes[0]:
            return causes[0].sentence
        options = {name: value for name, value in seen.case.arguments.items() if name not in seen.case.data}
        return f"With {notation.inputs(options)}, {causes[0].sentence}" if options else causes[0].sentence
