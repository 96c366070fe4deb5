"""`rparity compare`: what each implementation gives on a user's data, and which gives a published figure."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

from errmetrics.evaluation import NORMALISERS
from errmetrics.r.convention import TEXTBOOK
from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import make_cases
from rparity.catalogue.definitions import DEFINITIONS
from rparity.catalogue.metrics import METRICS, TEXTBOOK_METRICS
from rparity.catalogue.options import model_for
from rparity.catalogue.prediction import convention_for, predict
from rparity.catalogue.recipes import execute, textbook_call
from rparity.catalogue.reference import WEIGHTS, Options, Reference
from rparity.commands.atlas.glossary import MODELLED, metrics_called, prefixes, with_options
from rparity.commands.atlas.reasons import reasons
from rparity.commands.atlas.survey import of_metric
from rparity.core import notation
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.progress import tracked
from rparity.core.traits import incomplete
from rparity.diagnosis.output import finite
from rparity.reports.document import Block, Facts, Heading, Inline, Paragraph, Table
from rparity_fixtures import Arguments, Fixture, Outcome
from rparity_fixtures.errors import CouldNotCheck, suggestion

_PER_PAIR = ("ae", "ape", "se", "sle")
_NA_RM = {"na.rm", "na_rm"}
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?"


class _Value(NamedTuple):
    name: str
    outcome: Outcome
    case: Case
    reference: Reference | None = None  # None for errmetrics itself.
    drops_gaps: bool = False


class _Reading(NamedTuple):
    """A number that a published figure might be, and the `steps` from the data to it."""

    name: str
    metric: str
    number: float
    steps: tuple[str, ...]
    reference: Reference | None = None


def _metrics(name: str | None, usual: list[str]) -> list[str]:
    of_pairs = (item.metric for item in REFERENCES.values() if item.suite == "pairs" and item.has_model)
    known = [metric for metric in dict.fromkeys(of_pairs) if metric not in _PER_PAIR]
    if name is None:
        return usual or known
    if not {*metrics_called(name)} <= {*known}:
        raise CouldNotCheck(
            f"There is no metric {name!r}.{suggestion(name, known)} The metrics are: {', '.join(known)}."
        )
    return metrics_called(name)


def _has_gaps(inputs: Arguments) -> bool:
    return bool(incomplete([*inputs.values()]).any())


def _textbook_values(inputs: Arguments, metric: str) -> Iterator[_Value]:
    reference = of_metric(metric)[0]
    [case] = make_cases([Fixture("data", inputs)], reference.parameters, {})
    ways = ("propagate", "drop") if _has_gaps(inputs) else ("propagate",)
    for by, missing in product(NORMALISERS.get(metric, ["mean"]), ways):
        choices: dict[str, Any] = {"normaliser": by, "missing": missing}
        if call := textbook_call(metric, TEXTBOOK._replace(**choices)):
            yield _Value(call, execute(call, reference, [case])[0], case, drops_gaps=missing == "drop")


def _options(reference: Reference, has_gaps: bool, every_option: bool) -> Iterator[Options]:
    yield {}
    if has_gaps:
        yield from (options for options in reference.variants if options.keys() <= _NA_RM)
    if every_option:
        for options in reference.trials:
            is_another_metric = any(setting in reference.other_models for setting in options.items())
            if _NA_RM.isdisjoint(options) and WEIGHTS not in options.values() and not is_another_metric:
                yield options


def _values(inputs: Arguments, metric: str, every_option: bool = False) -> Iterator[_Value]:
    """Yield the textbook's value and each implementation's. na.rm is tried only if values are missing."""
    yield from _textbook_values(inputs, metric)
    has_gaps = _has_gaps(inputs)
    known: dict[object, Outcome] = {}  # Many libraries compute the same thing.
    for reference in of_metric(metric):
        if reference.model.convention.swapped:
            continue  # It is another function, called by mistake.
        for options in _options(reference, has_gaps, every_option):
            [case] = make_cases([Fixture("data", inputs)], reference.parameters, options)
            key = model_for(reference, case.arguments).formula, convention_for(reference, case), case.id
            if key not in known:
                known[key] = predict(reference, case)
            yield _Value(f"{with_options(reference, options)}*", known[key], case, reference)


def _why(group: list[_Value]) -> str:
    if group[0].reference is None:
        dropped = ", with incomplete pairs dropped" if group[0].drops_gaps else ""
        return f"it is what the textbook gives{dropped}"
    choices = [
        choice
        for value in group
        if value.reference
        for choice in reasons(value.reference, [value.case], [value.outcome])
    ]
    return "; ".join(f"{choice.id}: {choice.does}" for choice in dict.fromkeys(choices)) or "its own formula"


def _shown(outcome: Outcome) -> str:
    if any(value != value for value in outcome.values):
        return "NA or NaN"
    return notation.outcome(outcome, 8, message=False)


def _describe(inputs: Arguments) -> str:
    count = int(incomplete([*inputs.values()]).sum())
    return f"{notation.counted(len(inputs['actual']), 'pair')}, {count:,} with a missing value"


def compare(inputs: Arguments, metric: str | None = None) -> list[Block]:
    blocks: list[Block] = [Heading(f"Each implementation on {_describe(inputs)}", 1)]
    shown: set[Reference] = set()
    for key in tracked(_metrics(metric, TEXTBOOK_METRICS), "Comparing"):
        groups: list[list[_Value]] = []
        for value in _values(inputs, key):
            same = (group for group in groups if agree(value.outcome, group[0].outcome))
            if (group := next(same, None)) is None:
                groups.append(group := [])
            group.append(value)
            if value.reference:
                shown.add(value.reference)
        facts: list[tuple[str, Inline]] = []
        for group in groups:
            facts.append((_shown(group[0].outcome), ", ".join(value.name for value in group)))
            facts.append(("", f"Why: {_why(group)}."))
        blocks += [Heading(f"{METRICS[key].title} ({key})"), Facts(facts)]
    return [*blocks, Heading("Sources"), Paragraph(MODELLED), *map(Paragraph, prefixes(shown))]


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
        for value in _values(given, metric, every_option=True):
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
    defined = list(_of_definitions(inputs, _metrics(metric, list(METRICS))))
    implemented: list[_Reading] = []
    for key in tracked(_metrics(metric, []), "Searching"):
        implemented += _of_implementations(inputs, key, figure.is_percent)
    defined, implemented = figure.among(defined), figure.among(implemented)
    if not defined and not implemented:
        return [Heading(f"No known definition gives {text} on {_describe(inputs)}", 1)], False
    blocks = [
        Heading(f"What gives {text} on {_describe(inputs)}", 1),
        *_table("Definition", defined),
        *_table("Implementation", implemented),
    ]
    if libraries := [item.reference for item in implemented if item.reference]:
        blocks += [Paragraph(MODELLED), *map(Paragraph, prefixes(libraries))]
    return blocks, True
