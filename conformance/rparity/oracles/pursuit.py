"""A second search for cases, aimed at the branches and limits of an R function that no case has tested."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.study import NearMiss
from rparity.inputs.candidate import Clues
from rparity.inputs.round_numbers import on_round_numbers
from rparity.oracles.answerer import Answerer
from rparity.oracles.exploration import Exploration
from rparity.oracles.fitting import Fit
from rparity.oracles.near_misses import Variant
from rparity.oracles.reading.constants import constants_deciding
from rparity_fixtures import Arguments, Outcome
from rparity_reference.laboratory import was_stopped

_BATCH = 60
_TELLING = 2
_MOST_PURSUED = 24


@dataclass(frozen=True)
class Pursuit:
    """`bases` are the user's calls, and `fair` leaves out the cases that would be unfair to a port."""

    exploration: Exploration
    answerer: Answerer
    fit: Fit
    bases: Sequence[tuple[Case, Arguments]]
    clues: Clues
    fair: Callable[[Sequence[Case]], Sequence[Case]]

    def _drawn(self, name: str, aims: Sequence[float]) -> Iterator[Case]:
        """Yield cases from each kind of input that suits the function, and each of the user's, in turn."""
        maker, clues = self.fit.maker, self.clues

        def generated(label: str, arguments: Arguments) -> Iterator[Case]:
            for candidate in on_round_numbers(arguments, clues, aims, label):
                yield candidate.as_case("generated", maker.signature.data, "generated")

        def derived(source: Case, arguments: Arguments) -> Iterator[Case]:
            for candidate in on_round_numbers(arguments, clues, aims, name):
                yield candidate.derived_from(source)

        streams = [generated(f"{domain.name}-{name}", maker.draw(domain, name)) for domain in self.fit.main]
        streams += [derived(source, arguments) for source, arguments in self.bases]
        while turn := [case for stream in streams for case in islice(stream, 1)]:
            yield from turn

    def _batch_sizes(self) -> Iterator[tuple[int, int]]:
        budget = self.exploration.effort.spare
        return enumerate((min(_BATCH, budget - done) for done in range(0, budget, _BATCH)), start=1)

    def _answered(self, name: str, size: int, aims: Sequence[float]) -> list[Case]:
        """Return new cases on which R gives no error, the public and small ones first."""
        wanted = filter(self.exploration.request.is_wanted, islice(self._drawn(name, aims), size))
        cases = self.answerer.attempt(list({case.hash: case for case in wanted}.values()))
        cases = [case for case in cases if self.answerer.answers[case.hash].error is None]
        return sorted(cases, key=lambda case: (case.private, case.size))

    def unused_cases(self) -> list[Case]:
        """Return the spare cases, and further ones that are made of round numbers."""
        exploration = self.exploration
        spare = [case for case in exploration.spare if exploration.request.is_wanted(case)]
        return [*spare, *self.fair(self._answered("further", exploration.effort.spare, ()))]

    def reach_branches(self) -> None:
        """Add a spare case for each branch of the user's file that none runs yet."""
        exploration = self.exploration
        for number, size in self._batch_sizes():
            if not (open_ := exploration.unreached()):
                break
            aims = [constant for node in open_ for constant in constants_deciding(node)]
            cases = self._answered(f"branch-{number}", size, aims)
            running = (case for node in open_ for case in exploration.running(node, cases)[:_TELLING])
            exploration.spare += self.fair(list(dict.fromkeys(running)))

    def tell(self, untold: Sequence[Variant]) -> dict[NearMiss, dict[Case, Outcome]]:
        """Add cases for near misses that may matter on rare inputs. Return their answers on those."""
        answers, laboratory = self.answerer.answers, self.exploration.laboratory
        open_ = [item for item in untold if item.aims is not None][:_MOST_PURSUED]
        told: dict[NearMiss, dict[Case, Outcome]] = {}
        for number, size in self._batch_sizes():
            if not open_:
                break
            aims = [aim for variant in open_ for aim in variant.aims or ()]
            cases = self._answered(f"limit-{number}", size, aims)
            found = laboratory.find_telling([(variant.edits, cases) for variant in open_], _TELLING)
            for variant, outcomes in zip(open_, list(found), strict=True):
                tried = {case: outcomes[case.hash] for case in cases if case.hash in outcomes}
                differing = [
                    case
                    for case, got in tried.items()
                    if not (was_stopped(got) or agree(answers[case.hash], got))
                ]
                if telling := self.fair(differing):
                    told[variant.miss] = {case: tried[case] for case in telling}
            open_ = [variant for variant in open_ if variant.miss not in told]
        self.exploration.cases += dict.fromkeys(case for telling in told.values() for case in telling)
        return told
