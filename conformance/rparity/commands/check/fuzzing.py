"""`check --fuzz`: drive a function against the live reference on generated inputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rparity.catalogue.cases import make_cases
from rparity.catalogue.reference import Reference
from rparity.commands.check.expectations import parity
from rparity.core.case import Case
from rparity.core.comparison import identical
from rparity.core.progress import tracked
from rparity.core.result import Result
from rparity.diagnosis.output import finite
from rparity.inputs.fuzzing import find_failures
from rparity.inputs.generated import Generator
from rparity.oracles.answers import Live

_BATCH = 2000
_MOST_SHRUNK = 3


@dataclass
class Tally:
    inputs: int = 0
    numeric: int = 0  # The inputs on which the reference gave a finite number.
    identical: int = 0
    mismatched: int = 0
    witnesses: list[Result] = field(default_factory=list)


def _batches(reference: Reference, count: int, seed: int) -> Iterator[list[Case]]:
    """Share out `count` inputs among the reference's options."""
    generator = Generator(f"{seed} {reference.name}", r_only=not reference.python)
    variants = ({}, *reference.variants)
    for index, options in enumerate(variants):
        share = len(range(index, count, len(variants)))
        for start in range(0, share, _BATCH):
            fixtures = generator.fixtures(reference.suite, min(_BATCH, share - start))
            yield make_cases(fixtures, reference.parameters, options)


def _fuzz_one(reference: Reference, live: Live, batches: Iterator[list[Case]], tally: Tally) -> None:
    def compare(cases: Sequence[Case]) -> list[Result]:
        return list(parity(reference, cases, live.answer(reference, cases).outcomes))

    def fails(cases: Sequence[Case]) -> list[bool]:
        results = compare(cases)
        for result in results:
            if result.status == "match" and finite(result.expected):
                tally.numeric += 1
                tally.identical += identical(result.expected, result.got)
        return [result.status == "mismatch" for result in results]

    def still_fails(cases: Sequence[Case]) -> list[bool]:
        return [result.status == "mismatch" for result in compare(cases)]

    failures = find_failures(batches, fails, still_fails, lambda case: case, _MOST_SHRUNK)
    tally.inputs += failures.tried
    tally.mismatched += len(failures.cases)
    if failures.shrunk:  # Whatever a second asking gives, the mismatch was seen.
        tally.witnesses += [
            result._replace(group="fuzz", status="mismatch") for result in compare(failures.shrunk)
        ]


def fuzz(references: Sequence[Reference], live: Live, count: int, seed: int) -> Tally:
    tally = Tally()
    for reference in tracked(references, "Fuzzing"):
        _fuzz_one(reference, live, _batches(reference, count, seed), tally)
    return tally
