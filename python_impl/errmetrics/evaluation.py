"""Check the textbook functions' arguments, apply a formula and warn of what had no value."""

import math
import warnings
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeAlias

import numpy as np

from errmetrics.blocks import BlockPairs, WidePairs
from errmetrics.formulas import Value, mase, rmsse
from errmetrics.inputs import Column, as_column, floats, refuse_reordered
from errmetrics.parallel import BLOCK, map_slices

Missing: TypeAlias = Literal["propagate", "drop", "raise"]

NORMALISERS = {"nmae": ("mean", "range", "iqr"), "nrmse": ("mean", "range", "iqr", "sd")}
KGE_METHODS = ("2009", "2012")
SIGNS = ("actual_minus_predicted", "predicted_minus_actual")


class UndefinedMetricWarning(RuntimeWarning):
    """A metric is inf or nan because of its data, such as a zero denominator."""


def require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}")


def require_normaliser(metric: str, by: str, weighted: bool) -> None:
    require_choice("by", by, NORMALISERS[metric])
    if weighted and by in ("iqr", "sd"):
        raise ValueError(f"weights have no single meaning for by={by!r}; use 'mean' or 'range'")


def require_season(season: object) -> None:
    if not isinstance(season, int | np.integer) or season < 1:
        raise ValueError(f"season must be a whole number of at least 1; got {season!r}")


def require_quantile(quantile: object) -> None:
    if not isinstance(quantile, int | float | np.integer | np.floating) or not 0 <= quantile <= 1:
        raise ValueError(f"quantile must be a number from 0 to 1; got {quantile!r}")


def _first_where(column: Column, test: Callable[[Any], Any]) -> int | None:
    def search(part: slice) -> int | None:
        found = test(floats(column[part]))
        return int(part.start + found.argmax()) if found.any() else None

    return next((place for place in map_slices(search, len(column)) if place is not None), None)


def read_pairs(
    actual: object,
    predicted: object,
    missing: Missing,
    weights: object = None,
    names: tuple[str, str] = ("actual", "predicted"),
) -> BlockPairs:
    """Return checked pairs, or raise ValueError naming what is wrong with the arguments."""
    first, second = as_column(actual, names[0]), as_column(predicted, names[1])
    if len(first) != len(second):
        raise ValueError(f"{names[0]} has {len(first)} values and {names[1]} has {len(second)}")
    if not len(first):
        raise ValueError(f"{names[0]} is empty: a metric needs at least one value")
    if first is not actual:
        refuse_reordered(actual, predicted)
    if missing != "propagate":
        require_choice("missing", missing, ("propagate", "drop", "raise"))
    if missing == "raise":
        for name, column in zip(names, (first, second), strict=True):
            if (place := _first_where(column, np.isnan)) is not None:
                raise ValueError(f"{name} has a missing value at position {place}")
    if weights is None:
        return BlockPairs(first, second, missing == "drop", [])
    column = as_column(weights, "weights")
    if len(column) != len(first):
        raise ValueError(f"there are {len(column)} weights for {len(first)} pairs")
    if column is not weights:
        refuse_reordered(actual, weights, "actual and weights")
        refuse_reordered(predicted, weights, "predicted and weights")
    least, total = _check_weights(column)
    return BlockPairs(first, second, missing == "drop", [], column, least == 0, total)


@np.errstate(all="ignore")
def _check_weights(weights: Column) -> tuple[float, float | None]:
    """Return the smallest weight and any sum that a double can hold, or raise ValueError."""
    if len(weights) <= BLOCK:
        least, total = _least_and_sum(weights)
    else:
        leasts, totals = np.transpose(map_slices(lambda part: _least_and_sum(weights[part]), len(weights)))
        least, total = leasts.min(), totals.sum()
    if total == 0 == least:
        raise ValueError("weights are all 0")
    if least >= 0 and total < math.inf:
        return least, total
    if (place := _first_where(weights, lambda values: ~((values >= 0) & np.isfinite(values)))) is not None:
        [weight] = floats(weights[place : place + 1])
        raise ValueError(f"weights must be finite and not negative; position {place} is {weight:g}")
    return least, None


def _least_and_sum(column: Column) -> tuple[float, float]:
    """Both are NaN if a value is missing."""
    values = floats(column)
    return values.item(values.argmin()), np.add.reduce(values)  # argmin is quicker to call than min.


def warn(metric: str, notes: Iterable[str], stacklevel: int) -> None:
    for note in sorted(set(notes)):
        warnings.warn(f"{metric}: {note}", UndefinedMetricWarning, stacklevel=stacklevel + 1)


def evaluate(
    formula: Callable[..., Value], pairs: BlockPairs, *options: object, name: str = "", scale: int = 1
) -> float:
    """Return `scale` times the formula's value, and warn of any trouble under the metric's name."""
    value = compute(formula, pairs, options, scale)
    if pairs.notes:
        warn(name or formula.__name__, pairs.notes, stacklevel=3)
    return value


@np.errstate(all="ignore", over="raise", under="raise")
def compute(
    formula: Callable[..., Value], pairs: BlockPairs, options: tuple[object, ...], scale: int
) -> float:
    """Compute in doubles, and again in wide numbers if a step leaves their range."""
    try:
        if len(pairs.actual) > BLOCK and formula not in (mase, rmsse):  # Naive errors need their own pass.
            pairs.prepare(lambda few: formula(few, *options))
        value = formula(pairs, *options)
        return float(value if scale == 1 else scale * value)
    except FloatingPointError:
        pairs.notes.clear()
        return _compute_widely(formula, pairs, options, scale)


@np.errstate(all="ignore")
def _compute_widely(
    formula: Callable[..., Value], pairs: BlockPairs, options: tuple[object, ...], scale: int
) -> float:
    arguments = [WidePairs.of(item) if isinstance(item, BlockPairs) else item for item in (pairs, *options)]
    value = scale * formula(*arguments)
    if value.fits_a_double():
        return float(value)
    pairs.notes.append("the result is too large or too small for a float64")
    return math.nan
