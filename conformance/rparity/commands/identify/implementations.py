"""Set a function's answers beside those of the known implementations of a metric."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rparity.catalogue.cases import make_cases
from rparity.catalogue.prediction import predict
from rparity.catalogue.reference import Options, Reference
from rparity.commands.atlas.glossary import MODELLED, about_names, with_options
from rparity.commands.atlas.survey import of_metric
from rparity.commands.identify.fits import Fit, fit
from rparity.core.comparison import agree
from rparity.diagnosis.hypothesis import Observation
from rparity.oracles.answers import Recorded
from rparity.reports.document import Block, Heading, Inline, Items, Mono, Paragraph, Table
from rparity_fixtures import Fixture, Outcome

_CLOSEST_SHOWN = 4
_DEFAULTS = (None, 1, 0.5)  # No parameter, a season of 1 or the median: what the recordings hold.


class Implementation(NamedTuple):
    """A known function under some options, with its answers beside those of the function to identify."""

    reference: Reference
    options: Options
    observations: list[Observation]
    agreeing: int
    is_modelled: bool

    @property
    def name(self) -> str:
        name = with_options(self.reference, self.options)
        return f"{name}*" if self.is_modelled else name


def implementations(
    metric: str, fixtures: Sequence[Fixture], got: Sequence[Outcome], parameter: float | None = None
) -> Iterator[Implementation]:
    is_modelled = parameter not in _DEFAULTS
    for reference in of_metric(metric):
        having_it = [options for options in reference.trials if list(options.values()) == [parameter]]
        for options in having_it if is_modelled else ({}, *reference.variants):
            cases = make_cases(fixtures, reference.parameters, options)
            if is_modelled:
                theirs: Sequence[Outcome] = [predict(reference, case) for case in cases]
            else:
                theirs = Recorded().answer(reference, cases).outcomes
            observations = list(map(Observation, cases, theirs, got))
            yield Implementation(reference, options, observations, sum(map(agree, theirs, got)), is_modelled)


def likeness(known: Sequence[Implementation], count: int, departures: Fit | None = None) -> list[Block]:
    """Say which of them give all `count` answers, and what sets the next closest apart."""
    equal = [item for item in known if item.agreeing == count]
    others = [item for item in known if item.agreeing < count]
    closest = sorted(others, key=lambda item: -item.agreeing)[:_CLOSEST_SHOWN]
    rows: list[list[Inline]] = []
    for item in closest:
        found = fit(item.reference, item.observations, departures)
        apart = [cause.id for cause in found.causes]
        if found.unexplained:
            apart.append("unexplained")
        rows.append([Mono(item.name), f"{item.agreeing} of {count}", ", ".join(apart)])
    blocks: list[Block] = [
        Heading(f"Equals, on all {count} inputs"),
        Items([item.name for item in equal] or ["no known implementation"]),
    ]
    if rows:
        blocks += [Heading("Comes closest to"), Table(["Implementation", "Agrees on", "Set apart by"], rows)]
    if any(item.is_modelled for item in known):
        blocks.append(Paragraph(MODELLED))
    return [*blocks, *about_names(item.reference for item in (*equal, *closest))]
