"""Refuse a verdict where agreement would say nothing about the port."""

from collections.abc import Sequence
from dataclasses import replace

from rparity.commands.verify.plan import Plan, group_of
from rparity.commands.verify.target import Target
from rparity.core import notation
from rparity.core.comparison import agree
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.output import finite
from rparity.reports.causes import OWN_DATA
from rparity_fixtures import CouldNotCheck


def _require_values(observations: Sequence[Observation], target: Target, what: str) -> None:
    """A function that never gives a value is more likely broken or miscalled than matched."""
    if observations and not any(
        finite(seen.expected) or any(isinstance(value, str) for value in seen.expected.values)
        for seen in observations
    ):
        first = next((seen for seen in observations if "clean" in seen.case.tags), observations[0])
        raise CouldNotCheck(
            f"{target.name} gave no finite value on any {what}; on {first.case.id} it gave "
            f"{notation.outcome(first.expected)}. Check its arguments (--r-call, --option), or bring inputs "
            "that suit it (--data, rparity capture)."
        )


def _require_effect(observations: Sequence[Observation], target: Target, option: str) -> None:
    """`...` swallows a misspelt option without a word."""
    bare = [
        replace(
            seen.case,
            arguments={name: value for name, value in seen.case.arguments.items() if name != option},
        )
        for seen in observations
    ]
    pairs = zip(observations, target.answer(bare), strict=True)
    if all(agree(seen.expected, without) for seen, without in pairs):
        raise CouldNotCheck(
            f"The option {option!r} goes into the `...` of {target.name}, and changes none of its answers. "
            "Spell it as R does, or leave it out."
        )


def _require_scripts_results(observations: Sequence[Observation], target: Target, plan: Plan) -> None:
    by_input = {seen.case.hash: seen for seen in observations}
    for input_, result in plan.scripts_results:
        if (seen := by_input.get(input_)) and not agree(result, seen.expected):
            then, now = notation.contrast(result, seen.expected)
            raise CouldNotCheck(
                f"On {seen.case.id} the script got {then}, but {target.name} alone gives {now}. It has "
                "changed, and needs capturing again; or it depends on more than its arguments' values, "
                "such as a global that the script sets or the names on a vector."
            )


def require_evidence(observations: Sequence[Observation], target: Target, plan: Plan) -> None:
    if plan.scripts_results:
        _require_scripts_results(observations, target, plan)
    if target.is_built_in:
        return
    _require_values(observations, target, "case")
    _require_values(
        [seen for seen in observations if group_of(seen.case) == OWN_DATA], target, "of your own cases"
    )
    for option in plan.options:
        if option not in target.signature.names and target.takes_new_input:
            _require_effect(observations, target, option)
