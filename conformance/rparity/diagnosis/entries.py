"""Look at a mismatch number by number."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from rparity.core.comparison import aligned
from rparity.core.result import Cause
from rparity.core.tolerance import apart
from rparity.diagnosis.hypothesis import Observation
from rparity_fixtures import RValue

# Gets the reference's and the port's numbers where they differ, and marks those to set right.
Chooser: TypeAlias = Callable[[Any, Any], Any]


def mended(seen: Observation, choose: Chooser) -> Observation:
    """Return the observation with the chosen numbers of the port's replaced by the reference's."""

    def mend(expected: RValue, got: RValue) -> RValue:
        if len(expected) != len(got):
            return got
        if expected.type == got.type == "list":
            return got.holding(map(mend, expected.values, got.values))
        if not (expected.is_quantity and got.is_quantity):
            return got
        places = apart(expected.values, got.values, expected.allowance).nonzero()[0]
        places = places[choose(expected.values[places], got.values[places])]
        values = got.values.copy()
        values[places] = expected.values[places]
        return got.holding(values)

    if seen.has_error:
        return seen
    return Observation(
        seen.case, seen.expected, seen.got.holding(mend(*aligned(seen.expected.value, seen.got.value)))
    )


def undefined_otherwise(seen: Observation, names: tuple[str, str]) -> tuple[list[Cause], Observation]:
    """Name the places where one side has NA and the other an infinity. Also return what differs besides."""
    subject, other = names
    found: dict[Cause, None] = {}

    def choose(expected: Any, got: Any) -> Any:
        infinite, missing = np.isnan(expected) & np.isinf(got), np.isinf(expected) & np.isnan(got)
        if infinite.any():
            sentence = f"{subject} gives an infinity where {other} gives NA or NaN."
            found[
                Cause("inf-for-na", sentence, "Return NaN where the result is undefined, or accept this.")
            ] = None
        if missing.any():
            sentence = f"{subject} gives NaN where {other} gives an infinity."
            found[Cause("na-for-inf", sentence, "Let the infinity through, or accept this.")] = None
        return infinite | missing

    rest = mended(seen, choose)
    return list(found), rest
