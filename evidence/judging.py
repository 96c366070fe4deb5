"""Decide whether the causes in a report are right, by the separate random run and the port's line tags."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import Any, Literal, NamedTuple

import numpy as np
from faults import Fault
from random_run import Answer, Port, Sample, answer_of, as_case, call, has_value, same

from rparity.core.result import Cause
from rparity_fixtures import Outcome
from rparity_reference.code import Edit
from rparity_reference.laboratory import Laboratory

Judgement = Literal["right", "wrong", "neither"]
Inputs = Mapping[str, Any]

CHECKED = 300  # A claim is held against this many inputs.
BLOWN_UP = 1e15  # Only a divisor that has cancelled to rounding noise gives this on ordinary inputs.

# What each general cause says of the port's result, given R's result x and the number n in the cause's id.
FORMULAS: dict[str, Callable[[Any, float], Any]] = {
    "sign-flipped": lambda x, n: -x,
    "percent": lambda x, n: 100 * x,
    "fraction": lambda x, n: x / 100,
    "factor": lambda x, n: n * x,
    "one-minus": lambda x, n: 1 - x,
    "hundred-minus": lambda x, n: 100 - x,
    "squared": lambda x, n: x**2,
    "square-root": lambda x, n: np.sqrt(x),
    "reciprocal": lambda x, n: 1 / x,
    "plus": lambda x, n: x + n,
    "minus": lambda x, n: x - n,
    "clipped-below": np.maximum,
    "clipped-above": np.minimum,
    "rounded-to": lambda x, n: np.round(x, int(n)),
    "truncated-to": lambda x, n: np.trunc(x * 10**n) / 10**n,
    "floored-to": lambda x, n: np.floor(x * 10**n) / 10**n,
}


class Formula(NamedTuple):
    name: str
    number: float
    part: str  # The named part of the result that it is about, if not the whole.


def _formulas(ids: Sequence[str]) -> list[Formula]:
    pattern = rf"({'|'.join(FORMULAS)})(?:-(-?\d[^:]*))?(?::(.+))?"
    found = filter(None, (re.fullmatch(pattern, id_) for id_ in ids))
    return [Formula(match[1], float(match[2] or 0), match[3] or "") for match in found]


def _transformed(outcome: Outcome, formulas: Sequence[Formula]) -> Answer:
    if outcome.error is not None or not formulas:
        return answer_of(outcome)
    numbers = np.array(outcome.values, dtype=float)
    for name, number, part in formulas:
        places = outcome.value.names.index(part) if part else slice(None)
        with np.errstate(all="ignore"):
            numbers[places] = FORMULAS[name](numbers[places], number)
    return list(numbers)


def bears_out(got: Answer, claimed: Answer) -> bool:
    """Two numbers that have both blown up have no digits to compare."""
    if got is None or claimed is None or len(got) != len(claimed):
        return same(got, claimed)
    return all(
        same([x], [y]) or all(not isinstance(z, str) and BLOWN_UP < abs(z) < np.inf for z in (x, y))
        for x, y in zip(got, claimed, strict=True)
    )


def _swapped(inputs: Inputs) -> Inputs:
    first, second, *_ = inputs
    return {**inputs, first: inputs[second], second: inputs[first]}


def _scored(inputs: Inputs) -> Inputs:
    """Return those of the first two arguments that are vectors of numbers."""
    leading = list(inputs.items())[:2]
    return {name: value for name, value in leading if isinstance(value, np.ndarray) and value.dtype == float}


def _has_incomplete_pair(inputs: Inputs) -> bool:
    vectors = _scored(inputs).values()
    lengths = set(map(len, vectors))
    return len(lengths) == 1 and min(lengths) >= 5 and bool(np.isnan(sum(vectors)).any())


def _complete_pairs(inputs: Inputs) -> Inputs:
    kept = ~np.isnan(sum(_scored(inputs).values()))
    return {**inputs, **{name: vector[kept] for name, vector in _scored(inputs).items()}}


class Judge:
    def __init__(self, laboratory: Laboratory, samples: Sequence[Sample]) -> None:
        self._laboratory = laboratory
        self._ordinary = [sample.inputs for sample in samples if sample.is_ordinary][:CHECKED]
        self._with_gaps = [sample.inputs for sample in samples if _has_incomplete_pair(sample.inputs)][
            :CHECKED
        ]

    def _ask_r(self, inputs: Sequence[Inputs], edits: Sequence[Edit] = ()) -> list[Outcome]:
        [outcomes] = self._laboratory.answer_altered([edits], list(map(as_case, inputs)))
        return outcomes

    def _general_claims(self, port: Port, ids: Sequence[str]) -> Iterator[bool]:
        """Yield whether each general statement holds, for those that can be checked."""
        formulas = _formulas(ids)

        def predicts(given: Sequence[Inputs], for_r: Sequence[Inputs]) -> bool:
            outcomes = self._ask_r(list(map(_swapped, for_r)) if "arguments-swapped" in ids else for_r)
            answers = [call(port, inputs) for inputs in given]
            return any(
                all(map(bears_out, answers, (_transformed(outcome, order) for outcome in outcomes)))
                for order in permutations(formulas[:4])
            )

        if formulas or "arguments-swapped" in ids:
            yield predicts(self._ordinary, self._ordinary)
        if "missing-dropped" in ids:
            yield predicts(self._with_gaps, list(map(_complete_pairs, self._with_gaps)))
        if "missing-propagated" in ids:
            yield not any(has_value(call(port, inputs)) for inputs in self._with_gaps)

    def judge(
        self, fault: Fault, port: Port, causes: Sequence[Cause], edits: Mapping[str, Sequence[Edit]]
    ) -> Judgement:
        """`edits` has, by the id of each near miss, the change to the R code that it claims."""
        general = list(self._general_claims(port, [cause.id for cause in causes]))
        if not all(general):
            return "wrong"
        if claimed := [edit for cause in causes for edit in edits.get(cause.id, ())]:
            answers = zip(self._ordinary, self._ask_r(self._ordinary, claimed), strict=True)
            if not all(bears_out(call(port, inputs), answer_of(outcome)) for inputs, outcome in answers):
                return "wrong"
        lines = {int(cause.place.rpartition(":")[2]) for cause in causes if cause.place}
        return "right" if general or lines & fault.r_lines else "neither"
