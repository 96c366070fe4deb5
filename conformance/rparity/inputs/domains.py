"""Kinds of input that a function may be meant for: amounts, scores, labels, factors, seasonal series."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple, TypeAlias

from rparity_fixtures import RValue
from rparity_fixtures.classes import factor, series, text

Pair: TypeAlias = tuple[RValue, RValue]
Span: TypeAlias = tuple[float, float, float]  # The low, the high and the step of a long vector.

_FINE = 2.0**-20  # No short decimal is a multiple of this, so no long vector meets a limit by chance.
_AMOUNTS: tuple[Span, Span] = ((20, 120, _FINE), (25, 140, _FINE))
_BINARY: Span = (0, 1, 1)
_SHARES: Span = (0.015625, 0.984375, _FINE)


class Domain(NamedTuple):
    """`draw` makes actual and predicted values. `kind` is what they are, if not plain numbers."""

    name: str
    draw: Callable[[Random, int], Pair]
    spans: tuple[Span, Span] | None = None
    kind: str = ""
    suite: str = ""  # Further shipped fixtures that suit it.
    length: int = 12  # Enough values for most functions of this kind.


def _rounded(values: Sequence[float], digits: int = 4) -> RValue:
    return RValue.of([float(f"{value:.{digits}g}") for value in values])


def _predicted(random: Random, actual: Sequence[float]) -> list[float]:
    """Predict anything from very well to very badly, with or without a bias."""
    noise = 10 ** random.uniform(-2, 0.1)
    bias = 1 + random.choice((0, 1, -1)) * random.uniform(0, 0.7) * random.choice((0.2, 1))
    return [value * bias * random.lognormvariate(0, noise) for value in actual]


def _amounts(random: Random, count: int) -> Pair:
    scale, spread = random.choice((0.5, 3, 10, 10, 50, 200, 3000)), random.choice((0.15, 0.5, 0.9))
    actual = [scale * random.lognormvariate(0, spread) for _ in range(count)]
    predicted = _predicted(random, actual)
    if random.random() < 0.25:
        predicted[random.randrange(count)] *= random.choice((0.1, 6))
    return _rounded(actual), _rounded(predicted)


def _signed(random: Random, count: int) -> Pair:
    centre, noise = random.uniform(-4, 4), 10 ** random.uniform(-1, 0.8)
    actual = [random.gauss(centre, 3) for _ in range(count)]
    return _rounded(actual), _rounded([random.gauss(value, noise) for value in actual])


def _counts(random: Random, count: int) -> Pair:
    highest = random.choice((4, 4, 9, 30))
    actual = [random.randint(1, highest) for _ in range(count)]
    return RValue.of(actual), RValue.of([min(max(x + random.randint(-2, 2), 1), highest) for x in actual])


def _eighths(random: Random, count: int) -> Pair:
    """Means of these are exact, and often lie halfway between two rounded values."""
    actual = [2.0 ** random.randint(1, 4) for _ in range(count)]
    step = random.choice((1, 1, 4, 8)) / 8
    return RValue.of(actual), RValue.of([max(x + random.randint(-7, 7) * step, step) for x in actual])


def _classes(random: Random, count: int, classes: int) -> tuple[list[int], list[int]]:
    """Every class occurs among the actual labels, where there is room."""
    actual = [*range(classes), *(random.randrange(classes) for _ in range(count))][:count]
    random.shuffle(actual)
    skill = random.uniform(0.1, 0.8)
    return actual, [label if random.random() < skill else random.randrange(classes) for label in actual]


def _binary(random: Random, count: int) -> Pair:
    actual, predicted = _classes(random, count, 2)
    return RValue.of(actual), RValue.of(predicted)


def _scores(random: Random, count: int) -> Pair:
    actual, skill = _classes(random, count, 2)[0], random.uniform(0, 2)
    digits = random.choice((1, 2, 3, 3))  # Few digits make ties.
    scores = (1 / (1 + math.exp(-random.gauss(skill * (2 * label - 1), 1.3))) for label in actual)
    return RValue.of(actual), RValue.of([min(max(round(x, digits), 0.001), 0.999) for x in scores])


def _shares(random: Random, count: int) -> Pair:
    first, second = (_rounded([random.uniform(0.01, 0.99) for _ in range(count)], 3) for _ in range(2))
    return first, second


def _logicals(random: Random, count: int) -> Pair:
    actual, predicted = _classes(random, count, 2)
    return RValue.of(actual, "logical"), RValue.of(predicted, "logical")


def _texts(labels: Sequence[str]) -> Callable[[Random, int], Pair]:
    def draw(random: Random, count: int) -> Pair:
        actual, predicted = _classes(random, count, len(labels))
        return text(labels[code] for code in actual), text(labels[code] for code in predicted)

    return draw


def _factors(levels: Sequence[str]) -> Callable[[Random, int], Pair]:
    def draw(random: Random, count: int) -> Pair:
        actual, predicted = (
            factor([code + 1 for code in side], levels) for side in _classes(random, count, len(levels))
        )
        return actual, predicted

    return draw


def _with_scores(draw: Callable[[Random, int], Pair]) -> Callable[[Random, int], Pair]:
    return lambda random, count: (draw(random, count)[0], _scores(random, count)[1])


def _seasonal(period: int, as_series: bool) -> Callable[[Random, int], Pair]:
    def draw(random: Random, count: int) -> Pair:
        strength, trend = random.choice((0.5, 1, 2, 4, 10)), random.choice((0, 0, 0.1, 0.4))
        shape = [random.uniform(-1, 1) * strength for _ in range(period)]
        drift, actual = 0.0, []
        for step in range(count):
            drift = 0.5 * drift + random.gauss(0, 1)
            actual.append(30 + trend * step + shape[step % period] + drift)
        one, other = _rounded(actual), _rounded(_predicted(random, actual))
        return (series(one, period, 2001), series(other, period, 2001)) if as_series else (one, other)

    return draw


def _matrices(random: Random, count: int) -> Pair:
    first, second = (
        side.having({"dim": RValue.of([count, 3], "integer")}) for side in _amounts(random, 3 * count)
    )
    return first, second


AMOUNTS = Domain("amounts", _amounts, _AMOUNTS)
EIGHTHS = Domain("eighths", _eighths, length=4)
SCORES = Domain("scores", _scores, (_BINARY, _SHARES), suite="scores")
BINARY = Domain("binary", _binary, (_BINARY, _BINARY), suite="labels")


def domains(labels: Sequence[str] = ()) -> list[Domain]:
    """Return them in the order of preference. `labels` are texts that the function compares its data with."""
    own = [*labels[:3], "other"] if len(labels) == 1 else list(labels[:4])
    return [
        AMOUNTS,
        SCORES,
        BINARY,
        Domain("counts", _counts, ((1, 9, 1), (1, 9, 1))),
        Domain("shares", _shares, (_SHARES, _SHARES)),
        Domain("seasonal", _seasonal(4, as_series=False), _AMOUNTS, length=24),
        Domain("signed", _signed),
        EIGHTHS,
        Domain("quarterly", _seasonal(4, as_series=True), _AMOUNTS, "series", length=24),
        Domain("monthly", _seasonal(12, as_series=True), _AMOUNTS, "series", length=48),
        Domain("labels", _texts(own or ("cat", "dog", "Cat")), kind="text"),
        Domain("two-levels", _factors(("0", "1")), kind="factor"),
        Domain("named-levels", _factors(own or ("yes", "no")), kind="factor"),
        Domain("three-levels", _factors(("low", "mid", "high")), kind="factor"),
        Domain("levels-and-scores", _with_scores(_factors(("0", "1"))), kind="factor"),
        Domain("logicals", _logicals, kind="logical"),
        Domain("matrices", _matrices, kind="matrix", length=5),
    ]
