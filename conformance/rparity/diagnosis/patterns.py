"""Causes that the outcomes show by themselves: one side refuses every input of some kind."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rparity.core.result import Cause
from rparity.core.traits import traits
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.search import is_clean
from rparity_fixtures import Outcome

# By trait, the broadest first: the stem of its cause ids, and its name in a sentence.
_KINDS = {
    "unequal-lengths": ("lengths", "unequal lengths"),
    "unbroadcastable": ("lengths", "unequal lengths, unless one is 1"),
    "empty": ("empty", "empty input"),
    "single": ("single", "a single value"),
    "missing": ("missing", "missing values"),
    "missing-actuals": ("missing-actuals", "missing actuals"),
    "no-complete-pair": ("no-complete-pair", "input with no complete pair"),
    "infinite": ("infinite", "infinite values"),
    "negative": ("negative", "negative values"),
    "zeros": ("any-zero", "zeros"),
    "zero-actuals": ("zeros", "a zero actual"),
    "constant": ("constant", "constant actuals"),
    "all-zero": ("all-zero", "actuals that are all zero"),
}


class Pattern(NamedTuple):
    cause: Cause
    trait: str
    holds: Callable[[Observation], bool]

    def covers(self, seen: Observation) -> bool:
        both_missing = _is_missing(seen.got) and _is_missing(seen.expected)  # They differ in some other way.
        return not both_missing and self.holds(seen) and self.trait in traits(seen.case)


def _is_missing(outcome: Outcome) -> bool:
    return outcome.error is None and bool(outcome.values) and not outcome.has_value


# By the id of each cause that blames one side's refusal on a trait: that trait.
PORT_REFUSES = {f"{stem}-refused": trait for trait, (stem, _) in _KINDS.items()}
REFERENCE_REFUSES = {f"{stem}-accepted": trait for trait, (stem, _) in _KINDS.items()}


def _candidates(subject: str, other: str) -> Iterator[Pattern]:
    for trait, (stem, what) in _KINDS.items():
        id_ = "lengths-broadcast" if trait == "unbroadcastable" else f"{stem}-refused"
        yield Pattern(
            Cause(
                id_,
                f"{subject} refuses {what}; {other} does not.",
                f"Take {what.partition(',')[0]} as {other} does, or accept this.",
            ),
            trait,
            lambda seen: seen.got.error is not None,
        )
        yield Pattern(
            Cause(
                f"{stem}-accepted",
                f"{subject} answers on {what}; {other} stops.",
                f"Raise an error on {what}.",
            ),
            trait,
            lambda seen: seen.expected.error is not None,
        )
    yield Pattern(
        Cause(
            "missing-propagated",
            f"{subject} returns NaN whenever a value is missing; {other} does not.",
            f"Treat missing values as {other} does; most often it drops incomplete pairs.",
        ),
        "missing",
        lambda seen: _is_missing(seen.got),
    )


def find_patterns(observations: Sequence[Observation], subject: str, other: str) -> list[Pattern]:
    """Return the patterns that hold on every input of their kind, and on no clean one."""
    kinds = [(seen, traits(seen.case)) for seen in observations]
    return [
        pattern
        for pattern in _candidates(subject, other)
        if (of_kind := [seen for seen, has in kinds if pattern.trait in has])
        and all(map(pattern.holds, of_kind))
        and not any(pattern.holds(seen) for seen, has in kinds if is_clean(seen) and not has)
    ]
