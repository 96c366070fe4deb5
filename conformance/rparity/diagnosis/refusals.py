"""Test whether an oddity causes a refusal: plant it in an ordinary case, and remove it from an odd one."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from rparity.core.case import Case
from rparity.diagnosis.hypothesis import Ask, Observation
from rparity.diagnosis.patterns import PORT_REFUSES, REFERENCE_REFUSES
from rparity.diagnosis.predictors import Predictor
from rparity_fixtures import NA, Outcome, RValue
from rparity_fixtures.classes import take_rows

_PLANTED_VALUES = {"missing": NA, "infinite": np.inf, "negative": -1.0, "zeros": 0.0}
_HOSTS = 2
_SHORTEST_HOST = 3


def _is_plain(case: Case) -> bool:
    """Tell whether its only vectors are bare numbers that have a role."""
    are_bare = all(vector.is_numeric and not vector.attributes for vector in case.vectors)
    return bool(case.data) and len(case.columns) == len(case.data) and are_bare


def _can_host(seen: Observation) -> bool:
    is_long_enough = all(len(vector) >= _SHORTEST_HOST for vector in seen.case.vectors)
    return seen.case.is_ordinary and not seen.has_error and _is_plain(seen.case) and is_long_enough


def planted(case: Case, trait: str) -> list[Case]:
    """Return the case with this oddity in it, in each way that there is; none if it cannot be planted."""
    vectors = case.vectors
    ways: list[list[RValue]] = []
    if trait == "single":
        ways = [[take_rows(vector, [0]) for vector in vectors]]
    elif trait in _PLANTED_VALUES:
        for place, vector in enumerate(vectors):
            odd = RValue.of([_PLANTED_VALUES[trait], *vector.values[1:]])
            ways.append([*vectors[:place], odd, *vectors[place + 1 :]])
    elif trait == "constant":
        ways = [[vectors[0].holding(np.full(len(vectors[0]), vectors[0].values.max())), *vectors[1:]]]
    return [case.with_vectors(way, f"~{trait}-{number}") for number, way in enumerate(ways)]


def _without(case: Case, trait: str, host: Case) -> Case | None:
    """Return the host's rows and then the case's own, less those with this oddity, a gap or an infinity."""
    if not _is_plain(case) or case.data != host.data or len({len(vector) for vector in case.vectors}) != 1:
        return None
    rows = np.array([vector.values for vector in case.vectors])
    odd = ~np.isfinite(rows)
    if trait == "negative":
        odd |= rows < 0
    elif trait in ("zeros", "zero-actuals", "all-zero"):
        odd |= rows == 0
    kept = rows[:, ~odd.any(axis=0)]
    joined = (np.concatenate([vector.values, own]) for vector, own in zip(host.vectors, kept, strict=True))
    return case.with_vectors(map(RValue.of, joined), f"~without-{trait}")


class Refusals:
    """Without `ask`, or an ordinary case to work on, nothing can be tried and nothing is refuted."""

    def __init__(
        self,
        observations: Sequence[Observation],
        predictor: Predictor,
        ask: Ask | None,
        accepted: frozenset[str],
    ) -> None:
        self._observations, self._predictor, self._ask = observations, predictor, ask
        self._accepted = accepted
        self.is_refuted = cache(self._is_answered_alone)

    @cached_property
    def _hosts(self) -> list[Case]:
        cases = (seen.case for seen in self._observations if _can_host(seen))
        return sorted(cases, key=lambda case: (case.is_made_up, case.size))[:_HOSTS]

    def _is_answered_alone(self, id_: str) -> bool:
        """Tell whether the side that is said to refuse an oddity answers when nothing else is odd."""
        trait = (PORT_REFUSES | REFERENCE_REFUSES).get(id_)
        if not (self._ask and trait) or id_ in self._accepted:
            return False
        cases = [case for host in self._hosts for case in planted(host, trait)]
        answers: Sequence[Outcome | None]
        if id_ in PORT_REFUSES:
            answers = self._ask(cases)
        else:
            answers = [self._predictor.predict(case, {}) for case in cases]
        return bool(answers) and all(answer is not None and answer.error is None for answer in answers)

    def has_other_reason(self, id_: str, seen: Observation) -> bool:
        """Tell whether the port still refuses a case once the oddity that is blamed has been removed."""
        if not (self._ask and id_ in PORT_REFUSES and self._hosts):
            return False
        mended = _without(seen.case, PORT_REFUSES[id_], self._hosts[0])
        return mended is not None and self._ask([mended])[0].error is not None
