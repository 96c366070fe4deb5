"""From observations to the causes of each mismatch."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from rparity.catalogue.choices import Choice
from rparity.core.case import Case
from rparity.core.comparison import arranged_like
from rparity.core.result import Cause
from rparity.diagnosis import structure
from rparity.diagnosis.hypothesis import Hypothesis, Judge, Observation, reduced
from rparity.diagnosis.lines import Lines, find_lines
from rparity.diagnosis.output import OUTPUT_FIELDS
from rparity.diagnosis.patterns import Pattern, find_patterns
from rparity.diagnosis.predictors import OneName, Predictor, part, part_names
from rparity.diagnosis.search import Search, is_clean
from rparity.inputs.probes import complete_pairs, nonzero_actuals
from rparity.oracles.oracle import Oracle
from rparity_fixtures import Outcome

UNEXPLAINED = "unexplained"
_SAMPLE = 150  # Of each: the cases that agree, and those that do not.
_MOST_PROBES = 200
_MOST_NAMES = 50

# What is left when no hypothesis fits. None predicts a value, so none can be accepted.
_LAST_RESORTS = {
    "hangs": ("{0} does not return.", "Find the loop that this input never leaves, or raise --timeout."),
    "exits": (
        "{0} ends the process.",
        "Raise an exception in place of exiting, and look for crashes in C code.",
    ),
    "not-a-number": (
        "{0} returns something other than numbers.",
        "Return a number, an array or a dict of them.",
    ),
    "changes-inputs": ("{0} changes the arrays that it is given.", "Work on a copy."),
    "raises": ("{0} raises an error where {1} answers.", "Run it on the witness to see the traceback."),
    "shape-differs": (
        "{0} returns other names, or another shape, than {1}.",
        "Return the same values, in the same order or under the same names.",
    ),
    "type-differs": (
        "{0} returns another kind of value than {1}, such as a number for a date.",
        "Return dates as dates, text as text and numbers as numbers.",
    ),
    "times-differ": (
        "{0} returns a series on other times than {1}.",
        "Keep the index of the input, or return the values alone.",
    ),
    "missing-values-differ": (
        "{0} and {1} agree once incomplete pairs are removed, and treat those differently.",
        "Compare what each does with missing values: the divisor, and any mean or range.",
    ),
    "zeros-differ": (
        "{0} and {1} agree once zero actuals are removed, and treat those differently.",
        "Compare what each does at a zero denominator: an epsilon, a mask or a special case.",
    ),
    UNEXPLAINED: (
        "No known cause predicts these outcomes.",
        "Step through the witness on both sides. To leave a kind of input out of the claim, --skip its tag.",
    ),
}
_LAST_BIT = Cause(
    "last-bit",
    "R's answer here depends on the last bit of a sum, and the port's differs.",
    "Sum as R does, with errmetrics.r.base.sum, mean and sd, or accept this.",
)
_R_STOPS = Cause(
    "r-stops",
    "R stops on these inputs, and the port answers.",
    "Raise an error where R does; the witness shows its message.",
)


def note_cause(causes: dict[str, Cause], cause: Cause) -> None:
    """Add a cause. If the reference's side of it varies with options, only what is common is kept."""
    known = causes.setdefault(cause.id, cause)
    if known != cause:
        same = known.sentence == cause.sentence
        causes[cause.id] = known._replace(
            sentence=cause.sentence if same else cause.alone or known.sentence,
            ties=tuple(tie for tie in known.ties if tie in cause.ties),
        )


class _Explanation:
    """The best hypothesis for the cases that share one predictor."""

    def __init__(self, judge: Judge, observations: Sequence[Observation], names: tuple[str, str]) -> None:
        self.judge, self._names = judge, names
        self._observations = [seen for seen in observations if not seen.got.fault]
        by_size = sorted(self._observations, key=lambda seen: (seen.case.is_made_up, seen.case.size))
        verdicts = [(seen, judge.fits(seen, {})) for seen in by_size]
        sample = [[seen for seen, right in verdicts if right is wanted][:_SAMPLE] for wanted in (True, False)]
        self._search = Search(judge, [*sample[0], *sample[1]])
        self.hypothesis: Hypothesis = self._search.run() if sample[1] else {}
        self.cause = cache(self._describe)

    @cached_property
    def patterns(self) -> list[Pattern]:
        return find_patterns(self._observations, *self._names)

    @cached_property
    def fits_clean(self) -> bool:
        return all(self.judge.fits(seen, self.hypothesis) for seen in self._observations if is_clean(seen))

    def needed(self, seen: Observation) -> list[Choice] | None:
        """Return the fewest changes of the hypothesis that explain `seen`, if it does."""
        if not self.judge.fits(seen, self.hypothesis):
            return None
        hypothesis = self.hypothesis
        for change in reversed(list(self.hypothesis.values())):
            if self.judge.fits(seen, rest := reduced(hypothesis, change)):
                hypothesis = rest
        return list(hypothesis.values())

    def _describe(self, change: Choice) -> Cause:
        subject, other = self._names
        ties = self._search.ties(self.hypothesis, change)
        if change.field in OUTPUT_FIELDS:
            return Cause(change.id, f"{subject} {change.does}.", change.fix, ties=ties)
        does, fix = self.judge.predictor.counterpart(change)
        verb, _, what = does.partition(" ")
        if what == change.does.partition(" ")[2]:
            does = f"{verb} {'it' if what.endswith('input') else 'them'}"
        return Cause(
            change.id,
            f"{subject} {change.does}; {other} {does}.",
            fix,
            ties=ties,
            alone=f"{subject} {change.does}.",
        )


class Diagnosis:
    """`predictor_for` gives equal cases' predictor as one object. `ask` runs the port on further cases."""

    def __init__(
        self,
        observations: Sequence[Observation],
        predictor_for: Callable[[Case], Predictor],
        ask: Callable[[Sequence[Case]], Sequence[Outcome]] | None = None,
        names: tuple[str, str] = ("The port", "R"),
        oracle: Oracle | None = None,
        accepted: frozenset[str] = frozenset(),
    ) -> None:
        """Where two accounts of a case hold, one that is `accepted` is given."""
        self._observations, self._oracle, self._accepted = observations, oracle, accepted
        self._hashes = {seen.case.hash for seen in observations}
        self._preferences: dict[_Explanation, bool] = {}
        self._predictor_for, self._ask, self._names = predictor_for, ask, names
        self._groups: dict[Predictor, list[Observation]] = {}
        for seen in observations:
            self._groups.setdefault(predictor_for(seen.case), []).append(seen)
        self._explanations: dict[Predictor, _Explanation] = {}
        self._of_part = cache(self._diagnose_part)
        self._probes_left = _MOST_PROBES
        self.causes: dict[str, Cause] = {}

    def _explanation(self, case: Case) -> _Explanation:
        predictor = self._predictor_for(case)
        if predictor not in self._explanations:
            judge = Judge(predictor)
            self._explanations[predictor] = _Explanation(judge, self._groups.get(predictor, []), self._names)
        return self._explanations[predictor]

    @cached_property
    def _lines(self) -> Lines:
        if not (self._oracle and self._oracle.near_misses):
            return Lines()
        return find_lines(self._oracle.near_misses, self._observations, self._oracle.takes_new_input)

    def _from_lines(self, seen: Observation) -> tuple[Cause, ...]:
        """A case that came after the search, such as a shrunk one, is held against the same near misses."""
        lines = self._lines
        if seen.case.hash in self._hashes or not (
            lines.by_case and self._oracle and self._oracle.near_misses
        ):
            return lines.by_case.get(seen.case.hash, ())
        return lines.for_new_case(seen, self._oracle.near_misses)

    def _noted(self, causes: Sequence[Cause]) -> tuple[str, ...]:
        for cause in causes:
            note_cause(self.causes, cause)
        return tuple(cause.id for cause in causes)

    def _predicting(self, seen: Observation) -> Sequence[Cause]:
        """Return the causes that predict this very outcome. General ones keep their ids, and gain a line."""
        explanation = self._explanation(seen.case)
        general = [explanation.cause(change) for change in explanation.needed(seen) or ()]
        if general and all(cause.id in self._accepted for cause in general):
            return general
        lines = self._from_lines(seen)
        if not general or (lines and self._prefers_lines(explanation)):
            return lines
        if len(lines) == len(general) == 1 and lines[0].acceptable:
            return [
                general[0]._replace(
                    sentence=f"{general[0].sentence} See {lines[0].sentence}", place=lines[0].place
                )
            ]
        return general

    def _prefers_lines(self, explanation: _Explanation) -> bool:
        """Near misses are named where they are the truer account, or explain cases that nothing else does."""
        if explanation not in self._preferences:
            explained = (seen for seen in self._observations if seen.case.hash in self._lines.by_case)
            is_wider = any(not explanation.needed(seen) for seen in explained)
            is_fitted = any(change.field == "factor" for change in explanation.hypothesis.values())
            is_proved = all(cause.acceptable for causes in self._lines.by_case.values() for cause in causes)
            self._preferences[explanation] = self._lines.overrides or (
                is_proved and (is_wider or (is_fitted))
            )
        return self._preferences[explanation]

    def causes_of(self, seen: Observation) -> tuple[str, ...]:
        """Return the ids of the causes of a mismatch, and note each in `causes`."""
        if seen.got.fault:
            return self.last_resort(seen.got.fault)
        explanation = self._explanation(seen.case)
        pattern = next((pattern for pattern in explanation.patterns if pattern.covers(seen)), None)
        kinds = structure.kinds_of_difference(seen)
        harmless = structure.harmless_causes(kinds)
        if harmless and len(harmless) == len(kinds):
            return self._noted(harmless)
        is_refusal = seen.got.error is not None or seen.expected.error is not None
        if pattern and (pattern.cause.id in self._accepted or is_refusal) and not explanation.needed(seen):
            return self._noted([pattern.cause])
        if predicting := self._predicting(seen):
            return self._noted(predicting)
        if pattern:
            return self._noted([pattern.cause])
        return (*self._noted(harmless), *self._unpredicted(seen, explanation, kinds))

    def _unpredicted(self, seen: Observation, explanation: _Explanation, kinds: set[str]) -> tuple[str, ...]:
        if (
            self._oracle
            and not self._oracle.reference
            and self._oracle.hangs_on_last_bit(seen.case)
            and explanation.fits_clean
        ):
            return self._noted([_LAST_BIT])
        if seen.got.error is not None:
            return self.last_resort("raises")
        if seen.expected.error is not None and self._oracle and not self._oracle.reference:
            return self._noted([_R_STOPS])
        if seen.expected.has_value and (
            seen.got.value.type == "null" or (_has_text(seen.got) and not _has_text(seen.expected))
        ):
            return self.last_resort("not-a-number")
        if id_ := structure.last_resort_for(kinds):
            return self.last_resort(id_)
        if (
            part_names(seen.expected) == self._part_names
            and "order" not in kinds
            and 1 < len(self._part_names) <= _MOST_NAMES
        ):
            return self._by_name(seen)
        return self.last_resort(self._localised(seen, explanation) if explanation.fits_clean else UNEXPLAINED)

    @cached_property
    def _part_names(self) -> tuple[str, ...]:
        """The names of a result's parts, unless they come from the data, as the names of groups do."""
        names = Counter(part_names(seen.expected) for seen in self._observations if seen.expected.has_value)
        [(commonest, count)] = names.most_common(1) or [((), 0)]
        return commonest if count >= 0.9 * names.total() else ()

    def _by_name(self, seen: Observation) -> tuple[str, ...]:
        """Diagnose each part of a named result on its own; its causes get the name after a colon."""
        found = []
        for name in part_names(seen.expected):
            piece = _part_of(seen, name)
            if not piece.agrees:
                diagnosis = self._of_part(name)
                for id_ in diagnosis.causes_of(piece):
                    cause = diagnosis.causes[id_]
                    found.append(f"{id_}:{name}")
                    self.causes[found[-1]] = cause._replace(
                        id=found[-1], sentence=f"For {name}: {cause.sentence}"
                    )
        return tuple(found) or self.last_resort(UNEXPLAINED)

    def _diagnose_part(self, name: str) -> "Diagnosis":
        narrowed = {predictor: OneName(predictor, name) for predictor in self._groups}
        pieces = [_part_of(seen, name) for group in self._groups.values() for seen in group]
        return Diagnosis(pieces, lambda case: narrowed[self._predictor_for(case)], names=self._names)

    def _localised(self, seen: Observation, explanation: _Explanation) -> str:
        for id_, cleaned in (("missing-values-differ", complete_pairs), ("zeros-differ", nonzero_actuals)):
            probe = cleaned(seen.case)
            if self._ask and self._probes_left and probe is not seen.case and len(probe.vectors[0]):
                self._probes_left -= 1
                expected, [got] = explanation.judge.predictor.predict(probe, {}), self._ask([probe])
                if (
                    expected
                    and got.has_value
                    and explanation.needed(Observation(probe, expected, got)) is not None
                ):
                    return id_
        return UNEXPLAINED

    def last_resort(self, id_: str) -> tuple[str]:
        sentence, fix = _LAST_RESORTS[id_]
        self.causes[id_] = Cause(id_, sentence.format(*self._names), fix, acceptable=False)
        return (id_,)


def _part_of(seen: Observation, name: str) -> Observation:
    got, labels = arranged_like(seen.expected, seen.got), seen.expected.value.attributes
    if got.error is None and len(got.value) == len(seen.expected.value):
        got = got.holding(got.value.having({key: labels.get(key) for key in ("names", "dim", "dimnames")}))
    return Observation(seen.case, part(seen.expected, name), part(got, name))


def _has_text(outcome: Outcome) -> bool:
    return any(isinstance(value, str) for value in outcome.values)
