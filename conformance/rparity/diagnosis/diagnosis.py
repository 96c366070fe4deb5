"""From observations to the causes of each mismatch."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache

from rparity.core.case import Case
from rparity.core.result import Cause
from rparity.core.traits import traits
from rparity.diagnosis import parts, structure
from rparity.diagnosis.bounds import Bounds, small_gap, suggesting
from rparity.diagnosis.definitions import Definitions
from rparity.diagnosis.entries import undefined_otherwise
from rparity.diagnosis.explanation import Explanation
from rparity.diagnosis.hypothesis import Ask, Observation
from rparity.diagnosis.last_resorts import LAST_BIT, R_STOPS, UNEXPLAINED, lacks_numbers, last_resort
from rparity.diagnosis.lines import Lines, find_lines
from rparity.diagnosis.predictors import OneName, Predictor, part, part_names
from rparity.diagnosis.rephrasing import Rephrasing
from rparity.diagnosis.transforms import TRANSFORM_FIELDS
from rparity.inputs.probes import complete_pairs, nonzero_actuals
from rparity.oracles.oracle import Oracle

_MOST_PROBES = 200


def note_cause(causes: dict[str, Cause], cause: Cause) -> None:
    """Add a cause. If the reference's side of it varies from case to case, only what is common is kept."""
    known = causes.setdefault(cause.id, cause)
    if cause.bound is not None:
        causes[cause.id] = max(known, cause, key=lambda item: item.largest_gap or 0)
    elif cause.largest_gap is not None or known.largest_gap is not None:  # The latest has seen them all.
        causes[cause.id] = cause
    elif known != cause:
        same = known.sentence == cause.sentence
        causes[cause.id] = known._replace(
            sentence=cause.sentence if same else cause.alone or known.sentence,
            ties=tuple(tie for tie in known.ties if tie in cause.ties),
        )


class Diagnosis:
    """`predictor_for` gives equal cases' predictor as one object. `ask` runs the port on further cases.

    Without `ask` there is no port, and only the choices of a model, scale and precision are tried.
    """

    def __init__(
        self,
        observations: Sequence[Observation],
        predictor_for: Callable[[Case], Predictor],
        ask: Ask | None = None,
        names: tuple[str, str] = ("The port", "R"),
        oracle: Oracle | None = None,
        accepted: frozenset[str] = frozenset(),
    ) -> None:
        self._observations, self._oracle, self.accepted = observations, oracle, accepted
        self._predictor_for, self._ask, self._names = predictor_for, ask, names
        self._hashes = {seen.case.hash for seen in observations}
        self._groups: dict[Predictor, list[Observation]] = {}
        for seen in observations:
            self._groups.setdefault(predictor_for(seen.case), []).append(seen)
        self._explanation = cache(self._explain)
        self._prefers_lines = cache(self._weigh_lines)
        self._of_part = cache(self._diagnose_part)
        self._localised = lru_cache(_MOST_PROBES)(self._localise)
        self._probes_left = _MOST_PROBES
        self._largest_unexplained = 0.0
        self._with_definitions: set[str] = set()
        self.causes: dict[str, Cause] = {}

    def causes_of(self, seen: Observation) -> tuple[str, ...]:
        """Return the ids of the causes of a mismatch, and note each in `causes`."""
        if seen.got.fault:
            return self.noted([self.last_resort(seen.got.fault)])
        kinds = structure.kinds_of_difference(seen)
        harmless = structure.harmless_causes(kinds)
        if harmless and len(harmless) == len(kinds):
            return self.noted(harmless)
        if account := self._chosen_account(seen):
            return self._noted_with_definitions(account, seen)
        return (*self.noted(harmless), *self._unpredicted(seen, kinds))

    def noted(self, causes: Sequence[Cause]) -> tuple[str, ...]:
        for cause in causes:
            note_cause(self.causes, cause)
        return tuple(dict.fromkeys(cause.id for cause in causes))

    def last_resort(self, id_: str) -> Cause:
        return last_resort(id_, self._names)

    # Accounts: lists of causes that between them predict an outcome.

    def _is_accepted(self, account: Sequence[Cause]) -> bool:
        return bool(account) and all(cause.id in self.accepted for cause in account)

    def _chosen_account(self, seen: Observation) -> Sequence[Cause]:
        """Return an account that is accepted, if there is one, and else the best."""
        explanation = self._explanation(self._predictor_for(seen.case))
        best: Sequence[Cause] = ()
        for account in filter(None, self._accounts(seen, explanation)):
            if self._is_accepted(account):
                return account
            if not best and not any(explanation.refusals.has_other_reason(c.id, seen) for c in account):
                best = account
            if best and not self.accepted:
                break
        return best

    def _accounts(self, seen: Observation, explanation: Explanation) -> Iterator[Sequence[Cause]]:
        """Yield each account of an outcome, the best first. One that does not hold is empty."""
        general = self._general(seen)
        # A pattern says nothing of the value, so it may not stand in for the changes that predict one.
        is_predicted = general and seen.got.error is None
        patterns = [] if is_predicted else [[cause] for cause in explanation.patterns_of(seen)]
        if self._is_accepted(general):  # This spares the search for lines.
            yield general
        if not general:
            yield from (pattern for pattern in patterns if seen.has_error or self._is_accepted(pattern))
        lines = self._from_lines(seen)
        if lines and (not general or self._prefers_lines(explanation)):
            yield lines
        yield _located(general, lines)
        yield lines
        yield from patterns
        if self._hangs_on_last_bit(seen) and explanation.fits_clean and not self._has_plainer_cause(seen):
            yield [LAST_BIT]
        if all(cause.acceptable for cause in self._by_part(seen)):
            yield self._by_part(seen)
        if self._rephrasing:
            yield self._rephrasing.causes_of(seen)
            yield self._definitions.causes_of(seen)

    def _general(self, seen: Observation) -> list[Cause]:
        """Return the changes that predict the whole result, or else each of its parts that differs."""
        if whole := self._explanation(self._predictor_for(seen.case)).causes_of(seen):
            return whole
        by_part = {name: self._of_part(name)._general(piece) for name, piece in self._differing_parts(seen)}
        if not all(by_part.values()):
            return []
        return [parts.of_part(cause, name) for name, causes in by_part.items() for cause in causes]

    def _hangs_on_last_bit(self, seen: Observation) -> bool:
        return self._is_in_house and self._oracle is not None and self._oracle.hangs_on_last_bit(seen.case)

    def _has_plainer_cause(self, seen: Observation) -> bool:
        """Tell whether a mismatch lies in certain pairs, or comes as well where no last bit matters."""
        return bool(self._localised(seen)) or _kind(seen) in self._kinds_beyond_last_bit

    @cached_property
    def _kinds_beyond_last_bit(self) -> set[object]:
        wrong = (seen for seen in self._observations if not seen.agrees and not self._hangs_on_last_bit(seen))
        return {_kind(seen) for seen in wrong if not (self._general(seen) or self._from_lines(seen))}

    def _noted_with_definitions(self, account: Sequence[Cause], seen: Observation) -> tuple[str, ...]:
        """A lone cause also says which definition each side computes, unless a model has said as much."""
        ids, cause = self.noted(account), account[0]
        if not self._ask or len(account) > 1 or cause.alone or cause.id in self._with_definitions:
            return ids
        if (remark := self._definitions.remark(seen)) and account != self._definitions.causes_of(seen):
            self.causes[cause.id] = self.causes[cause.id]._replace(sentence=f"{cause.sentence} {remark}")
            self._with_definitions.add(cause.id)
        return ids

    @property
    def _is_in_house(self) -> bool:
        return self._oracle is not None and self._oracle.reference is None

    def _explain(self, predictor: Predictor) -> Explanation:
        return Explanation(predictor, self._groups.get(predictor, []), self._names, self._ask)

    @cached_property
    def _rephrasing(self) -> Rephrasing | None:
        return Rephrasing(self._observations, self._predictor_for, self._ask) if self._ask else None

    @cached_property
    def _definitions(self) -> Definitions:
        return Definitions(self._observations, self._names, self.accepted)

    @cached_property
    def _lines(self) -> Lines:
        if not (self._oracle and self._oracle.near_misses):
            return Lines()
        return find_lines(self._oracle.near_misses, self._observations, self._oracle.takes_new_input)

    def _from_lines(self, seen: Observation) -> tuple[Cause, ...]:
        """A case that came after the search, such as a shrunk one, is held against the same near misses."""
        is_new = seen.case.hash not in self._hashes
        if is_new and self._lines.by_case and self._oracle and self._oracle.near_misses:
            return self._lines.for_new_case(seen, self._oracle.near_misses)
        return self._lines.by_case.get(seen.case.hash, ())

    def _weigh_lines(self, explanation: Explanation) -> bool:
        """Near misses are named where they are the truer account, or explain cases that nothing else does."""
        lines = self._lines
        if lines.overrides:
            return True
        if not all(cause.acceptable for causes in lines.by_case.values() for cause in causes):
            return False
        if any(field in explanation.hypothesis for field in TRANSFORM_FIELDS):  # A line says more.
            return True
        explained = (seen for seen in self._observations if seen.case.hash in lines.by_case)
        return any(not self._general(seen) for seen in explained)

    # What is left when no account holds.

    def _unpredicted(self, seen: Observation, kinds: set[str]) -> tuple[str, ...]:
        if seen.got.error is not None:
            return self.noted([self.last_resort("raises")])
        if seen.expected.error is not None and self._is_in_house:
            return self.noted([R_STOPS])
        if seen.expected.error is None and lacks_numbers(seen.expected, seen.got):
            return self.noted([self.last_resort("not-a-number")])
        if id_ := structure.last_resort_for(kinds):
            return self.noted([self.last_resort(id_)])
        if by_part := self._by_part(seen):
            return self.noted(by_part)
        undefined, rest = undefined_otherwise(seen, self._names)
        if undefined and self._ask:
            return (*self.noted(undefined), *(() if rest.agrees else self.causes_of(rest)))
        if seen.expected.random and not self._follows_the_stream:
            return self.noted([self.last_resort("r-draws-random")])
        if id_ := self._localised(seen):
            return self.noted([self.last_resort(id_)])
        return self.noted(self._bounds.covering(seen)) or self._unexplained(seen)

    def _unexplained(self, seen: Observation) -> tuple[str, ...]:
        self._largest_unexplained = max(self._largest_unexplained, small_gap(seen))
        self.causes[UNEXPLAINED] = suggesting(self.last_resort(UNEXPLAINED), self._largest_unexplained)
        return (UNEXPLAINED,)

    @cached_property
    def _bounds(self) -> Bounds:
        return Bounds(self.accepted, self._observations)

    @cached_property
    def _follows_the_stream(self) -> bool:
        """A port that agrees on most of the calls that drew random numbers draws the right ones."""
        drawn = [
            seen.agrees for seen in self._observations if seen.expected.random and seen.expected.has_value
        ]
        return 2 * sum(drawn) > len(drawn)

    @cached_property
    def _part_names(self) -> tuple[str, ...]:
        return parts.usual_names(self._observations)

    def _differing_parts(self, seen: Observation) -> list[tuple[str, Observation]]:
        """Return the named parts that differ, if the result has the usual ones and only values differ."""
        if not self._part_names or part_names(seen.expected) != self._part_names:
            return []
        if seen.has_error or not structure.kinds_of_difference(seen) <= {"value", "levels"}:
            return []
        pieces = ((name, parts.part_of(seen, name)) for name in self._part_names)
        return [(name, piece) for name, piece in pieces if not piece.agrees]

    def _by_part(self, seen: Observation) -> list[Cause]:
        """Diagnose each part of a named result on its own."""
        found = []
        for name, piece in self._differing_parts(seen):
            diagnosis = self._of_part(name)
            found += [parts.of_part(diagnosis.causes[id_], name) for id_ in diagnosis.causes_of(piece)]
        return found

    def _diagnose_part(self, name: str) -> "Diagnosis":
        narrowed, ask = cache(lambda predictor: OneName(predictor, name)), self._ask
        return Diagnosis(
            [parts.part_of(seen, name) for seen in self._observations],
            lambda case: narrowed(self._predictor_for(case)),
            (lambda cases: [part(got, name) for got in ask(cases)]) if ask else None,
            self._names,
            accepted=parts.accepted_for(self.accepted, name),
        )

    def _localise(self, seen: Observation) -> str | None:
        """Return the id that says which pairs the two treat differently, if they agree without those."""
        explanation = self._explanation(self._predictor_for(seen.case))
        if not (self._ask and explanation.fits_clean):
            return None
        for id_, cleaned in (("missing-values-differ", complete_pairs), ("zeros-differ", nonzero_actuals)):
            probe = cleaned(seen.case)
            if self._probes_left and probe is not seen.case and len(probe.vectors[0]):
                self._probes_left -= 1
                expected, [got] = explanation.judge.predictor.predict(probe, {}), self._ask([probe])
                if (
                    expected
                    and got.has_value
                    and explanation.needed(Observation(probe, expected, got)) is not None
                ):
                    return id_
        return None


def _located(general: Sequence[Cause], lines: Sequence[Cause]) -> Sequence[Cause]:
    """A general cause keeps its id, and gains the line that predicts the same."""
    if len(general) == len(lines) == 1 and lines[0].acceptable:
        sentence = f"{general[0].sentence} See {lines[0].sentence}"
        return [general[0]._replace(sentence=sentence, place=lines[0].place)]
    return general


def _kind(seen: Observation) -> object:
    sides = ((side.error is None, side.has_value) for side in (seen.expected, seen.got))
    return traits(seen.case), *sides
