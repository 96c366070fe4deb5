"""The words for each choice in a convention, and the differences that a reference declares by its own."""

import sys
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from errmetrics.r.convention import TEXTBOOK, Convention, Quirk
from rparity.catalogue import REFERENCES
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.reference import Reference
from rparity.catalogue.rulings import Kind


class Choice(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    """An entry of choices.toml, or one side of a quirk. With a `witness`, it is a declared difference."""

    id: str
    does: str
    fix: str
    setting: dict[str, Any] = {}
    witness: str = ""
    instead: str = ""
    diagnosed: bool = True

    @property
    def field(self) -> str:
        return next(iter(self.setting), "")

    def with_epsilon(self, epsilon: float) -> "Choice":
        """Return the choice with a number for the epsilon that its words mention."""
        usual = epsilon == sys.float_info.epsilon
        return msgspec.structs.replace(
            self,
            id=self.id if usual else f"{self.id}-{epsilon:.3g}",
            does=self.does.format(epsilon=f"{epsilon:.3g}"),
            fix=self.fix.format(epsilon=repr(epsilon)),
            setting=self.setting | {"epsilon": epsilon},
        )


def _conventions(reference: Reference) -> list[Convention]:
    model = reference.model
    return [rules for rules in (model.convention, model.with_na_rm, model.without_na_rm) if rules]


def _sides(quirk: Quirk) -> tuple[Choice, Choice]:
    present = Choice(
        quirk.id, quirk.does, quirk.fix, {quirk.id: quirk}, quirk.witness, diagnosed=quirk.diagnosed
    )
    return present, Choice(*quirk.otherwise, {quirk.id: None}, diagnosed=quirk.diagnosed)


def _quirks(convention: Convention) -> list[Quirk]:
    return sorted(convention.quirks, key=lambda quirk: quirk.id)


_QUIRKS = dict.fromkeys(
    quirk for item in REFERENCES.values() for rules in _conventions(item) for quirk in _quirks(rules)
)
_WRITTEN = [
    msgspec.convert({"id": id_, **fields}, Choice)
    for id_, fields in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")).items()
]
EPSILON_CHOICES = [choice for choice in _WRITTEN if "{epsilon}" in choice.does]
CHOICES = {
    choice.id: choice.with_epsilon(TEXTBOOK.epsilon) if choice in EPSILON_CHOICES else choice
    for choice in (*_WRITTEN, *(side for quirk in _QUIRKS for side in _sides(quirk)))
}
DIFFERENCES = {id_: choice for id_, choice in CHOICES.items() if choice.witness}
PREDICTED_FIRST = CHOICES["predicted-first"]
_BY_SETTING = {(choice.field, choice.setting.get(choice.field)): choice for choice in CHOICES.values()}


def choice_of(convention: Convention, field: str) -> Choice:
    """`field` is one of Convention's, or the id of a quirk."""
    return _BY_SETTING[field, convention.value_of(field)]


def differences(reference: Reference, convention: Convention) -> list[Choice]:
    """Return how the reference, under one of its conventions, departs from the textbook."""
    textbook = METRICS[reference.metric].textbook
    shared = [field for field in Convention._fields if field != "quirks"]
    fields = [field for field in shared if convention.value_of(field) != textbook.value_of(field)]
    fields += [quirk.id for quirk in _quirks(convention)]
    departures = [choice_of(convention, field) for field in fields]
    return [PREDICTED_FIRST, *departures] if reference.predicted_first else departures


def all_differences(reference: Reference) -> list[Choice]:
    """Return the differences under any of its options."""
    every = (choice for rules in _conventions(reference) for choice in differences(reference, rules))
    return list(dict.fromkeys(every))


def differences_of_kind(kind: Kind) -> dict[Choice, list[Reference]]:
    """Return each difference that is of this kind in some function, with those functions."""
    found: dict[Choice, list[Reference]] = {difference: [] for difference in DIFFERENCES.values()}
    for reference in REFERENCES.values():
        for difference in all_differences(reference):
            if reference.ruling(difference.id).kind == kind:
                found[difference].append(reference)
    return {difference: references for difference, references in found.items() if references}


def alternative(difference: Choice) -> Choice | None:
    """Return what a function does without the difference, if that has words: as a rule, the textbook's."""
    if difference.instead:
        return CHOICES[difference.instead]
    if difference is PREDICTED_FIRST:
        return None
    return _BY_SETTING.get((difference.field, TEXTBOOK.value_of(difference.field)))


def without(convention: Convention, difference: Choice) -> Convention:
    """Return the convention with one difference taken away."""
    if difference is PREDICTED_FIRST:
        return convention._replace(swapped=not convention.swapped)
    if difference.instead:
        return convention.changed(CHOICES[difference.instead].setting)
    return convention.changed({difference.field: TEXTBOOK.value_of(difference.field)})
