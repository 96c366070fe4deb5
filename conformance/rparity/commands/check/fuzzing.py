"""`check --fuzz`: drive a function against the live reference on generated inputs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rparity.catalogue.cases import make_cases
from rparity.catalogue.reference import Options, Reference
from rparity.commands.check.expectations import parity
from rparity.core.case import Case
from rparity.core.comparison import identical
from rparity.core.progress import tracked
from rparity.core.result import Result
from rparity.diagnosis.output import finite
from rparity.inputs.generated import Generator
from rparity.inputs.shrink import shrink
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


def _batches(references: Sequence[Reference], count: int) -> Iterator[tuple[Reference, Options, int]]:
    """Share out `count` inputs for each reference among its options."""
    for reference in references:
        variants = ({}, *reference.variants)
        for index, options in enumerate(variants):
            share = len(range(index, count, len(variants)))
            yield from ((reference, options, min(_BATCH, share - start)) for start in range(0, share, _BATCH))


def _compare(reference: Reference, live: Live, cases: Sequence[Case]) -> list[Result]:
    return list(parity(reference, cases, live.answer(reference, cases).outcomes))


def _witness(reference: Reference, live: Live, case: Case) -> Result:
    small = shrink(
        case, lambda cases: [item.status == "mismatch" for item in _compare(reference, live, cases)]
    )
    # Whatever a second asking gives, the mismatch was seen.
    return _compare(reference, live, [small])[0]._replace(group="fuzz", status="mismatch")


def fuzz(references: Sequence[Reference], live: Live, count: int, seed: int) -> Tally:
    generators = {item: Generator(f"{seed} {item.name}", r_only=not item.python) for item in references}
    tally, shrunk = Tally(), Counter[Reference]()
    for reference, options, size in tracked(list(_batches(references, count)), "Fuzzing"):
        fixtures = generators[reference].fixtures(reference.suite, size)
        for result in _compare(reference, live, make_cases(fixtures, reference.parameters, options)):
            tally.inputs += 1
            if result.status == "mismatch":
                tally.mismatched += 1
                shrunk[reference] += 1
                if shrunk[reference] <= _MOST_SHRUNK:
                    tally.witnesses.append(_witness(reference, live, result.case))
            elif finite(result.expected):
                tally.numeric += 1
                tally.identical += identical(result.expected, result.got)
    return tally
