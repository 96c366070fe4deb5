"""Find out, by trying, which kinds of input an R function is meant for."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rparity.core.case import Case
from rparity.core.roles import Signature
from rparity.inputs.candidate import Clues
from rparity.inputs.domains import AMOUNTS, SCORES, Domain, domains
from rparity.inputs.invented import Maker
from rparity_fixtures import Outcome
from rparity_reference.laboratory import Laboratory, tried_harm, was_stopped

_SAMPLES = 6
_SLOW = 0.005  # Seconds a call, past which the first kind of input that fits is enough.
_SETTINGS_TRIED = 3
_ORDER_OF_KINDS = ("series", "factor", "text", "logical", "matrix")


class Fit(NamedTuple):
    """`main` are the domains that suit the function best, and `others` those that it also takes."""

    maker: Maker
    main: Sequence[Domain] = ()
    others: Sequence[Domain] = ()
    is_harmful: bool = False

    @property
    def takes_numbers(self) -> bool:
        return any(not domain.kind for domain in (*self.main, *self.others))


def is_informative(outcome: Outcome) -> bool:
    """Tell whether an answer holds a finite number or any text."""
    return any(
        np.isfinite(leaf.values).any() if leaf.is_numeric else leaf.type == "character" and any(leaf.values)
        for leaf in outcome.value.leaves()
    )


class _Prober:
    def __init__(self, laboratory: Laboratory, maker: Maker, limit: float) -> None:
        self._laboratory, self._maker, self._limit = laboratory, maker, limit
        self.variety: dict[Domain, int] = {}  # Of each domain that is accepted, how many answers differ.
        self.is_harmful = self._has_hung = False

    def probe(self, domain: Domain) -> None:
        if self._has_hung:
            return
        laboratory = self._laboratory
        first, *cases = (Case("", self._maker.draw(domain, f"probe {n}"), ()) for n in range(_SAMPLES))
        outcomes = list(laboratory.answer([first], self._limit))  # The first call may load packages.
        if was_stopped(outcomes[0]) and not tried_harm(outcomes[0]):
            self._has_hung = True
            return
        before = laboratory.seconds
        outcomes += laboratory.answer(cases, self._limit)
        self.is_harmful |= any(map(tried_harm, outcomes))
        answers = [outcome.value for outcome in outcomes if is_informative(outcome)]
        if len(answers) >= _SAMPLES / 2:
            self.variety[domain] = len(set(answers))
            laboratory.note_pace((laboratory.seconds - before) / len(cases))

    def is_satisfied(self) -> bool:
        return self._laboratory.is_slower_than(_SLOW) and max(self.variety.values(), default=0) > 1


def _fit(laboratory: Laboratory, maker: Maker, clues: Clues, limit: float) -> Fit:
    prober, known = _Prober(laboratory, maker, limit), domains(clues.labels)
    if maker.signature.needs_factors:
        known = [domain for domain in known if domain.kind == "factor"]
    for domain in known:
        if not domain.kind and not prober.is_satisfied():
            prober.probe(domain)
    takes_numbers = bool(prober.variety)
    for kind in _ORDER_OF_KINDS:
        if (
            kind in clues.kinds
            or not prober.variety
            or (kind == "text" and takes_numbers and not prober.is_satisfied())
        ):
            for domain in known:
                if domain.kind == kind:
                    prober.probe(domain)
    variety = prober.variety
    if sum(domain.kind == "factor" for domain in variety) > 1:  # It compares labels, and scores are none.
        variety = {domain: count for domain, count in variety.items() if domain.name != "levels-and-scores"}
    if not variety:
        return Fit(maker, is_harmful=prober.is_harmful)
    ranked = sorted(variety, key=lambda domain: -min(variety[domain], 4))
    main = [next((domain for domain in ranked if not domain.kind), ranked[0])]
    if SCORES in variety and main == [AMOUNTS] and {"log", "y", "p", "prob"} & clues.words:
        main += [SCORES] if any(0 < constant < 1 for constant in clues.constants) else []
    for kind in sorted(clues.kinds):
        main += [domain for domain in ranked if domain.kind == kind and domain not in main][:1]
    others = [
        domain for domain in variety if domain not in main and (domain.kind != "text" or variety[domain] > 1)
    ]
    return Fit(maker, main, others, prober.is_harmful)


def find_fit(
    laboratory: Laboratory, signature: Signature, options: Mapping[str, Any], clues: Clues, limit: float
) -> Fit:
    """Required parameters that `options` leave open get the first of their trial values that R takes."""
    open_ = [name for name in signature.required if name not in signature.roles and name not in options]
    if any(not clues.trials.get(name) for name in open_):
        return Fit(Maker(signature, options))
    for attempt in range(_SETTINGS_TRIED if open_ else 1):
        fixed = {name: clues.trials[name][attempt % len(clues.trials[name])] for name in open_}
        maker = Maker(signature, {**options, **fixed})
        if not signature.data:
            return Fit(maker, [AMOUNTS])
        if (fit := _fit(laboratory, maker, clues, limit)).main:
            break
    return fit
