"""From observations to the causes of each mismatch."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property

from rparity.core.case import Case
from rparity.core.result import Cause
from rparity.diagnosis import parts, structure
from rparity.diagnosis.bounds import Bounds
from rparity.diagnosis.definitions import Definitions
from rparity.diagnosis.entries import undefined_otherwise
from rparity.diagnosis.explanation import Explanation, explanations
from rparity.diagnosis.hypothesis import Ask, Observation
from rparity.diagnosis.last_bit import LastBit
from rparity.diagnosis.last_resorts import LAST_BIT, R_STOPS, UNEXPLAINED, lacks_numbers, last_resort
from rparity.diagnosis.located import Located, with_line
from rparity.diagnosis.output import FRACTION, PERCENT
from rparity.diagnosis.predictors import OneName, Predictor, part
from rparity.diagnosis.rephrasing import Rephrasing
from rparity.oracles.oracle import Oracle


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
        self._observations, self._predictor_for, self._ask = observations, predictor_for, ask
        self._names, self.accepted = names, accepted
        self._is_in_house = oracle is not None and oracle.reference is None
        self._is_built_in = oracle is not None and not self._is_in_house
        self._explanation = explanations(observations, predictor_for, names, ask, accepted)
        self._located = Located(observations, oracle, self._without_lines, ask)
        self._last_bit = (
            LastBit(observations, oracle, self._is_explained) if oracle and self._is_in_house else None
        )
        self._rephrasing = Rephrasing(observations, predictor_for, ask) if ask else None
        self._definitions = Definitions(observations, names, accepted)
        self._bounds = Bounds(accepted, observations)
        self._parts = parts.Parts(observations)
        self._of_part = cache(self._diagnose_part)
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
        return tuple(dict.fromkeys([*self.noted(harmless), *self._unpredicted(seen, kinds)]))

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
        explanation = self._explanation(seen.case)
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
        for pattern in [] if general else patterns:
            if self._is_accepted(pattern):
                yield pattern
            elif seen.has_error or self._located.leaves_out(*pattern):
                yield [self._located.with_check(*pattern)]
        lines = self._located.causes_of(seen)
        is_simpler = len(lines) < len(general) and self._located.explains_all
        says_more = (explanation.has_transform or is_simpler) and self._located.is_proved
        if lines and (says_more or self._located.comes_first):
            yield lines
        yield with_line(general or next(iter(patterns), []), lines)
        yield lines
        yield from patterns
        is_delicate = self._last_bit and self._last_bit.may_explain(seen)
        if is_delicate and explanation.fits_clean and not explanation.localised(seen):
            yield [LAST_BIT]
        by_part = self._by_part(seen)
        if all(cause.acceptable for cause in by_part):
            yield by_part
        if self._rephrasing:
            yield self._rephrasing.causes_of(seen)
            yield self._definitions.causes_of(seen)

    def _general(self, seen: Observation) -> list[Cause]:
        """Return the changes that predict the whole result, or else each of its parts that differs."""
        if whole := self._explanation(seen.case).causes_of(seen):
            return whole
        by_part = {name: self._of_part(name)._general(piece) for name, piece in self._parts.differing(seen)}
        if not all(by_part.values()):
            return []
        return [parts.of_part(cause, name) for name, causes in by_part.items() for cause in causes]

    def _without_lines(self, seen: Observation) -> list[Cause]:
        return self._general(seen) or self._explanation(seen.case).patterns_of(seen)

    def _is_explained(self, seen: Observation) -> bool:
        return bool(self._general(seen) or self._located.causes_of(seen))

    def _noted_with_definitions(self, account: Sequence[Cause], seen: Observation) -> tuple[str, ...]:
        """A lone cause also says which definition each side computes, unless it has said as much."""
        ids, cause = self.noted(account), account[0]
        says_both = cause.alone or cause.id in (PERCENT.id, FRACTION.id, *self._with_definitions)
        if not self._ask or len(account) > 1 or says_both:
            return ids
        if (remark := self._definitions.remark(seen)) and account != self._definitions.causes_of(seen):
            self.causes[cause.id] = self.causes[cause.id]._replace(sentence=f"{cause.sentence} {remark}")
            self._with_definitions.add(cause.id)
        return ids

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
        if self._draws(seen) and not self._follows_the_stream:
            return self.noted([self.last_resort("r-draws-random")])
        if id_ := self._explanation(seen.case).localised(seen):
            return self.noted([self.last_resort(id_)])
        return self.noted(
            self._bounds.covering(seen) or [self._bounds.noting(seen, self.last_resort(UNEXPLAINED))]
        )

    def _draws(self, seen: Observation) -> bool:
        """A model does not say when it draws, but a built-in reference does so whenever it has a seed."""
        return seen.expected.random or (self._is_built_in and "seed" in seen.case.arguments)

    @cached_property
    def _follows_the_stream(self) -> bool:
        """A port that agrees on most of the calls that drew random numbers draws the right ones."""
        drawn = [seen.agrees for seen in self._observations if self._draws(seen) and seen.expected.has_value]
        return 2 * sum(drawn) > len(drawn)

    def _by_part(self, seen: Observation) -> list[Cause]:
        """Diagnose each part of a named result on its own."""
        found = []
        for name, piece in self._parts.differing(seen):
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
