"""Causes that the comparison itself shows: the values are right, but not their order, levels or shape."""

from rparity.core.comparison import differences
from rparity.core.result import Cause
from rparity.diagnosis.hypothesis import Observation

# These two say all that differs, and so can be accepted.
_HARMLESS = {
    "order": Cause(
        "rows-reordered",
        "The port returns the same rows in another order.",
        "Sort as R does. R follows a factor's levels, and aggregate() lets its first key vary fastest.",
    ),
    "levels": Cause(
        "levels-differ",
        "The port's labels are right, but its categories are not R's levels in R's order.",
        "Build the Categorical with R's levels, or return plain text.",
    ),
}
_LAST_RESORTS = {
    "shape": "shape-differs",
    "names": "shape-differs",
    "type": "type-differs",
    "times": "times-differ",
}
_LOOKED_AT = 2000


def kinds_of_difference(seen: Observation) -> set[str]:
    one, other = seen.expected.value, seen.got.value
    is_bare = one.type == other.type == "double" and not (one.attributes or other.attributes)
    if is_bare and len(one) == len(other):  # The commonest result, and there is no need to word each place.
        return set() if seen.agrees else {"value"}
    found: set[str] = set()
    for count, difference in enumerate(differences(seen.expected, seen.got)):
        found.add(difference.kind)
        if count > _LOOKED_AT and "value" in found:
            break
    return found


def harmless_causes(kinds: set[str]) -> list[Cause]:
    return [cause for kind, cause in _HARMLESS.items() if kind in kinds]


def last_resort_for(kinds: set[str]) -> str | None:
    return next((id_ for kind, id_ in _LAST_RESORTS.items() if kind in kinds), None)
