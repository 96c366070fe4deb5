"""Find the hypothesis that explains the most outcomes, agreements included.

It grows a step at a time. Each step takes an unexplained case and tries up to three changes at once on it.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from rparity.catalogue.choices import CHOICES, EPSILON_CHOICES, Choice
from rparity.core.case import Case
from rparity.diagnosis import output, transforms
from rparity.diagnosis.hypothesis import Hypothesis, Judge, Observation, extended, reduced
from rparity_fixtures import Outcome

_MOST_AT_ONCE = 3
_MOST_UPSET = 2
_MOST_WORK = 150_000_000  # About two seconds; what is not found by then is reported as unexplained.
_DEEP_TRIES = {True: 1, False: 6}  # Fruitless searches past one change, on clean cases and on others.
_MARGIN = 2  # A change is kept only if it is right this many times as often as wrong.
_FEWEST_VALUES = 3  # One or two numbers can be fitted by chance.
_FAR = 1e-100
_EPSILON_PROBES = [CHOICES["epsilon-for-zero"].with_epsilon(epsilon) for epsilon in (_FAR, 1 / _FAR)]


def is_clean(seen: Observation) -> bool:
    return seen.case.is_ordinary


def _variety(outcomes: Sequence[Outcome]) -> int:
    return len({numbers for outcome in outcomes if (numbers := tuple(output.finite(outcome)))})


class Search:
    def __init__(self, judge: Judge, observations: Sequence[Observation], transforming: bool = False) -> None:
        """If `transforming`, the result may also be squared, shifted, clipped and the like."""
        self._judge, self._transforming = judge, transforming
        self._attempts: set[frozenset[Choice]] = set()
        self._labels = transforms.two_labels(seen.expected for seen in observations) if transforming else ()
        self._seen = sorted(observations, key=lambda seen: (not is_clean(seen), seen.case.size))
        precisions = [output.FLOAT32]
        if (digits := output.shared_digits(seen.got for seen in self._seen)) is not None:
            precisions = [*output.roundings(digits), *precisions]
        elif (digits := output.shared_digits(seen.expected for seen in self._seen)) is not None:
            precisions = [output.not_rounding(digits), *precisions]
        self._precisions: list[list[Choice]] = [[], *([precision] for precision in precisions)]

    def run(self) -> Hypothesis:
        hypothesis: Hypothesis = {}
        deep_tries = dict(_DEEP_TRIES)
        tried: set[Case] = set()
        while self._judge.work <= _MOST_WORK:
            open_ = (
                seen
                for seen in self._seen
                if seen.case not in tried and not self._judge.fits(seen, hypothesis)
            )
            if (target := next(open_, None)) is None:
                break
            tried.add(target.case)
            # One check is enough to explain a refusal.
            deep = deep_tries[is_clean(target)] > 0 and target.got.error is None
            most = _MOST_AT_ONCE if deep else 1
            if better := self._step(target, hypothesis, most):
                hypothesis = better
            else:
                deep_tries[is_clean(target)] -= deep
        hypothesis = self._pruned(hypothesis)
        return {} if self._is_a_coincidence(hypothesis) else hypothesis

    def _is_a_coincidence(self, hypothesis: Hypothesis) -> bool:
        """Without a model, changes that fit only together must between them explain every ordinary answer."""
        if self._judge.predictor.has_model or len(hypothesis) < 2:
            return False
        fits, wrong = self._judge.fits, [seen for seen in self._seen if not seen.agrees]
        is_left = any(is_clean(seen) and seen.got.has_value and not fits(seen, hypothesis) for seen in wrong)
        alone = ({field: change} for field, change in hypothesis.items())
        return is_left and not any(fits(seen, one) for one in alone for seen in wrong if is_clean(seen))

    def _step(self, target: Observation, hypothesis: Hypothesis, most: int) -> Hypothesis | None:
        right = [seen for seen in self._seen if self._judge.fits(seen, hypothesis)]
        wrong = [seen for seen in self._seen if not self._judge.fits(seen, hypothesis)]
        candidates: list[list[Choice]] = []
        for count, formulas in enumerate(self._formula_changes(target, hypothesis, most)):
            candidates += [
                changes for formula in formulas for changes in self._with_output(target, hypothesis, formula)
            ]
            if self._transforming and count == 0:
                candidates += self._transformed(target, hypothesis)
            # Every candidate of `count` changes is known by now. The last level takes the rest too.
            ready = [changes for changes in candidates if len(changes) <= count or count == most]
            candidates = [changes for changes in candidates if len(changes) > count]
            if best := self._best(hypothesis, ready, right, wrong):
                return best
        return None

    def _formula_changes(
        self, target: Observation, hypothesis: Hypothesis, most: int
    ) -> Iterator[list[list[Choice]]]:
        """Yield the sets of 0, 1, 2… changes in which each change alters the prediction for `target`."""
        level: list[list[Choice]] = [[]]
        is_number = bool(output.finite(target.got))
        choices = [
            item for item in self._judge.predictor.changes if is_number or "epsilon" not in item.setting
        ]
        for _ in range(most):
            yield level
            following: dict[frozenset[Choice], list[Choice]] = {}
            for changes in level:
                if any("epsilon" in change.setting for change in changes):
                    continue  # Epsilons are many, so they are only ever tried last.
                before = extended(hypothesis, changes)
                for change in (*choices, *self._fitted_epsilons(target, before)):
                    if self._judge.work > _MOST_WORK:
                        break
                    fresh = all(change.field != other.field for other in changes)
                    if fresh and self._judge.alters(target, before, extended(before, [change])):
                        following.setdefault(frozenset([*changes, change]), [*changes, change])
            level = list(following.values())
        yield level

    def _fitted_epsilons(self, target: Observation, hypothesis: Hypothesis) -> list[Choice]:
        """Return the epsilon that would give the port's number at a zero denominator, in each of its uses."""
        judge = self._judge
        if not (len(target.got.values) == len(output.finite(target.got)) == 1 and judge.predictor.has_model):
            return []
        # The result is rest + weight / epsilon, so two far-apart epsilons give both unknowns.
        probes = (judge.prediction(target, extended(hypothesis, [probe])) for probe in _EPSILON_PROBES)
        match [value for outcome in probes if outcome for value in output.finite(outcome)]:
            case [large, rest] if (excess := output.finite(target.got)[0] - rest) and large != rest:
                epsilon = float(f"{large * _FAR / excess:.3g}")
                usual = any(change.setting.get("epsilon") == epsilon for change in judge.predictor.changes)
                if 0 < epsilon < 1 and not usual and abs(large) > 1 / _FAR**0.5:
                    return [choice.with_epsilon(epsilon) for choice in EPSILON_CHOICES]
        return []

    def _with_output(
        self, target: Observation, hypothesis: Hypothesis, formula: list[Choice]
    ) -> Iterator[list[Choice]]:
        """Yield `formula` with whichever changes to the output make it fit `target`."""
        changed = extended(hypothesis, formula)
        if (predicted := self._judge.unscaled(target, changed)) is None:
            return
        predicted = transforms.reshaped(predicted, changed)
        settled = output.total_factor(hypothesis) != 1
        for scaling in (
            [[]] if settled else output.scalings(target.got, predicted, self._judge.predictor.is_percent)
        ):
            for precision in self._precisions:
                changes = [*formula, *scaling, *precision]
                if 0 < len(changes) <= _MOST_AT_ONCE and self._judge.fits(
                    target, extended(hypothesis, changes)
                ):
                    yield changes
                    if not precision:
                        break

    def _transformed(self, target: Observation, hypothesis: Hypothesis) -> Iterator[list[Choice]]:
        """Yield each transform that fits `target`, alone or with a named scale or a precision."""
        if (predicted := self._judge.unscaled(target, hypothesis)) is None:
            return
        for change in transforms.candidates(predicted, target.got, self._labels):
            attempt = frozenset([*hypothesis.values(), change])
            if change.field in hypothesis or attempt in self._attempts:
                continue
            changed = extended(hypothesis, [change])
            if self._judge.fits(target, changed):
                self._attempts.add(attempt)  # It is held against every case, so once is enough.
                yield [change]
            elif change in transforms.FORMULAS:
                for others in self._with_output(target, changed, []):
                    if all(other.field != "factor" for other in others):
                        yield [change, *others]

    def _best(
        self,
        hypothesis: Hypothesis,
        candidates: list[list[Choice]],
        right: list[Observation],
        wrong: list[Observation],
    ) -> Hypothesis | None:
        fits, scored = self._judge.fits, []
        for changes in candidates:
            trial = extended(hypothesis, changes)
            # A fitted factor explains any one case, so others must bear it out before it costs more.
            if (
                "factor" in trial
                and "factor" not in hypothesis
                and sum(fits(seen, trial) for seen in wrong[:6]) < 2
            ):
                continue
            # Two causes can cancel on an edge, so a step may upset one or two that a later step mends.
            upset = list(islice((seen for seen in right if not fits(seen, trial)), _MOST_UPSET + 1))
            if len(upset) > _MOST_UPSET or any(map(is_clean, upset)) or self._judge.work > _MOST_WORK:
                continue
            if (gain := sum(fits(seen, trial) for seen in wrong)) > 4 * len(upset):
                scored.append((len(upset) - gain, len(changes), trial, changes))
        for _, _, trial, changes in sorted(scored, key=lambda entry: entry[:2]):
            if all(self._is_borne_out(trial, change) for change in changes):
                return trial
        return None

    def _support(self, hypothesis: Hypothesis, change: Choice) -> list[Observation]:
        fits, rest = self._judge.fits, reduced(hypothesis, change)
        return [seen for seen in self._seen if fits(seen, hypothesis) and not fits(seen, rest)]

    def _is_borne_out(self, hypothesis: Hypothesis, change: Choice, margin: int = 1) -> bool:
        """Tell whether `change` is right `margin` times as often as not, where it makes a difference."""
        judge, rest = self._judge, reduced(hypothesis, change)
        unexplained = [seen for seen in self._seen if not judge.fits(seen, hypothesis)]
        # An outcome that also comes unexplained on clean input, such as an error, is no evidence.
        suspect = [seen.got for seen in unexplained if is_clean(seen)]
        support = [
            seen
            for seen in self._support(hypothesis, change)
            if not any(judge.same(seen.got, got) for got in suspect)
        ]
        if not self._is_beyond_chance(hypothesis, change, support):
            return False
        doubts = sum(
            seen.got.error is None
            and (
                (change.field in ("float32", "digits") and bool(output.finite(seen.got)))
                or judge.alters(seen, rest, hypothesis)
            )
            for seen in unexplained
        )
        return len(support) >= max(margin * doubts, 1)

    def _is_beyond_chance(self, hypothesis: Hypothesis, change: Choice, support: list[Observation]) -> bool:
        """A change that was fitted to the outcomes needs several different ones to bear it out."""
        if change.field in transforms.CLIP_FIELDS:  # A port that returns a constant clips nothing.
            passed = [seen.got for seen in self._seen if self._judge.fits(seen, hypothesis)]
            return min(_variety(passed), _variety([seen.expected for seen in support])) >= _FEWEST_VALUES
        if change.field == "digits" and change.setting["way"] != "reference":
            if len({number for seen in support for number in output.finite(seen.got)}) < 2:
                return False  # A port that returns a constant rounds nothing.
            # A number that has these digits already is cut lower only by a slip in its last bit.
            before = (self._judge.prediction(seen, reduced(hypothesis, change)) for seen in support)
            numbers = (number for outcome in before if outcome for number in output.finite(outcome))
            return not all(output.has_digits(number, change.setting["digits"]) for number in numbers)
        if "flipped" in change.setting:
            return len(support) >= _FEWEST_VALUES and len({seen.got.value for seen in support}) > 1
        if change.field in ("factor", "transform", "float32"):
            return _variety([seen.got for seen in support]) >= _FEWEST_VALUES
        return True

    def _pruned(self, hypothesis: Hypothesis) -> Hypothesis:
        while weak := [
            change for change in hypothesis.values() if not self._is_borne_out(hypothesis, change, _MARGIN)
        ]:
            hypothesis = reduced(hypothesis, weak[0])
        return hypothesis

    def ties(self, hypothesis: Hypothesis, change: Choice) -> tuple[str, ...]:
        """Return the other changes that explain all that `change` does."""
        fits, rest = self._judge.fits, reduced(hypothesis, change)
        explained = [
            *self._support(hypothesis, change),
            *(seen for seen in self._seen if fits(seen, hypothesis)),
        ]
        return tuple(
            other.id
            for other in self._judge.predictor.changes
            if other.id != change.id
            and other.field not in rest
            and all(fits(seen, extended(rest, [other])) for seen in explained)
        )
