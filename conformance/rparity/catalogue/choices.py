"""The words for each choice in a convention, and the differences that a reference declares by its own."""

import sys
import tomllib
from pathlib import Path
from typing import Any, Literal

import msgspec

from errmetrics.r.convention import TEXTBOOK, Convention
from rparity.catalogue.reference import Reference


class Choice(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    """One entry of choices.toml. With a `kind`, it is a declared difference."""

    id: str
    does: str
    fix: str
    setting: dict[str, Any] = {}
    kind: Literal["convention", "undocumented", "upstream defect"] | None = None
    witness: str = ""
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


_WRITTEN = [
    msgspec.convert({"id": id_, **fields}, Choice)
    for id_, fields in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")).items()
]
EPSILON_CHOICES = [choice for choice in _WRITTEN if "{epsilon}" in choice.does]
CHOICES = {
    choice.id: choice.with_epsilon(TEXTBOOK.epsilon) if choice in EPSILON_CHOICES else choice
    for choice in _WRITTEN
}
DIFFERENCES = {id_: choice for id_, choice in CHOICES.items() if choice.kind}
PREDICTED_FIRST = CHOICES["predicted-first"]
_BY_SETTING = {(choice.field, choice.setting.get(choice.field)): choice for choice in CHOICES.values()}


def choice_of(convention: Convention, field: str) -> Choice:
    return _BY_SETTING[field, getattr(convention, field)]


def differences(reference: Reference, convention: Convention) -> list[Choice]:
    """Return how the reference, under one of its conventions, departs from the textbook."""
    fields = zip(Convention._fields, convention, TEXTBOOK, strict=True)
    departures = [_BY_SETTING[field, value] for field, value, usual in fields if value != usual]
    return [PREDICTED_FIRST, *departures] if reference.predicted_first else departures


def all_differences(reference: Reference) -> list[Choice]:
    """Return the differences under any of its options."""
    model = reference.model
    conventions = filter(None, (model.convention, model.with_na_rm, model.without_na_rm))
    return list(dict.fromkeys(choice for rules in conventions for choice in differences(reference, rules)))


def without(convention: Convention, difference: Choice) -> Convention:
    """Return the convention with one difference taken away."""
    if difference is PREDICTED_FIRST:
        return convention._replace(swapped=not convention.swapped)
    return convention._replace(**{difference.field: getattr(TEXTBOOK, difference.field)})
