"""Which of a reference's declared differences lie behind its answers."""

from collections.abc import Sequence

from rparity.catalogue.choices import PREDICTED_FIRST, Choice, differences, without
from rparity.catalogue.prediction import convention_for, predict
from rparity.catalogue.reference import Reference
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity_fixtures import Outcome


def reasons(reference: Reference, cases: Sequence[Case], answers: Sequence[Outcome]) -> list[Choice]:
    """Return the differences without which some answer would be another. The cases share their options."""
    rules = convention_for(reference, cases[0])
    needed: list[Choice] = []
    # One at a time, so that of two sufficient reasons one remains.
    for choice in reversed(differences(reference, rules)):
        if choice is PREDICTED_FIRST:
            continue
        simpler = without(rules, choice)
        if all(
            agree(answer, predict(reference, case, simpler))
            for case, answer in zip(cases, answers, strict=True)
        ):
            rules = simpler
        else:
            needed.insert(0, choice)
    return needed
