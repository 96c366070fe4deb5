"""The checked evidence that pages are written from, and the links between pages."""

from collections.abc import Iterable
from functools import cache

from rparity.catalogue import REFERENCES
from rparity.catalogue.choices import Choice
from rparity.catalogue.recipes import execute
from rparity.catalogue.reference import Reference
from rparity.catalogue.witnesses import Witness
from rparity.commands.check.run import gather
from rparity.core import notation
from rparity.core.case import R_ONLY_TAGS, Case
from rparity.core.comparison import agree
from rparity.reports.document import Link, Mono
from rparity_fixtures import CouldNotCheck

# The kinds of input that pages tell apart, by tag.
KINDS = {
    "clean": "Ordinary",
    "missing": "Missing",
    "zeros": "Zeros",
    "tiny": "Near zero",
    "negative": "Negative",
    "constant": "Constant",
    "infinite": "Infinite",
    "single": "One pair",
    "empty": "Empty",
    "unequal-lengths": "Unequal lengths",
}


def kinds_of(case: Case) -> set[str]:
    """Return the kinds of a case that has default options and means the same in Python."""
    return set() if case.has_options or not R_ONLY_TAGS.isdisjoint(case.tags) else KINDS.keys() & case.tags


def of_metric(metric: str) -> list[Reference]:
    return [
        reference for reference in REFERENCES.values() if reference.metric == metric and reference.has_model
    ]


def by_name(references: Iterable[Reference]) -> list[Reference]:
    return sorted(references, key=lambda reference: (reference.label.lower(), reference.function.lower()))


def metric_link(metric: str) -> Link:
    return Link(metric, f"metric-{metric}")


def function_link(reference: Reference) -> Link:
    return Link(reference.name, f"function-{reference.label.replace('@', '-')}-{reference.function}")


def difference_link(difference: Choice) -> Link:
    return Link(difference.id, f"difference-{difference.id}")


def shown_inputs(reference: Reference, case: Case) -> Mono:
    """Write a case's inputs. A pair is called actual and predicted, whatever the function calls it."""
    roles = reference.parameters if "predicted" in reference.parameters.values() else {}
    return Mono(notation.inputs({roles.get(name, name): value for name, value in case.arguments.items()}))


class Survey:
    """The recorded answers of some references. It exists only if Python reproduces them all."""

    def __init__(self, references: Iterable[Reference]) -> None:
        self.evidence = evidence = gather([reference.name for reference in references])
        if evidence.problems or any(result.status == "mismatch" for result in evidence.results):
            raise CouldNotCheck(
                "The declarations and the recordings disagree, so no page is written. Run rparity check."
            )
        self.answers = cache(lambda reference: evidence.answered[reference.name].by_id())

    def versions(self, reference: Reference) -> str:
        return self.evidence.answered[reference.name].answers.header.versions()

    def witnesses(self, *references: Reference) -> list[Witness]:
        return [witness for witness in self.evidence.witnesses if witness.reference in references]

    def witnesses_of(self, difference: Choice) -> list[Witness]:
        return [witness for witness in self.evidence.witnesses if witness.difference is difference]

    def of_kind(self, reference: Reference, kind: str) -> list[Case]:
        """Return the cases of this kind and no other, so that a difference on them is due to it."""
        cases = (case for case, _ in self.answers(reference).values())
        return [case for case in cases if kinds_of(case) == {kind} and "last-bit" not in case.tags]

    def kinds_apart(self, reference: Reference, call: str) -> list[str]:
        """Run `call` on every case, and return the fewest kinds that cover where it gave other answers."""
        known = [pair for pair in self.answers(reference).values() if kinds_of(pair[0])]
        known.sort(key=lambda pair: len(kinds_of(pair[0])))
        apart: set[str] = set()
        for (case, theirs), ours in zip(
            known, execute(call, reference, [case for case, _ in known]), strict=True
        ):
            if apart.isdisjoint(case.tags) and not agree(theirs, ours):
                apart |= kinds_of(case)
        return [kind for kind in KINDS if kind in apart]
