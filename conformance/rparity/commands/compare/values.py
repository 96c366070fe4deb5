"""What the textbook and each implementation give on a user's two columns."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from errmetrics.evaluation import NORMALISERS
from errmetrics.r.convention import TEXTBOOK
from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import make_cases
from rparity.catalogue.options import NA_RM_NAMES, model_for
from rparity.catalogue.prediction import convention_for, predict
from rparity.catalogue.recipes import execute, textbook_call
from rparity.catalogue.reference import WEIGHTS, Options, Reference
from rparity.commands.atlas.glossary import metrics_called, with_options
from rparity.commands.atlas.survey import of_metric
from rparity.core import notation
from rparity.core.case import Case
from rparity.core.traits import incomplete
from rparity_fixtures import Arguments, Fixture, Outcome
from rparity_fixtures.errors import CouldNotCheck, suggestion

_PER_PAIR = ("ae", "ape", "se", "sle")


class Value(NamedTuple):
    name: str
    outcome: Outcome
    case: Case
    reference: Reference | None = None  # None for errmetrics itself.
    drops_gaps: bool = False


def comparable_metrics() -> list[str]:
    """Return the metrics that give one number for two columns, and that some library's model computes."""
    of_pairs = (item.metric for item in REFERENCES.values() if item.suite == "pairs" and item.has_model)
    return [metric for metric in dict.fromkeys(of_pairs) if metric not in _PER_PAIR]


def metrics_named(name: str) -> list[str]:
    known, meant = comparable_metrics(), metrics_called(name)
    if not set(meant) <= set(known):
        raise CouldNotCheck(
            f"There is no metric {name!r}.{suggestion(name, known)} The metrics are: {', '.join(known)}."
        )
    return meant


def _has_gaps(inputs: Arguments) -> bool:
    return bool(incomplete([*inputs.values()]).any())


def _textbook_values(inputs: Arguments, metric: str) -> Iterator[Value]:
    reference = of_metric(metric)[0]
    [case] = make_cases([Fixture("data", inputs)], reference.parameters, {})
    ways = ("propagate", "drop") if _has_gaps(inputs) else ("propagate",)
    for by, missing in product(NORMALISERS.get(metric, ["mean"]), ways):
        choices: dict[str, Any] = {"normaliser": by, "missing": missing}
        if call := textbook_call(metric, TEXTBOOK._replace(**choices)):
            yield Value(call, execute(call, reference, [case])[0], case, drops_gaps=missing == "drop")


def _options(reference: Reference, has_gaps: bool, every_option: bool) -> Iterator[Options]:
    yield {}
    if has_gaps:
        yield from (options for options in reference.variants if options.keys() <= NA_RM_NAMES)
    if every_option:
        for options in reference.trials:
            is_another_metric = any(setting in reference.other_models for setting in options.items())
            if NA_RM_NAMES.isdisjoint(options) and WEIGHTS not in options.values() and not is_another_metric:
                yield options


def values_of(inputs: Arguments, metric: str, every_option: bool = False) -> Iterator[Value]:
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
            yield Value(f"{with_options(reference, options)}*", known[key], case, reference)


def describe(inputs: Arguments) -> str:
    count = int(incomplete([*inputs.values()]).sum())
    return f"{notation.counted(len(inputs['actual']), 'pair')}, {count:,} with a missing value"
