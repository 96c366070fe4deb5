"""Where two vectors of one length differ."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from rparity.core import notation
from rparity.core.labels import label_texts
from rparity.core.times import in_seconds
from rparity.core.tolerance import RELATIVE, apart
from rparity.core.traits import gaps
from rparity_fixtures import RValue

_MICROSECOND = 1e-6


class Difference(NamedTuple):
    """`path` leads to the place, and is empty for the result as a whole. The two sides are in words."""

    kind: Literal["value", "error", "shape", "names", "type", "levels", "times", "order"]
    path: str
    expected: str
    got: str


def _is_text(value: RValue) -> bool:
    return value.is_factor or value.type == "character"


def _unequal(expected: RValue, got: RValue, relative: float) -> Any:
    """Mark the entries that differ, or return None if the two are of different kinds."""
    if gaps(expected).all() or gaps(got).all():
        return gaps(expected) != gaps(got)
    if _is_text(expected) and (_is_text(got) or expected.is_factor):
        unlike = np.array(label_texts(expected), object) != np.array(label_texts(got), object)
        return unlike | (gaps(expected) != gaps(got))
    if _is_text(expected) or _is_text(got) or expected.is_time != got.is_time:
        return None
    if expected.is_time:
        return apart(in_seconds(expected), in_seconds(got), _MICROSECOND, RELATIVE) | (
            np.abs(in_seconds(expected) - in_seconds(got)) > _MICROSECOND
        )
    if (
        "difftime" in got.classes
    ):  # A plain number may stand for R's duration, in its units, but not the reverse.
        if "difftime" not in expected.classes:
            return None
        return apart(in_seconds(expected), in_seconds(got), _MICROSECOND, RELATIVE)
    return apart(expected.values, got.values, expected.allowance, relative)


def between_entries(
    expected: RValue, got: RValue, path: str, path_of: Callable[[int], str], relative: float
) -> Iterator[Difference]:
    if (unequal := _unequal(expected, got, relative)) is None:
        yield Difference("type", path, notation.kind(expected), notation.kind(got))
        return
    if expected.is_factor and got.is_factor and expected.texts("levels") != got.texts("levels"):
        words = notation.contrast_labels(expected.texts("levels"), got.texts("levels"))
        yield Difference("levels", path, *(f"levels {side}" for side in words))
    for place in unequal.nonzero()[0].tolist():
        yield Difference("value", path_of(place), *notation.contrast_entries(expected, got, place))
