"""Find the textbook metric, and the departures from it, that account for a function's outcomes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from errmetrics import formulas
from errmetrics.r.convention import TEXTBOOK
from errmetrics.r.formulas import regression
from errmetrics.r.model import Model
from errmetrics.r.pairs import paired
from rparity.catalogue import REFERENCES
from rparity.catalogue.choices import all_differences
from rparity.catalogue.definitions import DEFINITIONS
from rparity.catalogue.prediction import convention_for, predict
from rparity.catalogue.reference import ACTUAL_FIRST, Reference
from rparity.commands.identify.resemblance import FURTHEST, LONG_INPUTS, distance
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.result import Cause
from rparity.diagnosis.diagnosis import Diagnosis
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.predictors import Modelled
from rparity_fixtures import Outcome

_SCREENING = ("two-points", "three-points", "four-points", "decimals", "skewed", "poor-fit")
# The formula of each metric that has a parameter, and that parameter's name.
_PARAMETRIC = {
    "mase": (regression.mase, "season"),
    "rmsse": (regression.rmsse, "season"),
    "pinball": (paired(formulas.pinball), "quantile"),
}


class Textbook(NamedTuple):
    """A metric with no departures. If it has a parameter, this is its `value` and what that is `called`."""

    reference: Reference
    value: float | None = None
    called: str = ""


class Fit(NamedTuple):
    """How well a reference, with the causes found, accounts for a function's outcomes."""

    differing: list[Case]
    unexplained: list[Case]
    causes: list[Cause]


def fit(reference: Reference, observations: Sequence[Observation], known: Fit | None = None) -> Fit:
    """With its departures from the textbook `known`, only those and the reference's own are searched."""
    predictor = Modelled(reference, convention_for(reference, observations[0].case))
    if known:
        ids = {id_ for cause in known.causes for id_ in (cause.id, *cause.ties)}
        departures = [*all_differences(reference), *(item for item in predictor.changes if item.id in ids)]
        # Broadcasting shows differently in each library's formula, so lengths are always searched.
        fields = {"lengths", *(choice.field for choice in departures)}
        predictor.changes = [item for item in predictor.changes if item.field in fields]
    diagnosis = Diagnosis(observations, lambda _: predictor, names=("It", "the textbook"))
    found = {
        seen.case: diagnosis.causes_of(seen) for seen in observations if not agree(seen.expected, seen.got)
    }
    unexplained = [case for case, ids in found.items() if not diagnosis.causes[ids[0]].acceptable]
    return Fit(list(found), unexplained, [cause for cause in diagnosis.causes.values() if cause.acceptable])


def _plain(metric: str, formula: Callable[..., Any]) -> Reference:
    return Reference(metric, metric, Model(formula, TEXTBOOK), ACTUAL_FIRST)


def textbooks() -> Iterator[Textbook]:
    modelled = [item for item in REFERENCES.values() if item.suite == "pairs" and item.has_model]
    for metric, formula in {item.metric: item.model.formula for item in modelled}.items():
        if metric not in _PARAMETRIC:
            yield Textbook(_plain(metric, getattr(regression, metric, formula)))
    for definition in DEFINITIONS:
        if definition.parameter is not None:
            general, name = _PARAMETRIC[definition.metric]
            formula = partial(general, **{name: definition.parameter})
            yield Textbook(_plain(definition.metric, formula), definition.parameter, definition.phrase)


def _fit_if_it_is(textbook: Reference, got: Mapping[Case, Outcome]) -> Fit | None:
    """Return the fit, unless it leaves an ordinary input unexplained."""
    observations = [Observation(case, predict(textbook, case), answer) for case, answer in got.items()]
    # A series that is shorter than its season is not ordinary.
    ordinary = [seen for seen in observations if "clean" in seen.case.tags and seen.expected.error is None]
    few = [seen for seen in ordinary if seen.case.id in _SCREENING and seen.expected.has_value]
    if few and fit(textbook, few).unexplained:
        return None
    found = fit(textbook, observations)
    return None if any(seen.case in found.unexplained for seen in ordinary) else found


def best_fit(got: Mapping[Case, Outcome]) -> tuple[Textbook, Fit] | None:
    """Diagnose the function against the metrics that it resembles, the nearest first."""
    few = [answer.values for case, answer in got.items() if case.id in _SCREENING and answer.has_value]
    on_long_inputs = {case: answer for case, answer in got.items() if case.id in LONG_INPUTS}
    if len(set(few)) < len(few) - 1:
        return None  # Nearly constant answers fit any metric, once it is rounded coarsely enough.
    distances = {item: round(distance(item.reference, on_long_inputs), 5) for item in textbooks()}
    fits: dict[Textbook, Fit] = {}
    furthest = FURTHEST
    for textbook in sorted(distances, key=distances.__getitem__):
        if distances[textbook] > furthest:
            break
        if found := _fit_if_it_is(textbook.reference, got):
            fits[textbook] = found
            furthest = distances[textbook]  # Only a metric that is as near can do better.

    def faults(entry: tuple[Textbook, Fit]) -> tuple[int, int, int]:
        _, found = entry
        return len(found.unexplained), len(found.causes), len(found.differing)

    return min(fits.items(), key=faults, default=None)
