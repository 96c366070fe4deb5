"""The separate random run, which decides whether a fault is real. It uses none of rparity's inputs."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from rparity.core.case import Case
from rparity_fixtures import Outcome, RValue
from rparity_fixtures.classes import text

INPUTS = 3000
LENGTHS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 13, 16, 20, 24, 25, 30, 40, 50, 60, 101, 250)
SCALES = (0.05, 1, 5, 20, 100, 2000)

Answer = Sequence[float | str] | None  # None is an error.
Port = Callable[..., Any]


class Sample(NamedTuple):
    """It is ordinary if it has five or more rows, no gaps, and finite numbers or text from R."""

    inputs: Mapping[str, Any]
    expected: Answer
    is_ordinary: bool


def _column(kind: str, random: Random, base: Sequence[float], scale: float, step: float) -> list[Any]:
    """Draw one vector. Those that hold measurements follow `base`, and are multiples of `step` if given."""
    if kind == "group":
        groups = "abcde"[: random.randint(1, 5)]
        return [random.choice(groups) for _ in base]
    if kind == "binary":
        share = random.random()
        return [float(random.random() < share) for _ in base]
    if kind == "probability":
        digits = random.choice((1, 2, 6))
        return [round(random.random(), digits) for _ in base]
    if kind == "weight":
        return [random.choice((0, 0.5, 1, 1, 2, 3, random.uniform(0, 5))) for _ in base]
    if kind == "history":
        base = [random.gauss(1, 1) for _ in range(random.choice(LENGTHS))]
    noise, bias = random.choice((0.01, 0.1, 0.3, 1)), random.choice((1, 1, random.uniform(0.6, 1.4)))
    shift = {"below": -noise, "above": noise}.get(kind, 0)
    values = [scale * (value * bias + shift + random.gauss(0, noise)) for value in base]
    if kind in ("positive", "count"):
        values = [abs(value) for value in values]
    if kind == "count":
        step = max(step, 1)
    return [float(f"{round(value / step) * step:.12g}") for value in values] if step else values


def _draw(description: Mapping[str, Any], random: Random) -> dict[str, Any]:
    scale = random.choice(SCALES)
    step = random.choice((0, 0, 0.1, 0.5, 1, 5)) * 10 ** math.floor(math.log10(scale / 3))
    centre = random.choice((0, 1, 3))
    base = [random.gauss(centre, 1) for _ in range(random.choice(LENGTHS))]
    gaps = random.choice((0, 0, 0, 0, 0.05, 0.3))
    inputs: dict[str, Any] = {}
    for name, kind in description["vectors"].items():
        if kind.startswith("optional") and random.random() < 0.4:
            continue
        values = _column(kind.removeprefix("optional "), random, base, scale, step)
        if random.random() < 0.01:
            values = values[1:]
        if random.random() < 0.7:
            values = [None if random.random() < gaps else value for value in values]
        inputs[name] = np.array(values, dtype=object if kind == "group" else float)
    for name, values in description.get("options", {}).items():
        if random.random() < 0.6:
            inputs[name] = random.choice(values)
    return inputs


def draw_inputs(name: str, description: Mapping[str, Any]) -> list[dict[str, Any]]:
    random = Random(name)
    return [_draw(description, random) for _ in range(INPUTS)]


def as_case(inputs: Mapping[str, Any]) -> Case:
    def for_r(value: Any) -> RValue:
        if not isinstance(value, np.ndarray):
            return RValue.of_option(value)
        if value.dtype == object:
            return text(value)
        return RValue.of([None if math.isnan(entry) else entry for entry in value.tolist()], "double")

    return Case("", {name: for_r(value) for name, value in inputs.items()}, ())


def answer_of(outcome: Outcome) -> Answer:
    return outcome.values if outcome.error is None else None


def load(source: str, name: str) -> Port:
    namespace: dict[str, Any] = {"__name__": name}
    exec(source, namespace)
    port: Port = namespace[name]
    return port


def call(port: Port, inputs: Mapping[str, Any]) -> Answer:
    given = {
        name.replace(".", "_"): value.copy() if isinstance(value, np.ndarray) else value
        for name, value in inputs.items()
    }
    try:
        with warnings.catch_warnings(action="ignore"):
            result = port(**given)
            parts = result.values() if isinstance(result, dict) else [result]
            entries = [entry for part in parts for entry in np.ravel(part).tolist()]
            return [entry if isinstance(entry, str) else float(entry) for entry in entries]
    except Exception:
        return None


def same(one: Answer, other: Answer, tolerance: float = 1e-7) -> bool:
    if one is None or other is None:
        return one is other
    return len(one) == len(other) and all(
        x == y
        if isinstance(x, str) or isinstance(y, str)
        else math.isclose(x, y, rel_tol=tolerance, abs_tol=tolerance / 100)
        or (math.isnan(x) and math.isnan(y))
        for x, y in zip(one, other, strict=True)
    )


def has_value(answer: Answer) -> bool:
    return bool(answer) and all(isinstance(entry, str) or math.isfinite(entry) for entry in answer or ())


def _has_gaps(inputs: Mapping[str, Any]) -> bool:
    vectors = (value.tolist() for value in inputs.values() if isinstance(value, np.ndarray))
    return any(entry is None or entry != entry for vector in vectors for entry in vector)


def samples_of(
    port: Port, inputs: Sequence[Mapping[str, Any]], answers: Sequence[Answer]
) -> Iterator[Sample]:
    """Yield the inputs on which the faithful port agrees with R."""
    for given, expected in zip(inputs, answers, strict=True):
        if same(call(port, given), expected, 1e-10):
            rows = min(len(value) for value in given.values() if isinstance(value, np.ndarray))
            yield Sample(given, expected, rows >= 5 and has_value(expected) and not _has_gaps(given))


def tells_apart(port: Port, samples: Sequence[Sample]) -> bool:
    return any(not same(call(port, sample.inputs), sample.expected) for sample in samples)


def is_real(port: Port, samples: Sequence[Sample]) -> bool:
    """A real fault differs from R somewhere. One with no value on any ordinary input is too easy to count."""
    works = any(has_value(call(port, sample.inputs)) for sample in samples if sample.is_ordinary)
    return works and tells_apart(port, samples)
