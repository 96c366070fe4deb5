"""`--find`: which definitions and implementations give a published figure."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from rparity.catalogue.definitions import DEFINITIONS
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.reference import Reference
from rparity.commands.atlas.glossary import MODELLED, prefixes
from rparity.commands.compare.values import comparable_metrics, describe, metrics_named, values_of
from rparity.core import notation
from rparity.core.progress import tracked
from rparity.core.traits import incomplete
from rparity.diagnosis.output import finite
from rparity.reports.document import Block, Heading, Paragraph, Table
from rparity_fixtures import Arguments
from rparity_fixtures.errors import CouldNotCheck

_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?"


class _Reading(NamedTuple):
    """A number that a published figure might be, and the `steps` from the data to it."""

    name: str
    metric: str
    number: float
    steps: tuple[str, ...]
    reference: Reference | None = None


def _either_way_round(inputs: Arguments) -> Iterator[tuple[Arguments, tuple[str, ...]]]:
    yield inputs, ()
    yield {"actual": inputs["predicted"], "predicted": inputs["actual"]}, ("arguments swapped",)


def _of_definitions(inputs: Arguments, metrics: list[str]) -> Iterator[_Reading]:
    for given, steps in _either_way_round(inputs):
        actual, predicted = given["actual"].values, given["predicted"].values
        if (gaps := incomplete([*given.values()])).any():
            actual, predicted, steps = actual[~gaps], predicted[~gaps], (*steps, "incomplete pairs dropped")
        for definition in DEFINITIONS:
            if definition.metric in metrics:
                yield _Reading(
                    definition.phrase, definition.metric, definition.function(actual, predicted), steps
                )


def _of_implementations(inputs: Arguments, metric: str, is_percent: bool) -> Iterator[_Reading]:
    for given, steps in _either_way_round(inputs):
        for value in values_of(given, metric, every_option=True):
            for number in finite(value.outcome):
                yield _Reading(value.name, metric, number, steps, value.reference)
                if is_percent:
                    yield _Reading(value.name, metric, 100 * number, (*steps, "times 100"), value.reference)


class _Figure:
    """A published number, which stands for all that round to its digits."""

    def __init__(self, text: str) -> None:
        self.is_percent = text.strip().endswith("%")
        digits = text.strip().removesuffix("%").strip().replace("−", "-")
        if not re.fullmatch(_NUMBER, digits):
            raise CouldNotCheck(
                f"--find takes a number such as 222.1, with a point as its decimal mark, not {text!r}."
            )
        self._value = float(digits)
        self._reach = 0.5 * 10.0 ** int(Decimal(digits).as_tuple().exponent) + 1e-12 * abs(self._value)

    def among(self, readings: list[_Reading]) -> list[_Reading]:
        """Return the readings that fit, each name once: the plainest first, and then the nearest."""
        fitting = [item for item in readings if abs(item.number - self._value) <= self._reach]
        fitting.sort(key=lambda item: (len(item.steps), round(abs(item.number - self._value), 12)))
        found: dict[str, _Reading] = {}
        for reading in fitting:
            found.setdefault(reading.name, reading)
        return list(found.values())


def _table(title: str, readings: list[_Reading]) -> list[Block]:
    rows = [
        [item.name, item.metric, notation.number(item.number, 10), ", ".join(item.steps) or "as it is"]
        for item in readings
    ]
    return [Heading(f"{title}s"), Table([title, "Metric", "Value", "How"], rows)] if rows else []


def find(inputs: Arguments, text: str, metric: str | None = None) -> tuple[list[Block], bool]:
    """Return what rounds to the figure in `text`, either way round, and whether anything does."""
    figure = _Figure(text)
    defined = list(_of_definitions(inputs, list(METRICS) if metric is None else metrics_named(metric)))
    implemented: list[_Reading] = []
    for key in tracked(comparable_metrics() if metric is None else metrics_named(metric), "Searching"):
        implemented += _of_implementations(inputs, key, figure.is_percent)
    defined, implemented = figure.among(defined), figure.among(implemented)
    if not defined and not implemented:
        return [Heading(f"No known definition gives {text} on {describe(inputs)}", 1)], False
    blocks = [
        Heading(f"What gives {text} on {describe(inputs)}", 1),
        *_table("Definition", defined),
        *_table("Implementation", implemented),
    ]
    if libraries := [item.reference for item in implemented if item.reference]:
        blocks += [Paragraph(MODELLED), *map(Paragraph, prefixes(libraries))]
    return blocks, True
