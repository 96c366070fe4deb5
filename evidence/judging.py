"""Decide whether the causes in a report are right, by the separate random run and the port's line tags."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from faults import Fault
from random_run import Answer, Port, Sample, answer_of, as_case, call, has_value, same

from rparity.core.result import Cause
from rparity_reference.code import Edit
from rparity_reference.laboratory import Laboratory

Judgement = Literal["right", "wrong", "neither"]
Inputs = Mapping[str, Any]

CHECKED = 300  # A claim is held against this many inputs.
FACTORS = {"sign-flipped": -1.0, "percent": 100.0, "fraction": 0.01}


def _factor(id_: str) -> float | None:
    if id_.startswith("factor-") and ":" not in id_:
        return float(id_.removeprefix("factor-"))
    return FACTORS.get(id_)


def _scaled(answer: Answer, factor: float) -> Answer:
    return answer and [entry if isinstance(entry, str) else factor * entry for entry in answer]


def _swapped(inputs: Inputs) -> Inputs:
    first, second, *_ = inputs
    return {**inputs, first: inputs[second], second: inputs[first]}


def _has_incomplete_pair(inputs: Inputs) -> bool:
    first, second, *_ = inputs.values()
    return len(first) == len(second) >= 5 and bool(np.isnan(first + second).any())


def _complete_pairs(inputs: Inputs) -> Inputs:
    first, second, *_ = inputs
    kept = ~np.isnan(inputs[first] + inputs[second])
    return {**inputs, first: inputs[first][kept], second: inputs[second][kept]}


class Judge:
    def __init__(self, laboratory: Laboratory, samples: Sequence[Sample]) -> None:
        self._laboratory = laboratory
        self._ordinary = [sample.inputs for sample in samples if sample.is_ordinary][:CHECKED]
        self._with_gaps = [sample.inputs for sample in samples if _has_incomplete_pair(sample.inputs)][
            :CHECKED
        ]

    def _ask_r(self, inputs: Sequence[Inputs], edits: Sequence[Edit] = ()) -> list[Answer]:
        [outcomes] = self._laboratory.answer_altered([edits], list(map(as_case, inputs)))
        return list(map(answer_of, outcomes))

    def _general_claims(self, port: Port, ids: Sequence[str]) -> Iterator[bool]:
        """Yield whether each general statement holds, for those that can be checked."""
        factors = [factor for id_ in ids if (factor := _factor(id_))]

        def predicts(given: Sequence[Inputs], for_r: Sequence[Inputs]) -> bool:
            answers = self._ask_r(list(map(_swapped, for_r)) if "arguments-swapped" in ids else for_r)
            return all(
                same(call(port, inputs), _scaled(answer, math.prod(factors)))
                for inputs, answer in zip(given, answers, strict=True)
            )

        if factors or "arguments-swapped" in ids:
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
            if not all(same(call(port, inputs), answer) for inputs, answer in answers):
                return "wrong"
        lines = {int(cause.place.rpartition(":")[2]) for cause in causes if cause.place}
        return "right" if general or lines & fault.r_lines else "neither"
