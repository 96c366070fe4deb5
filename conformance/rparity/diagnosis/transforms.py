"""Ways in which a port's result can be a function of the reference's: 1 − x, a square, a shift, a clip."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from rparity.catalogue.choices import Choice
from rparity.core.comparison import arranged_like
from rparity.core.notation import number
from rparity_fixtures import NA, Outcome, RValue
from rparity_fixtures.flat import Entry

CLIP_FIELDS = ("lowest", "highest")
TRANSFORM_FIELDS = ("transform", *CLIP_FIELDS)
_LONGEST_SHIFT = 24


def _of_numbers(function: Callable[[Any], Any]) -> Callable[[RValue], RValue]:
    """Return a change to a vector's numbers, which carries their allowance along."""

    def change(leaf: RValue) -> RValue:
        if not leaf.is_quantity:
            return leaf
        with np.errstate(all="ignore"):
            values = function(leaf.values)
            moved = np.abs(function(leaf.values + leaf.allowance + np.spacing(leaf.values)) - values)
        return RValue("double", values, False, leaf.attributes, np.nan_to_num(moved, posinf=0))

    return change


def _formula(id_: str, does: str, fix: str, function: Callable[[Any], Any]) -> Choice:
    return Choice(id_, does, fix, {"transform": _of_numbers(function)})


FORMULAS = (
    _formula("one-minus", "gives 1 − x, where the reference gives x", "Return 1 − result.", lambda x: 1 - x),
    _formula(
        "hundred-minus",
        "gives 100 − x, where the reference gives x",
        "Return 100 − result.",
        lambda x: 100 - x,
    ),
    _formula("squared", "gives the square of the reference", "Take the square root.", np.square),
    _formula("square-root", "gives the square root of the reference", "Do not take the root.", np.sqrt),
    _formula("reciprocal", "gives 1/x, where the reference gives x", "Return 1 / result.", np.reciprocal),
)


@cache
def _offset(amount: int) -> Choice:
    return _formula(
        f"{'plus' if amount > 0 else 'minus'}-{abs(amount)}",
        f"gives {abs(amount)} {'more' if amount > 0 else 'less'} than the reference",
        f"{'Subtract' if amount > 0 else 'Add'} {abs(amount)}. R counts positions from 1, and Python from 0.",
        lambda x: x + amount,
    )


@cache
def _shift(places: int, wraps: bool) -> Choice:
    def change(leaf: RValue) -> RValue:
        if not leaf.is_numeric or leaf.dim:
            return leaf
        values = np.roll(leaf.values, places)
        if not wraps:
            values[slice(places) if places > 0 else slice(places, None)] = NA
        return replace(leaf.holding(values), allowance=np.roll(leaf.allowance, places))

    way = "later" if places > 0 else "earlier"
    distance = "1 place" if abs(places) == 1 else f"{abs(places)} places"
    rest = "wrapped round" if wraps else "with NaN in the places left empty"
    return Choice(
        f"{'rolled' if wraps else 'shifted'}-{abs(places)}-{way}",
        f"gives the reference's values {distance} {way}, {rest}",
        "Align the result as R does: compare the direction of a lag, and whether a window is centred.",
        {"transform": change},
    )


@cache
def _flip(first: Entry, second: Entry) -> Choice:
    other: dict[Any, Entry] = {first: second, second: first}

    def change(leaf: RValue) -> RValue:
        if leaf.is_factor:
            levels = leaf.texts("levels")
            codes = {
                levels.index(old) + 1: levels.index(new) + 1
                for old, new in other.items()
                if new in levels and old in levels
            }
            return leaf.holding([codes.get(code, code) for code in leaf.values.tolist()])
        return leaf.holding([other.get(entry, entry) for entry in leaf.values])

    return Choice(
        "result-labels-flipped",
        f"returns {number(first)} where the reference returns {number(second)}, and the other way round",
        "Exchange the two labels, or negate the test.",
        {"transform": change, "flipped": True},
    )


@cache
def _clip(field: str, limit: float) -> Choice:
    side, verb = ("below", "raises") if field == "lowest" else ("above", "lowers")
    return Choice(
        f"clipped-{side}-{limit:.12g}",
        f"clips its result: it {verb} any value {side} {limit:.12g} to that",
        "Do not clip the result.",
        {field: limit},
    )


def two_labels(outcomes: Iterable[Outcome]) -> tuple[Entry, ...]:
    """Return the two values that all these outcomes are made of, if there are just two."""
    found: set[Entry] = set()
    for outcome in outcomes:
        found.update(entry for entry in outcome.values if entry == entry)
        if len(found) > 2:
            return ()
    return tuple(sorted(found, key=str)) if len(found) == 2 else ()


def candidates(predicted: Outcome, got: Outcome, labels: tuple[Entry, ...]) -> Iterator[Choice]:
    """Yield the transforms that might turn `predicted` into `got`, the plainest first."""
    if predicted.error is not None or got.error is not None:
        return
    if labels:
        yield _flip(*labels)
    yield from FORMULAS
    pairs = zip(predicted.values, arranged_like(predicted, got).values, strict=False)
    numbers = ((old, new) for old, new in pairs if isinstance(old, float) and isinstance(new, float))
    unequal = ((old, new) for old, new in numbers if math.isfinite(old - new) and not math.isclose(old, new))
    for old, new in unequal:
        if amount := round(new - old):
            yield _offset(amount)
        yield _clip("lowest" if new > old else "highest", new + 0.0)
        break
    for places in range(1, min(len(predicted.values) - 1, _LONGEST_SHIFT) + 1):
        yield from (_shift(sign * places, wraps) for wraps in (False, True) for sign in (1, -1))


def reshaped(outcome: Outcome, changes: Mapping[str, Choice]) -> Outcome:
    if "transform" not in changes or outcome.error is not None:
        return outcome
    return Outcome(outcome.value.map_leaves(changes["transform"].setting["transform"]))


def clipped(outcome: Outcome, changes: Mapping[str, Choice]) -> Outcome:
    limits = [changes[field].setting[field] if field in changes else None for field in CLIP_FIELDS]
    if limits == [None, None] or outcome.error is not None:
        return outcome
    return Outcome(outcome.value.map_leaves(_of_numbers(lambda values: np.clip(values, *limits))))
