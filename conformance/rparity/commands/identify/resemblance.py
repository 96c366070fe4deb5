"""How nearly a function's answers are a multiple of a metric's: a quick test, to spare a full diagnosis.

On long ordinary inputs few choices move a metric far. Those that do are tried here; the others, such as an
epsilon or a divisor of n − 1, leave the answers within `FURTHEST`.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import product

from errmetrics.evaluation import NORMALISERS
from errmetrics.r.convention import Convention
from rparity.catalogue import REFERENCES
from rparity.catalogue.choices import CHOICES
from rparity.catalogue.prediction import predict
from rparity.catalogue.reference import Reference
from rparity.core.case import Case
from rparity.diagnosis.output import finite, shared_digits
from rparity_fixtures import Outcome

LONG_INPUTS = ("air-passengers", "airquality-wind", "nile", "seeded-rejection")
FURTHEST = 1.5

_NORMALISER_CHOICES = [choice.setting for choice in CHOICES.values() if choice.field == "normaliser"]


def _conventions(textbook: Reference) -> Iterator[Convention]:
    rules = textbook.model.convention
    known = (item.model.convention for item in REFERENCES.values() if item.metric == textbook.metric)
    quirks = {quirk for convention in known for quirk in convention.quirks}
    settings = [{}, *({quirk.id: quirk} for quirk in quirks)]
    if textbook.metric in NORMALISERS:
        sources = ({"normalised_by_predicted": flag} for flag in (False, True))
        settings += [by | source for by, source in product(_NORMALISER_CHOICES, sources)]
    for setting, swapped in product(settings, (False, True)):
        yield rules.changed(setting | {"swapped": swapped})


def _size(outcome: Outcome) -> float:
    sizes = [abs(value) for value in finite(outcome)]
    return sum(sizes) / len(sizes) if sizes else math.nan


def distance(textbook: Reference, answers: Mapping[Case, Outcome]) -> float:
    """Return the largest ratio of answer to metric over the smallest: 1 if they are in proportion."""
    digits = shared_digits(answers.values())
    rounding = 0.0 if digits is None else 10.0**-digits
    sizes = {case: _size(answer) for case, answer in answers.items()}

    def under(rules: Convention) -> float:
        pairs = [(size, _size(predict(textbook, case, rules))) for case, size in sizes.items()]
        if not all(size >= 0 and predicted > 0 for size, predicted in pairs):
            return math.inf
        highest = max((size - rounding) / predicted for size, predicted in pairs)
        lowest = min((size + rounding) / predicted for size, predicted in pairs)
        return max(highest / lowest, 1) if lowest else math.inf

    return min(map(under, _conventions(textbook)))
