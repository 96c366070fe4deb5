"""Predict what a function would answer had it made other choices: by its model, or by probing it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Protocol

import numpy as np

from errmetrics.r.convention import Convention
from rparity.catalogue.choices import CHOICES, EPSILON_CHOICES, Choice, choice_of
from rparity.catalogue.prediction import convention_for, predict
from rparity.catalogue.reference import Reference
from rparity.core.case import Case
from rparity.inputs.probes import complete_pairs, probe
from rparity_fixtures import Outcome, RValue
from rparity_fixtures.classes import axis_labels, take_rows

_EPSILONS = (1e-15, 1e-12, 1e-10, 1e-9, 1e-8, 1e-7, float(np.finfo(np.float32).eps), 1e-6, 1e-5, 1e-3, 1.0)


class Predictor(Protocol):
    @property
    def changes(self) -> Sequence[Choice]:
        """The choices that a port might have made instead."""

    is_percent: bool
    has_model: bool

    def __hash__(self) -> int:
        """Cases are grouped by their predictor."""

    def predict(self, case: Case, settings: Mapping[str, Any]) -> Outcome | None:
        """Return the answer with `settings` changed, or None if it cannot be known."""

    def counterpart(self, change: Choice) -> Choice | None:
        """Return what the reference does in place of `change`, if that is known."""


@cache
def _with_epsilons() -> list[Choice]:
    return [choice.with_epsilon(epsilon) for choice in EPSILON_CHOICES for epsilon in _EPSILONS]


class Modelled:
    """Predicts from a reference's declared model."""

    has_model = True

    def __init__(self, reference: Reference, convention: Convention) -> None:
        self._reference, self._convention = reference, convention
        self.is_percent = convention.percent
        self.changes = [
            choice
            for choice in (*CHOICES.values(), *_with_epsilons())
            if choice.diagnosed and convention.changed(choice.setting) != convention
        ]

    def predict(self, case: Case, settings: Mapping[str, Any]) -> Outcome | None:
        return predict(self._reference, case, self._convention.changed(settings))

    def counterpart(self, change: Choice) -> Choice | None:
        return choice_of(self._convention, change.field)


def modelled(reference: Reference) -> Callable[[Case], Predictor]:
    """Return a function that gives the predictor for each case's options."""
    under = cache(lambda convention: Modelled(reference, convention))
    return lambda case: under(convention_for(reference, case))


def _probe(id_: str, when: str, what: str) -> Choice:
    """A probe shows what the port's answer equals, and not how the port comes by it."""
    fix = f"Treat {what} as the R function does; the witness shows its answer."
    return Choice(id_, f"gives what the reference gives {when}", fix, CHOICES[id_].setting)


class Probed:
    """Predicts with no model, from the function's own answers on variations of each case."""

    is_percent = has_model = False
    changes = (
        CHOICES["arguments-swapped"],
        _probe("missing-dropped", "once incomplete pairs are removed", "missing values"),
        _probe("missing-counted-in-divisor", "on the complete pairs, times their share", "missing values"),
        _probe("zero-terms-dropped", "once the pairs with a zero actual are removed", "zero actuals"),
    )

    def __init__(self, look_up: Callable[[Case], Outcome | None]) -> None:
        self._look_up = look_up

    def predict(self, case: Case, settings: Mapping[str, Any]) -> Outcome | None:
        outcome = self._look_up(
            probe(case, bool(settings.get("swapped")), "missing" in settings, "zeros" in settings)
        )
        if (
            outcome
            and settings.get("missing") == "counted"
            and case.data
            and (length := len(case.vectors[0]))
        ):
            return scaled(outcome, len(complete_pairs(case).vectors[0]) / length)
        return outcome

    def counterpart(self, change: Choice) -> Choice | None:
        return CHOICES["arguments-in-order"] if change.field == "swapped" else None


class OneName:
    """Predicts one named part of what another predictor does."""

    def __init__(self, whole: Predictor, name: str) -> None:
        self._whole, self._name = whole, name
        self.changes, self.counterpart = whole.changes, whole.counterpart
        self.is_percent, self.has_model = whole.is_percent, whole.has_model

    def predict(self, case: Case, settings: Mapping[str, Any]) -> Outcome | None:
        outcome = self._whole.predict(case, settings)
        return outcome and part(outcome, self._name)


def part_names(outcome: Outcome) -> tuple[str, ...]:
    """Return the names of a list's or a vector's parts, or of a frame's or a matrix's columns."""
    value = outcome.value
    return axis_labels(value, 1) if len(value.dim) == 2 else value.names


def part(outcome: Outcome, name: str) -> Outcome:
    value, names = outcome.value, part_names(outcome)
    if name not in names:
        return outcome
    place = names.index(name)
    if value.type == "list":
        return Outcome(value.values[place])
    height = value.dim[0] if len(value.dim) == 2 else 1
    bare = replace(value, attributes={})
    return Outcome(take_rows(bare, range(place * height, (place + 1) * height)))


def scaled(outcome: Outcome, factor: float) -> Outcome:
    def scale(leaf: RValue) -> RValue:
        if not leaf.is_quantity:
            return leaf
        with np.errstate(all="ignore"):
            return RValue(
                "double", leaf.values * factor, False, leaf.attributes, leaf.allowance * abs(factor)
            )

    if factor == 1 or outcome.error is not None:
        return outcome
    return Outcome(outcome.value.map_leaves(scale))
