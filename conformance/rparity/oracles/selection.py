"""Put the user's, the shipped and the made-up cases to a live R function, and keep those that are fair."""

from collections.abc import Iterator, Sequence

from rparity.core.case import Case
from rparity.inputs.candidate import Clues
from rparity.inputs.shipped import plain_suite, shipped_cases
from rparity.oracles import pool
from rparity.oracles.answerer import Answerer
from rparity.oracles.effort import EFFORTS, level_for
from rparity.oracles.exploration import Exploration
from rparity.oracles.fitting import Fit
from rparity.oracles.oracle import Request
from rparity.oracles.pursuit import Pursuit
from rparity.oracles.replay import UNANSWERED
from rparity.oracles.saved import Claim
from rparity_fixtures import Arguments
from rparity_fixtures.seeded import LONGEST
from rparity_reference.laboratory import Laboratory

_LONG = 1000
_LONGEST_RESULT = 1100  # Of a made-up case, since it is written into the recording.
_LONG_SECONDS = 0.12  # If a long call takes more, the next, ten times as long, is left out.
_LAST_BIT = "its answer depends on the last bit of a sum"


class Selection:
    """With an `earlier` claim about the same code, its budget holds, whatever today's pace."""

    def __init__(
        self,
        laboratory: Laboratory,
        answerer: Answerer,
        fit: Fit,
        harm: str,
        earlier: Claim | None,
        time_limit: float,
    ) -> None:
        self._laboratory, self._answerer, self._fit = laboratory, answerer, fit
        self._harm, self._earlier, self._time_limit = harm, earlier, time_limit
        self.level = 0  # Its place in EFFORTS.
        self.longest = LONGEST
        self.suites: list[str] = []
        self.left_out: dict[str, str] = {}  # Why each of these shipped fixtures is no case.
        self.bases: list[tuple[Case, Arguments]] = []  # What cases are derived from.

    def _suites(self, request: Request) -> list[str]:
        fit = self._fit
        is_refused = not fit.takes_numbers and not fit.is_harmful and (fit.main or request.own)
        if is_refused or not (suites := plain_suite(self._fit.maker.signature, request.options)):
            return []
        return [*suites, *(domain.suite for domain in fit.main if domain.suite and suites == ["pairs"])]

    def _given_cases(self, request: Request) -> list[Case]:
        """Return the user's own and the shipped cases. Those that are not wanted may not hold the run up."""
        shipped = shipped_cases(self.suites, self._fit.maker.signature, request.options)
        given = [*request.own, *request.found, *shipped]
        self._answerer.ask([case for case in given if request.is_wanted(case)])
        answered = self._answerer.attempt(given)
        self._answerer.find_jumps([case for case in answered if case.size <= _LONG][:3000])
        self.left_out = {case.id: UNANSWERED for case in shipped if case.hash not in self._answerer.answers}
        self.left_out |= {
            case.id: _LAST_BIT for case in shipped if case.is_ordinary and self._answerer.jumps.get(case.hash)
        }
        return [case for case in answered if case.source != "shipped" or case.id not in self.left_out]

    def _long_answered(self, cases: Sequence[Case]) -> Iterator[Case]:
        """Yield long cases in order of length, until R takes too long over one."""
        for case in sorted(cases, key=lambda case: case.size):
            length, before = max(map(len, case.columns)), self._laboratory.seconds
            if length > self.longest:
                break
            is_answered = self._answerer.attempt([case], self._time_limit / 4)
            if not self._earlier and (not is_answered or self._laboratory.seconds - before > _LONG_SECONDS):
                self.longest = min(self.longest, 2 * length if is_answered else length - 1)
            if is_answered:
                yield case

    def _fair(self, cases: Sequence[Case]) -> list[Case]:
        """Return the made-up cases that R answers briefly, and that do not hang on how a sum is rounded."""
        answerer = self._answerer
        short = answerer.attempt([case for case in cases if "long" not in case.tags])
        answerer.find_jumps(short)
        answered = {*short, *self._long_answered([case for case in cases if "long" in case.tags])}
        return [
            case
            for case in cases
            if case in answered
            and not answerer.jumps.get(case.hash)
            and sum(map(len, answerer.answers[case.hash].value.leaves())) <= _LONGEST_RESULT
        ]

    def pursuit(self, exploration: Exploration, clues: Clues) -> Pursuit:
        return Pursuit(exploration, self._answerer, self._fit, self.bases, clues, self._fair)

    def explore(self, request: Request, clues: Clues) -> Exploration:
        """Return the cases that R has answered, ready for the search for branches and near misses."""
        laboratory, answers = self._laboratory, self._answerer.answers
        self.bases = list(pool.bases(laboratory, request.own, min(self._time_limit / 2, 10)))
        self.level = self._earlier.effort if self._earlier else level_for(laboratory.pace)
        effort = EFFORTS[self.level]
        self.longest = (
            self._earlier.longest if self._earlier else LONGEST if effort.is_thorough else 2 * _LONG
        )
        self.suites = self._suites(request)
        given = self._given_cases(request)
        kept, spare = pool.gather(self._fit, self.bases, clues, request, bool(self.suites), effort)
        fair = set(self._fair([*kept, *spare]))
        chosen = [
            case
            for case in kept
            if case in fair and (answers[case.hash].error is None or case.id == "generated/as-set")
        ]
        others = [case for case in (*kept, *spare) if case in fair and case not in chosen]
        exploration = Exploration(
            laboratory, request, effort, answers, [*given, *chosen], others, not self._harm
        )
        if effort.is_thorough and laboratory.units and not self._harm:
            exploration.cases += self._fair(exploration.near_boundaries())
        return exploration
