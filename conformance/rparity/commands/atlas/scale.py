"""The scale on which a reference gives its metric."""

from dataclasses import replace

from errmetrics.evaluation import NORMALISERS
from rparity.catalogue.reference import Reference
from rparity.commands.atlas.glossary import normaliser_of
from rparity_fixtures import Outcome

# The fields of a convention that only multiply the result: by how much, and in a word.
FACTORS = {"percent": (100, "percent"), "halved": (0.5, "halved"), "negated": (-1, "opposite sign")}
_SHARES = ("mape", "smape", "wape", "ape", "percent_bias", "pbias")
_SIGNED = ("bias", "pbias")


def _factors(reference: Reference) -> list[tuple[float, str]]:
    return [factor for field, factor in FACTORS.items() if getattr(reference.model.convention, field)]


def rescaling(reference: Reference) -> str:
    """Say how its scale differs from the textbook's, if it does."""
    return ", ".join(word for _, word in _factors(reference))


def on_textbook_scale(reference: Reference, answer: Outcome) -> Outcome:
    if answer.error is not None:
        return answer
    value = answer.value
    for factor, _ in _factors(reference):
        value = replace(value, values=value.values / factor, allowance=value.allowance / abs(factor))
    return answer.holding(value)


def scale_of(reference: Reference) -> str:
    """Describe its scale, if the metric has more than one."""
    rules, parts = reference.model.convention, []
    if reference.metric in NORMALISERS:
        parts.append(f"divided by {normaliser_of(reference)}")
    if reference.metric in _SIGNED:
        parts.append("predicted − actual" if rules.negated else "actual − predicted")
    if rules.percent:
        parts.append("percent")
    elif reference.metric in _SHARES:
        parts.append("fraction")
    if rules.halved:
        parts.append("halved")
    return ", ".join(parts)
