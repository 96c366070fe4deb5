"""Stop where R, as rparity calls it, is not the R that the user means."""

from collections.abc import Sequence
from dataclasses import replace

from rparity.core import notation
from rparity.core.comparison import agree
from rparity.diagnosis.hypothesis import Observation
from rparity.oracles.oracle import Oracle
from rparity_fixtures import CouldNotCheck, Outcome


def require_effect(observations: Sequence[Observation], oracle: Oracle, option: str) -> None:
    """`...` swallows a misspelt option without a word."""
    some = [seen for seen in observations if seen.case.size < 1000] or observations
    bare = [
        replace(
            seen.case,
            arguments={name: value for name, value in seen.case.arguments.items() if name != option},
        )
        for seen in some
    ]
    if all(agree(seen.expected, without) for seen, without in zip(some, oracle.answer(bare), strict=True)):
        raise CouldNotCheck(
            f"The option {option!r} goes into the `...` of {oracle.name}, and changes none of its answers. "
            "Spell it as R does, or leave it out."
        )


def require_scripts_results(
    observations: Sequence[Observation], reference: str, results: Sequence[tuple[str, Outcome]]
) -> None:
    """Random numbers aside, a captured call must give what it gave in the script."""
    by_input = {seen.case.hash: seen for seen in observations}
    for input_, result in results:
        if (seen := by_input.get(input_)) and not seen.expected.random and not agree(seen.expected, result):
            then, now = notation.contrast(result, seen.expected)
            raise CouldNotCheck(
                f"On {seen.case.id} the script got {then}, but {reference} alone gives {now}. It has "
                "changed, and needs capturing again; or it depends on more than its arguments, such as a "
                "global that the script sets."
            )
