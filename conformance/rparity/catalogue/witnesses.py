"""Prove each declared difference: without it, the model must fail on some case."""

from collections.abc import Sequence
from typing import NamedTuple

from rparity.catalogue.choices import PREDICTED_FIRST, Choice, all_differences, without
from rparity.catalogue.prediction import convention_for, predict
from rparity.catalogue.reference import Reference
from rparity.catalogue.rulings import Ruling
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.notation import contrast
from rparity_fixtures import Outcome

# R warns of this on every call to some functions, whatever the data.
_NOT_ABOUT_DATA = "coercing argument of type"


class Witness(NamedTuple):
    """What the reference answered on `case`, and what it would answer `otherwise`."""

    reference: Reference
    difference: Choice
    case: Case
    answer: Outcome
    otherwise: Outcome

    @property
    def is_declared(self) -> bool:
        return self.case.fixture_id == self.difference.witness

    @property
    def ruling(self) -> Ruling:
        return self.reference.ruling(self.difference.id)

    def values(self) -> tuple[str, str]:
        """Write the two outcomes so that they read as different."""
        theirs, otherwise = contrast(self.answer, self.otherwise, message=False)
        if theirs == otherwise:
            return (
                f"{theirs}, warns" if self.answer.warnings else theirs,
                f"{otherwise}, warns" if self.otherwise.warnings else otherwise,
            )
        return theirs, otherwise


def best_witness(witnesses: Sequence[Witness]) -> Witness:
    """Choose, among one difference's witnesses, the first that is declared and gives one number."""
    return min(witnesses, key=lambda witness: (not witness.is_declared, len(witness.answer.values) > 1))


def reproduces(reference: Reference, answer: Outcome, ours: Outcome) -> bool:
    """Tell whether our outcome is the reference's. A mirror must also warn where R warns about the data."""
    if not agree(answer, ours):
        return False
    if reference.mirror is None or answer.error is not None:
        return True
    return bool(ours.warnings) == any(_NOT_ABOUT_DATA not in warning for warning in answer.warnings)


def find_witnesses(
    reference: Reference, cases: Sequence[Case], answers: Sequence[Outcome]
) -> dict[Choice, Witness | None]:
    """Return each difference's declared witness if that holds here, or else the smallest case that does."""
    by_size = sorted(zip(cases, answers, strict=True), key=lambda pair: pair[0].size)
    by_fixture: dict[str, list[tuple[Case, Outcome]]] = {}
    for case, answer in by_size:
        by_fixture.setdefault(case.fixture_id, []).append((case, answer))

    def find(difference: Choice) -> Witness | None:
        for case, answer in (*by_fixture.get(difference.witness, ()), *by_size):
            convention = convention_for(reference, case)
            if (
                difference is PREDICTED_FIRST
                or convention.value_of(difference.field) == difference.setting[difference.field]
            ):
                otherwise = predict(reference, case, without(convention, difference))
                if not reproduces(reference, answer, otherwise):
                    return Witness(reference, difference, case, answer, otherwise)
        return None

    return {difference: find(difference) for difference in all_differences(reference)}
