"""`check --fuzz`: drive a function against the live reference on generated inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rparity.answers import Live
from rparity.cases import Case, make_cases
from rparity.catalogue.reference import Reference
from rparity.check.expectations import parity
from rparity.comparison import identical
from rparity.diagnosis.output import finite
from rparity.fuzz import Generator
from rparity.reports.report import Result
from rparity.shrink import shrink

_BATCH = 2000
_MOST_SHRUNK = 3


@dataclass
class Tally:
    inputs: int = 0
    numeric: int = 0  # The inputs on which the reference gave a finite number.
    identical: int = 0
    mismatched: int = 0
    witnesses: list[Result] = field(default_factory=list)


def fuzz(reference: Reference, live: Live, count: int, seed: int, tally: Tally) -> None:
    """Add `count` inputs to `tally`, shared out among the reference's options."""

    def compare(cases: Sequence[Case]) -> list[Result]:
        return list(parity(reference, cases, live.answer(reference, cases).outcomes))

    generator = Generator(f"{seed} {reference.name}", r_only=not reference.python)
    variants, failed = ({}, *reference.variants), list[Case]()
    for index, options in enumerate(variants):
        share = len(range(index, count, len(variants)))
        for start in range(0, share, _BATCH):
            fixtures = generator.fixtures(reference.suite, min(_BATCH, share - start))
            for result in compare(make_cases(fixtures, reference.parameters, options)):
                tally.inputs += 1
                if result.status == "mismatch":
                    failed.append(result.case)
                elif finite(result.expected):
                    tally.numeric += 1
                    tally.identical += identical(result.expected, result.got)
    tally.mismatched += len(failed)
    for case in sorted(failed, key=lambda case: case.size)[:_MOST_SHRUNK]:
        small = shrink(case, lambda cases: [result.status == "mismatch" for result in compare(cases)])
        # Whatever a second asking gives, the mismatch was seen.
        tally.witnesses.append(compare([small])[0]._replace(group="fuzz", status="mismatch"))
