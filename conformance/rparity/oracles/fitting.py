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
_MATCHING = ("==", "!=", "%in%", "match", "identical", "table", "factor", "unique", "intersect", "setdiff")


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


def _probe_domains(prober: _Prober, known: Sequence[Domain], clues: Clues) -> None:
    """Try plain numbers, and then other kinds if the code names them or nothing has fitted yet."""
    for domain in known:
        if not domain.kind and not prober.is_satisfied():
            prober.probe(domain)
    matches_labels = not clues.words.isdisjoint(_MATCHING)
    for kind in _ORDER_OF_KINDS:
        may_take_text = kind == "text" and matches_labels and not prober.is_satisfied()
        if kind in clues.kinds or not prober.variety or may_take_text:
            for domain in known:
                if domain.kind == kind:
                    prober.probe(domain)


def _main_domains(variety: Mapping[Domain, int], clues: Clues) -> list[Domain]:
    ranked = sorted(variety, key=lambda domain: -min(variety[domain], 4))
    main = [next((domain for domain in ranked if not domain.kind), ranked[0])]
    has_probabilities = bool({"log", "y", "p", "prob"} & clues.words) and any(
        0 < x < 1 for x in clues.constants
    )
    if main == [AMOUNTS] and SCORES in variety and has_probabilities:
        main.append(SCORES)
    for kind in sorted(clues.kinds):
        main += [domain for domain in ranked if domain.kind == kind and domain not in main][:1]
    numbered = [domain for domain in ranked if domain.name == "two-levels" and variety[domain] > 1]
    if main[0].kind == "factor":
        # These go first, since a port that takes labels as numbers can be given no other factors.
        main = list(dict.fromkeys([*numbered, *main]))
    return main


def _fit(laboratory: Laboratory, maker: Maker, clues: Clues, limit: float) -> Fit:
    prober, known = _Prober(laboratory, maker, limit), domains(clues.labels)
    if maker.signature.needs_factors:
        known = [domain for domain in known if domain.kind == "factor"]
    _probe_domains(prober, known, clues)
    variety = prober.variety
    if sum(domain.kind == "factor" for domain in variety) > 1:  # It compares labels, and scores are none.
        variety = {domain: count for domain, count in variety.items() if domain.name != "levels-and-scores"}
    if not variety:
        return Fit(maker, is_harmful=prober.is_harmful)
    main = _main_domains(variety, clues)
    others = [domain for domain in variety if domain not in main]
    others = [domain for domain in others if domain.kind != "text" or variety[domain] > 1]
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
