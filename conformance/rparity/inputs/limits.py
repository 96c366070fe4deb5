"""Put a constant of the code into a call: as a value, a difference, a ratio or a summary."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from rparity.inputs.candidate import Candidate
from rparity.inputs.columns import Column, replaced, with_entries
from rparity.inputs.variations import number_pair
from rparity_fixtures import Arguments

_TAGS = ("limits",)
_MOST_ROWS = 100
SIDES = {"at": 0.0, "under": -1e-5, "over": 1e-5}

Row = tuple[float | None, float | None]  # An entry for each of two columns; None leaves it as it is.


def near(number: float, share: float) -> float:
    if not share:
        return number
    return float(f"{number + abs(number or 1) * share:.9g}")


def _decimal(number: float) -> float:
    return float(f"{number:.13g}")


def pairs_showing(limit: float) -> dict[str, Row]:
    """Return pairs in which the limit shows. Each is chosen so that the usual arithmetic on it is exact."""
    size = abs(limit)
    rows: dict[str, Row] = {
        "actual": (limit, None),
        "predicted": (None, limit),
        "shortfall": (2 * size, size),
        "excess": (size, 2 * size),
    }
    if 0 < limit < 1e-3:  # Scores are clipped at both ends.
        rows |= {
            "complement": (0, 1 - limit),
            "score-of-a-positive": (1, limit),
            "score-of-a-negative": (0, limit),
        }
    elif 0 < limit < 1:
        rows |= {"score-of-a-positive": (1, limit), "score-of-a-negative": (0, limit)}
    if 1e-6 <= size <= 10:
        rows |= {
            "share-over": (100, _decimal(100 + 100 * size)),
            "share-under": (100, _decimal(100 - 100 * size)),
            "ratio": (4, 4 * limit),
            "inverse-ratio": (4 * limit, 4),
        }
    if 1 < size <= 1000:
        rows |= {"percent-over": (100, _decimal(100 + size)), "percent-under": (100, _decimal(100 - size))}
    return rows


def with_pairs(
    arguments: Arguments, pair: Sequence[Column], rows: Sequence[Row], places: Sequence[int]
) -> Arguments:
    changes = {}
    for side, column in enumerate(pair):
        given = [
            (place, row[side]) for place, row in zip(places, rows, strict=False) if row[side] is not None
        ]
        if given:
            changes[column.path] = with_entries(column.value, *map(list, zip(*given, strict=True)))
    return replaced(arguments, changes)


def _summaries(arguments: Arguments, pair: Sequence[Column], limit: float) -> Iterator[tuple[str, Arguments]]:
    """Yield calls in which a mean, a total or the mean error is the limit."""
    count = len(pair[0].value)
    spread = np.resize([0.5, 1.5], count)
    spread[-1] = 1 if count % 2 else 1.5
    for name, values in (("mean", limit * spread), ("total", limit * spread / count)):
        changes = {pair[0].path: with_entries(pair[0].value, slice(None), values)}
        if len(pair) == 2:
            changes[pair[1].path] = with_entries(pair[1].value, slice(None), np.roll(values, 1) * 1.25)
        yield name, replaced(arguments, changes)
    if len(pair) == 2:
        for form, row in pairs_showing(limit).items():
            if form in ("shortfall", "excess", "share-over", "percent-over"):
                sizes = np.resize([1.0, 2.0], count) if form.endswith("over") else np.ones(count)
                every = [(size * (row[0] or 0), size * (row[1] or 0)) for size in sizes]
                yield f"mean-{form}", with_pairs(arguments, pair, every, range(count))


def _in_a_series(
    arguments: Arguments, single: Sequence[Column], limit: float
) -> Iterator[tuple[str, Arguments]]:
    """Yield calls in which every value is the limit, and in which it shows from one value to the next."""
    places = range(len(single[0].value))
    yield "all", with_pairs(arguments, single, [(limit, None)] * len(places), places)
    pairs = [
        pair for form, pair in pairs_showing(limit).items() if form.endswith(("excess", "over", "under"))
    ]
    yield "steps", with_pairs(arguments, single, [(value, None) for pair in pairs for value in pair], places)


def at_limit(
    arguments: Arguments, columns: Sequence[Column], limit: float, spare: bool
) -> Iterator[Candidate]:
    """Yield calls at, just under and just over `limit`. Unless `spare`, a few with every form are kept."""
    if not (pair := number_pair(columns)):
        return
    count = len(pair[0].value)
    for side, share in SIDES.items():
        number = near(limit, share)
        rows = {
            form: row for form, row in pairs_showing(number).items() if len(pair) == 2 or form == "actual"
        }
        for form, row in rows.items():
            is_kept = not spare and form in ("actual", "predicted") and side == "at"
            yield Candidate(
                f"{form}-{side}-{limit:g}",
                with_pairs(arguments, pair, [row], [count // 2]),
                _TAGS,
                not is_kept,
            )
        positive = [row for form, row in rows.items() if not form.startswith(("score", "complement"))]
        if not spare and len(pair) == 2:
            yield Candidate(
                f"rows-{side}-{limit:g}", with_pairs(arguments, pair, positive[::-1], range(count)), _TAGS
            )
            if scores := [row for row in rows.values() if row not in positive]:
                yield Candidate(
                    f"scores-{side}-{limit:g}", with_pairs(arguments, pair, scores, range(count)), _TAGS
                )
        if not spare and len(pair) == 1:
            for form, changed in _in_a_series(arguments, pair, number):
                yield Candidate(f"{form}-{side}-{limit:g}", changed, _TAGS)
        for form, changed in _summaries(arguments, pair, number):
            yield Candidate(f"{form}-{side}-{limit:g}", changed, _TAGS, spare or side != "over")
    for column in columns:
        if column not in pair and column.value.is_quantity:
            changed = replaced(arguments, {column.path: with_entries(column.value, 1, limit)})
            yield Candidate(f"{column.name}-at-{limit:g}", changed, _TAGS, spare)


def as_share(limit: float) -> Fraction | None:
    """Return the limit as so many rows of so many, if it may be a share or a percentage of few rows."""
    share = Fraction(f"{limit:.12g}") / (1 if limit < 1 else 100)
    return share if 0 < share < 1 and share.denominator <= _MOST_ROWS else None


def with_share(arguments: Arguments, columns: Sequence[Column], share: Fraction) -> Iterator[Candidate]:
    """Yield calls in which exactly this share of the predictions is perfect, or is far off."""
    if len(pair := number_pair(columns)) == 2:
        actual, predicted = pair
        values = actual.value.values
        far_off = 1 - values if values.max() <= 1 else 3 * values + 100
        is_counted = np.arange(len(values)) < int(share * len(values))
        for name, is_hit in (("hits", is_counted), ("misses", ~is_counted)):
            entries = list(map(_decimal, np.where(is_hit, values, far_off)))
            changed = replaced(
                arguments, {predicted.path: with_entries(predicted.value, slice(None), entries)}
            )
            yield Candidate(f"{name}-{share.numerator}-of-{share.denominator}", changed, _TAGS, spare=True)


def lengths_around(limit: float, longest: int) -> list[int]:
    """Return the lengths to try if `limit` may be one."""
    return [int(limit) + step for step in (-1, 0, 1)] if limit % 1 == 0 and 2 <= limit < longest else []
