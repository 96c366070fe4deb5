"""A second search for cases, aimed at the limits in an R function that no case has yet put to the test."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.study import NearMiss
from rparity.inputs.candidate import Clues
from rparity.inputs.round_numbers import on_round_numbers
from rparity.oracles.answerer import Answerer
from rparity.oracles.fitting import Fit
from rparity.oracles.near_misses import Variant
from rparity_fixtures import Arguments, Outcome
from rparity_reference.laboratory import Laboratory, was_stopped

_BATCH = 60
_TELLING = 2
_MOST_LIMITS = 24


def round_cases(fit: Fit, bases: Sequence[tuple[Case, Arguments]], clues: Clues) -> Iterator[Case]:
    """Yield cases from each kind of input that suits the function, and each of the user's, in turn."""

    def generated(name: str, arguments: Arguments) -> Iterator[Case]:
        for candidate in on_round_numbers(arguments, clues):
            named = candidate._replace(name=f"{name}-{candidate.name}")
            yield named.as_case("generated", fit.maker.signature.data, "generated")

    def derived(source: Case, arguments: Arguments) -> Iterator[Case]:
        for candidate in on_round_numbers(arguments, clues, clues.words):
            yield candidate.derived_from(source)

    streams = [generated(domain.name, fit.maker.draw(domain, "round")) for domain in fit.main]
    streams += [derived(source, arguments) for source, arguments in bases]
    while turn := [case for stream in streams for case in islice(stream, 1)]:
        yield from turn


def pursue(
    laboratory: Laboratory,
    answerer: Answerer,
    variants: Sequence[Variant],
    cases: Iterator[Case],
    fair: Callable[[Sequence[Case]], Sequence[Case]],
) -> dict[NearMiss, dict[Case, Outcome]]:
    """Return the near misses that some of `cases` tell from R, with their answers on those."""
    told: dict[NearMiss, dict[Case, Outcome]] = {}
    open_ = list(variants[:_MOST_LIMITS])
    while open_ and (batch := list(islice(cases, _BATCH))):
        answered = {
            case.hash: case for case in answerer.attempt(batch) if answerer.answers[case.hash].error is None
        }
        smallest = sorted(answered.values(), key=lambda case: (case.private, case.size))
        found = laboratory.find_telling([(variant.edits, smallest) for variant in open_], _TELLING)
        for variant, outcomes in zip(open_, list(found), strict=True):
            differing = [
                answered[key]
                for key, got in outcomes.items()
                if not was_stopped(got) and not agree(answerer.answers[key], got)
            ]
            if telling := fair(differing):
                told[variant.miss] = {case: outcomes[case.hash] for case in telling}
        open_ = [variant for variant in open_ if variant.miss not in told]
    return told
