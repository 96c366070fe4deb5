"""Experiments on an R function: made-up calls, altered copies, and inputs moved by their last bits."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Protocol, TypeAlias

from rparity_fixtures import Arguments, Outcome, RValue
from rparity_reference.code import Edit, read_units
from rparity_reference.packing import fields
from rparity_reference.session import RFunction, RSession, read_outcomes

Alteration: TypeAlias = Sequence[Edit]

_NOT_ALLOWED = "rparity does not let"
_STOPPED = (
    _NOT_ALLOWED,
    " time limit",
    "vector memory",
    "cannot allocate",
    "nested too deeply",
)
_SECONDS_PER_REQUEST = 1.0


class Call(Protocol):
    @property
    def hash(self) -> str: ...

    @property
    def arguments(self) -> Arguments: ...


def was_stopped(outcome: Outcome) -> bool:
    """Tell whether a call was ended for its time or memory, or for trying to do harm. That is no answer."""
    return outcome.error is not None and any(words in outcome.error for words in _STOPPED)


def tried_harm(outcome: Outcome) -> bool:
    return _NOT_ALLOWED in (outcome.error or "")


def _edits(alteration: Alteration) -> list[Mapping[str, Any]]:
    return [edit._asdict() for edit in sorted(alteration, key=lambda edit: -len(edit.path))]


class Laboratory:
    """Each call is sent to R once. `pace`, the seconds that an ordinary call takes, sets the time limits."""

    def __init__(self, session: RSession, function: RFunction) -> None:
        self._session, self._function = session, function
        self._places: dict[str, int] = {}
        self._outcomes: dict[str, Outcome] = {}
        self.pace = 0.0
        self._is_pace_set = False
        self.seconds = 0.0  # What the calls that were not altered have taken.
        session.choose(function)
        self._ask("empty_pool")
        self.units = read_units(self._ask("read_code", function.name))

    def _ask(self, function: str, *arguments: object) -> RValue:
        return self._session.ask(f"running {self._function}", function, *arguments)

    def note_pace(self, seconds: float) -> None:
        """The quickest timing is the one that other work disturbed least."""
        if not self._is_pace_set:
            self.pace = min(self.pace or seconds, seconds)

    def set_pace(self, seconds: float) -> None:
        self.pace, self._is_pace_set = seconds, True

    def is_slower_than(self, seconds: float) -> bool:
        return self.pace > seconds

    @property
    def limit(self) -> float:
        """The seconds after which a made-up or altered call counts as hung."""
        return 0.5 + 30 * self.pace

    def _chunks(self, items: Sequence[Any], calls_each: float = 1) -> Iterator[Sequence[Any]]:
        size = max(1, min(int(_SECONDS_PER_REQUEST / (max(self.pace, 1e-5) * calls_each)), 2000))
        return (items[start : start + size] for start in range(0, len(items), size))

    def _placed(self, calls: Sequence[Call]) -> tuple[int, ...]:
        new = list({call.hash: call for call in calls if call.hash not in self._places}.values())
        for start in range(0, len(new), 2000):
            self._ask("add_to_pool", [call.arguments for call in new[start : start + 2000]])
        self._places.update({call.hash: place for place, call in enumerate(new, start=len(self._places) + 1)})
        return tuple(self._places[call.hash] for call in calls)

    def answer(self, calls: Sequence[Call], limit: float | None = None) -> Iterator[Outcome]:
        """Yield the function's own answers. With a `limit` in seconds, a call can do no harm either."""
        self._placed(calls)
        is_open = {call.hash: call for call in calls if not self._has_answer(call, limit)}
        waiting = list(is_open.values())
        for call in calls:
            while call.hash in is_open:
                answer = self._ask(
                    "try_calls", self._placed(waiting[:500]), limit or math.inf, limit is not None
                )
                outcomes = read_outcomes(answer)
                self.seconds += fields(answer)["seconds"].values[0]
                for answered, outcome in zip(waiting, outcomes, strict=False):
                    self._outcomes[is_open.pop(answered.hash).hash] = outcome
                del waiting[: len(outcomes)]
            yield self._outcomes[call.hash]

    def _has_answer(self, call: Call, limit: float | None) -> bool:
        known = self._outcomes.get(call.hash)
        return known is not None and (limit is not None or not was_stopped(known))

    def answer_altered(self, alterations: Sequence[Alteration], calls: Sequence[Call]) -> list[list[Outcome]]:
        """Return, for each alteration, its outcome on each call."""
        answers: list[list[Outcome]] = [[] for _ in alterations]
        for places in self._chunks(self._placed(calls)):
            for numbers in self._chunks(range(len(alterations)), len(places) + 5):
                some = [_edits(alterations[number]) for number in numbers]
                outcomes = iter(read_outcomes(self._ask("answer_altered", some, places, self.limit)))
                for number in numbers:
                    answers[number] += islice(outcomes, len(places))
        return answers

    def find_telling(
        self, searches: Sequence[tuple[Alteration, Sequence[Call]]], most: int
    ) -> Iterator[dict[str, Outcome]]:
        """Yield, for each alteration, its outcomes on the first of its calls on which it seems to differ."""
        orders = {id(calls): calls for _, calls in searches}
        places = {key: RValue.of(self._placed(calls), "integer") for key, calls in orders.items()}
        hashes = list(self._places)
        for some in self._chunks(searches, max((len(calls) for _, calls in searches), default=0) + 1):
            asked = [{"edits": _edits(edits), "places": places[id(calls)]} for edits, calls in some]
            answer = fields(self._ask("find_telling", asked, most, self.limit))
            outcomes = iter(read_outcomes(answer["outcomes"]))
            for found in answer["places"].values:
                yield {hashes[int(place) - 1]: next(outcomes) for place in found.values}

    def _for_each(self, function: str, edits: Alteration, calls: Sequence[Call], *more: object) -> list[Any]:
        chunks = self._chunks(self._placed(calls), 6)
        return [
            item for places in chunks for item in self._ask(function, _edits(edits), places, *more).values
        ]

    def find_marks(self, edits: Alteration, calls: Sequence[Call], guarded: bool) -> list[frozenset[int]]:
        found = self._for_each("find_marks", edits, calls, self.limit, guarded)
        return [frozenset(map(int, marks.values)) for marks in found]

    def measure_allowances(
        self, term_edits: Alteration, calls: Sequence[Call], step: float, limit: float, solves: bool
    ) -> list[Any]:
        """Return, for each call that has been answered, how far `step` moves each number of its answer."""
        return [
            moves.values
            for moves in self._for_each("measure_allowances", term_edits, calls, step, limit, solves)
        ]

    def find_jumps(
        self, sum_edits: Alteration, calls: Sequence[Call], step: float, limit: float
    ) -> list[bool]:
        return list(map(bool, self._for_each("find_jumps", sum_edits, calls, step, limit)))

    def measure_jumps(
        self, sum_edits: Alteration, calls: Sequence[Call], step: float, limit: float
    ) -> list[RValue]:
        """Return, for each call that has been answered, how far `step` makes each number of it jump."""
        return self._for_each("measure_jumps", sum_edits, calls, step, limit)
