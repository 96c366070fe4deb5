"""Changes to a result rather than to its formula: sign, scale, rounding and float32. They need no model."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice

import numpy as np

from rparity.catalogue.choices import Choice
from rparity.core.comparison import arranged_like
from rparity.diagnosis.transforms import TRANSFORM_FIELDS
from rparity_fixtures import Outcome, RValue
from rparity_fixtures.flat import entries

OUTPUT_FIELDS = frozenset({"sign", "scale", "factor", "digits", "float32", *TRANSFORM_FIELDS})

SIGN = Choice("sign-flipped", "has the opposite sign", "Change the sign of the result.", {"sign": -1})
PERCENT = Choice(
    "percent", "gives percent, 100 times the reference", "Do not multiply by 100.", {"scale": 100}
)
FRACTION = Choice(
    "fraction", "gives a fraction, 1/100 of the reference", "Multiply the result by 100.", {"scale": 0.01}
)
FLOAT32 = Choice(
    "float32", "computes in float32, right to about 7 digits", "Compute in float64.", {"float32": True}
)


@cache
def factor(ratio: float) -> Choice:
    return Choice(
        f"factor-{ratio:.12g}",
        f"gives {ratio:.12g} times the reference",
        f"Multiply the result by {1 / ratio:.12g}.",
        {"factor": ratio},
    )


@cache
def roundings(digits: int) -> list[Choice]:
    fix = "Return the number whole, and round only to display it."
    return [
        Choice(
            f"{id_}-to-{digits}",
            f"{verb} its result to {digits} decimals",
            fix,
            {"digits": digits, "way": id_},
        )
        for id_, verb in (("rounded", "rounds"), ("truncated", "truncates"), ("floored", "rounds down"))
    ]


@cache
def not_rounding(digits: int) -> Choice:
    return Choice(
        f"not-rounded-to-{digits}",
        f"does not round its result to {digits} decimals, as the reference does",
        f"Return errmetrics.r.base.round(result, {digits}).",
        {"digits": digits, "way": "reference"},
    )


def finite(outcome: Outcome) -> list[float]:
    return [value for value in outcome.values if isinstance(value, float) and math.isfinite(value)]


def total_factor(changes: Mapping[str, Choice]) -> float:
    factors = (changes[field].setting[field] for field in ("sign", "scale", "factor") if field in changes)
    return float(math.prod(factors))


def scalings(got: Outcome, predicted: Outcome, is_percent: bool) -> Iterator[list[Choice]]:
    """Yield the factors that might turn `predicted` into `got`: none, a usual one, the exact one."""
    yield []
    ratios = (
        one / other
        for one, other in zip(arranged_like(predicted, got).values, predicted.values, strict=False)
        if isinstance(one, float) and isinstance(other, float) and other and 1e-300 < abs(one / other) < 1e300
    )
    if (ratio := next(ratios, None)) is None:
        return
    sign = [SIGN] if ratio < 0 else []
    scales: dict[float, list[Choice]] = {
        1: [],
        0.01: [FRACTION],
        100: [factor(100) if is_percent else PERCENT],
    }
    usual = dict(scales)
    for size, named in scales.items():
        usual |= {size * half: [*named, factor(half)] for half in (0.5, 2) if size != 100 or not is_percent}
    nearest = min(usual, key=lambda size: abs(math.log(abs(ratio) / size)))
    if nearest != 1 or sign:
        yield sign + usual[nearest]
    if not math.isclose(abs(ratio), nearest, rel_tol=1e-11):
        yield [*sign, factor(float(f"{abs(ratio):.13g}"))]


def has_digits(value: float, digits: int) -> bool:
    return abs(round(value, digits) - value) <= 2 * math.ulp(value)


def shared_digits(outcomes: Iterable[Outcome]) -> int | None:
    """Return the fewest decimals that hold every one of these numbers, if there are some and that is few."""
    values = [value for outcome in outcomes for value in finite(outcome)[:100]]
    return next(
        (digits for digits in range(11) if values and all(has_digits(value, digits) for value in values)),
        None,
    )


def as_rounded(predicted: Outcome, got: Outcome, digits: int, way: str = "rounded") -> Outcome:
    """Round a prediction; at a tie, the way that `got` went."""

    def rounded(value: float | str, other: float | str) -> float | str:
        if isinstance(value, str) or isinstance(other, str) or not math.isfinite(value + other):
            return value
        step = 10.0**-digits
        if way != "rounded":  # Cutting is rounding from half a step further along.
            value -= step / 2 if way == "floored" else math.copysign(step / 2, value)
        near = abs(value - other) <= 0.5000001 * step
        return other if near and has_digits(other, digits) else round(value, digits)

    others = arranged_like(predicted, got).values
    if predicted.error is not None or len(predicted.values) != len(others):
        return predicted
    remaining = iter(others)

    def round_leaf(leaf: RValue) -> RValue:
        theirs = list(islice(remaining, len(entries(leaf))))
        is_real = leaf.is_quantity and leaf.type == "double"  # Counts and logicals are whole already.
        return leaf.holding(map(rounded, leaf.values.tolist(), theirs)) if is_real else leaf

    return Outcome(predicted.value.map_leaves(round_leaf))


def is_float32(outcome: Outcome) -> bool:
    """Tell whether each number is a float32, or 100 times one."""
    values = np.array(finite(outcome))
    with np.errstate(all="ignore"):
        fractions = (values / 100).astype(np.float32).astype(np.float64)
        return bool(((values.astype(np.float32) == values) | (fractions * 100 == values)).all())
