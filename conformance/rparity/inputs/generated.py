"""Seeded inputs aimed at where implementations part: NA placement, zeros, constants and ties."""

import math
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from rparity_fixtures import NA, Fixture, RValue

_INTEGER_MAX = 2**31 - 1
_LENGTHS: list[int] = [0, 1, 1, *range(2, 8), *range(2, 8), *range(2, 13), 30, 100]
_EXTREMES = (1e308, -1e308, 1.7e308, 1e154, 1e200, 1e-200, 1e-308, 5e-324)


class Generator:
    """Makes inputs by a method named for each suite. With `r_only`, they include R's types and overflow."""

    def __init__(self, seed: str, r_only: bool) -> None:
        self._random, self._r_only = Random(seed), r_only

    def fixtures(self, suite: str, count: int) -> Iterator[Fixture]:
        make: Callable[[], dict[str, RValue]] = getattr(self, f"_{suite}")
        return (Fixture(f"fuzz-{index}", make(), ("fuzz",)) for index in range(count))

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _length(self) -> int:
        return self._random.choice(_LENGTHS)

    def _other_length(self, length: int) -> int:
        return (
            self._random.choice((0, 1, length // 2, 2 * length, length + 1)) if self._chance(0.06) else length
        )

    def _style(self) -> Callable[[], float]:
        random, scale = self._random, 10.0 ** self._random.randint(-12, 12)
        return random.choice(
            (
                lambda: float(random.randint(-3, 5)),
                lambda: float(random.randint(1, 100)),
                lambda: random.randint(-20, 99) / 10,
                lambda: random.randint(1, 9999) / 1000,
                lambda: random.gauss(0, 1),
                lambda: random.lognormvariate(0, 2),
                lambda: random.random() * scale,
            )
        )

    def _sprinkled(self, values: list[Any], probability: float, specials: tuple[Any, ...]) -> list[Any]:
        if self._chance(probability):
            share = self._random.choice((0.15, 0.15, 0.4, 0.9))
            return [self._random.choice(specials) if self._chance(share) else value for value in values]
        return values

    def _numbers(self, values: list[float]) -> RValue:
        values = self._sprinkled(values, 0.15, (0.0,))
        values = self._sprinkled(values, 0.15, (NA, NA, NA, math.nan) if self._r_only else (NA,))
        values = self._sprinkled(values, 0.04, (math.inf, math.inf, -math.inf))
        if not self._r_only:
            return RValue.of(values)
        values = self._sprinkled(values, 0.03, _EXTREMES)
        if self._chance(0.01) and values:
            return RValue.of([value > 1 if value == value else NA for value in values], "logical")
        whole = all(value != value or (abs(value) < 1e9 and value % 1 == 0) for value in values)
        if whole and self._chance(0.6) and any(value == value for value in values):
            values = self._sprinkled(values, 0.15, (_INTEGER_MAX, -_INTEGER_MAX, 2**30))
            return RValue.of([value + 0.0 if value == value else NA for value in values], "integer")
        return RValue.of(values)

    def _series(self, length: int, draw: Callable[[], float]) -> list[float]:
        return [draw()] * length if self._chance(0.1) else [draw() for _ in range(length)]

    def _vectors(self) -> dict[str, RValue]:
        return {"actual": self._numbers(self._series(self._length(), self._style()))}

    def _pairs(self) -> dict[str, RValue]:
        draw, length = self._style(), self._length()
        actual, predicted = self._series(length, draw), self._series(self._other_length(length), draw)
        if self._chance(0.25):
            shift = draw()
            predicted = self._random.choice(
                (
                    actual,
                    self._random.sample(actual, length),
                    [-value for value in reversed(actual)],
                    [value + shift for value in actual],
                    [value * self._random.choice((0.5, 1, 2)) for value in actual],
                )
            )
        if self._chance(0.15) and len(predicted) == length:
            shared = self._sprinkled([None] * length, 1, (0.0, NA))
            actual, predicted = (
                [value if both is None else both for value, both in zip(values, shared, strict=True)]
                for values in (actual, predicted)
            )
        return {"actual": self._numbers(actual), "predicted": self._numbers(predicted)}

    def _rounding(self) -> dict[str, RValue]:
        random, digits = self._random, self._random.randint(-3, 8)
        if self._chance(0.5):
            ties = [float(f"{random.randint(-9999, 9999)}5e{-digits - 1}") for _ in range(self._length())]
            return {"actual": RValue.of(ties), "digits": RValue.of_option(digits)}
        odd = random.choice((random.randint(-30, 30), random.randint(-320, 330), random.randint(-9, 9) / 2))
        return {**self._vectors(), "digits": RValue.of_option(odd if self._chance(0.5) else digits)}

    def _classes(self, length: int, classes: tuple[float, ...]) -> RValue:
        values = self._sprinkled(self._random.choices(classes, k=length), 0.12, (NA,))
        if self._chance(0.15) and any(value == value for value in values):
            return RValue.of([f"{value:g}" if value == value else None for value in values], "character")
        return self._numbers(values) if self._chance(0.25) and self._r_only else RValue.of(values)

    def _labels(self) -> dict[str, RValue]:
        length, classes = self._length(), self._random.choice(((0, 1), (0, 1), (-1, 1), (0, 1, 2, 2.5, 1e5)))
        return {
            "actual": self._classes(length, classes),
            "predicted": self._classes(self._other_length(length), classes),
        }

    def _scores(self) -> dict[str, RValue]:
        random, length = self._random, self._length()
        draw = random.choice(
            (random.random, lambda: random.randint(0, 4) / 4, lambda: random.uniform(-0.5, 1.5))
        )
        scores = [draw() for _ in range(self._other_length(length))]
        return {
            "actual": self._classes(length, (0, 1, 0.5) if self._chance(0.1) else (0, 1)),
            "predicted": self._numbers(scores) if self._chance(0.5) else RValue.of(scores),
        }

    def _ratings(self) -> dict[str, RValue]:
        length, low = self._length(), self._random.choice((1, 1, 1, 0, -2, 0.5, 0.1, 8))
        grades = [low + step for step in range(self._random.randint(1, 6))] + [2.5] * self._chance(0.1)

        def rater(count: int) -> RValue:
            values = self._sprinkled(self._random.choices(grades, k=count), 0.1, (NA,))
            if self._chance(0.08) and any(value == value for value in values):
                return RValue.of([f"{value:g}" if value == value else None for value in values], "character")
            return RValue.of(values)

        return {"actual": rater(length), "predicted": rater(self._other_length(length))}

    def _kappas(self) -> dict[str, RValue]:
        length = self._length()
        kappas = self._sprinkled(
            [self._random.uniform(-1, 1) for _ in range(length)], 0.4, (0, 1, -1, 1e-4, 2, NA)
        )
        weights = [self._random.randint(0, 9) for _ in range(self._other_length(length))]
        return {"actual": RValue.of(kappas), **({"weights": RValue.of(weights)} if self._chance(0.5) else {})}

    def _ranking(self) -> dict[str, RValue]:
        items = tuple(range(self._random.randint(2, 12)))
        k = (
            self._random.choice((0, -1, 0.5, 2.5, math.inf))
            if self._chance(0.1)
            else self._random.randint(1, 8)
        )
        vectors = {role: self._classes(self._length(), items) for role in ("actual", "predicted")}
        return {**vectors, "k": RValue.of_option(k)}

    def _rankings(self) -> dict[str, RValue]:
        queries = [self._ranking() for _ in range(6)]
        if self._chance(0.05):
            return queries[0]
        count = self._random.randint(0, 3)
        counts = {"actual": count, "predicted": self._other_length(count)}
        lists = {
            role: RValue.of([query[role] for query in queries[:n]], "list") for role, n in counts.items()
        }
        return {**lists, "k": queries[0]["k"]}

    def _draws(self) -> dict[str, RValue]:
        seed = (
            self._random.randint(-_INTEGER_MAX, _INTEGER_MAX)
            if self._chance(0.5)
            else self._random.randint(0, 999)
        )
        return {"seed": RValue.of_option(seed), "n": RValue.of_option(self._length())}

    def _samples(self) -> dict[str, RValue]:
        random = self._random
        near_power = 2 ** random.choice((*range(1, 18), *range(24, 50))) + random.randint(-1, 1)
        n = random.choice((random.randint(1, 120), near_power, 10**7 + random.randint(1, 10**9)))
        options = {"n": n, "size": self._length(), "replace": self._chance(0.5)}
        return {**self._draws(), **{name: RValue.of_option(value) for name, value in options.items()}}
