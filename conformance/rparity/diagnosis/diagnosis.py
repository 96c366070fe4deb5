"""From observations to the causes of each mismatch."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

from rparity.catalogue.choices import Choice
from rparity.core.case import Case
from rparity.core.comparison import agree, arranged_like, differences
from rparity.core.result import Cause
from rparity.diagnosis.hypothesis import Hypothesis, Judge, Observation, reduced
from rparity.diagnosis.output import OUTPUT_FIELDS
from rparity.diagnosis.patterns import Pattern, find_patterns
from rparity.diagnosis.predictors import OneName, Predictor, complete_pairs, nonzero_actuals, part, part_names
from rparity.diagnosis.search import Search, is_clean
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
        "{0} returns other names, or another number of values, than {1}.",
        "Return the same values, in the same order or under the same names.",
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


def note_cause(causes: dict[str, Cause], cause: Cause) -> None:
    """Add a cause. If the reference's side of it varies with options, only what is common is kept."""
    known = causes.setdefault(cause.id, cause)
    if known != cause:
        same = known.sentence == cause.sentence
        causes[cause.id] = known._replace(
            sentence=cause.sentence if same else cause.sentence.partition("; ")[0].rstrip(".") + ".",
            ties=tuple(tie for tie in known.ties if tie in cause.ties),
        )


class _Explanation:
    """The best hypothesis for the cases that share one predictor."""

    def __init__(self, judge: Judge, observations: Sequence[Observation], names: tuple[str, str]) -> None:
        self.judge, self._names = judge, names
        self._observations = [seen for seen in observations if not seen.got.fault]
        by_size = sorted(
            self._observations, key=lambda seen: (seen.case.id.startswith("fuzz-"), seen.case.size)
        )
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
        return Cause(change.id, f"{subject} {change.does}; {other} {does}.", fix, ties=ties)


class Diagnosis:
    """`predictor_for` gives equal cases' predictor as one object. `ask` runs the port on further cases."""

    def __init__(
        self,
        observations: Sequence[Observation],
        predictor_for: Callable[[Case], Predictor],
        ask: Callable[[Sequence[Case]], Sequence[Outcome]] | None = None,
        names: tuple[str, str] = ("The port", "R"),
    ) -> None:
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

    def causes_of(self, seen: Observation) -> tuple[str, ...]:
        """Return the ids of the causes of a mismatch, and note each in `causes`."""
        if seen.got.fault:
            return self.last_resort(seen.got.fault)
        explanation = self._explanation(seen.case)
        if changes := explanation.needed(seen):
            for change in changes:
                note_cause(self.causes, explanation.cause(change))
            return tuple(change.id for change in changes)
        if pattern := next((pattern for pattern in explanation.patterns if pattern.covers(seen)), None):
            return (self.causes.setdefault(pattern.cause.id, pattern.cause).id,)
        if seen.got.error is not None:
            return self.last_resort("raises")
        if _has_text(seen.got) and not _has_text(seen.expected):
            return self.last_resort("not-a-number")
        if {item.kind for item in differences(seen.expected, seen.got)} - {"value", "error"}:
            return self.last_resort("shape-differs")
        if 1 < len(part_names(seen.expected)) <= _MOST_NAMES:
            return self._by_name(seen)
        return self.last_resort(self._localised(seen, explanation) if explanation.fits_clean else UNEXPLAINED)

    def _by_name(self, seen: Observation) -> tuple[str, ...]:
        """Diagnose each part of a named result on its own; its causes get the name after a colon."""
        found = []
        for name in part_names(seen.expected):
            piece = _part_of(seen, name)
            if not agree(piece.expected, piece.got):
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
