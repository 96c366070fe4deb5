"""The checked evidence that pages are written from, and the links between pages."""

from collections.abc import Iterable
from functools import cache

from rparity.cases import R_ONLY_TAGS, Case
from rparity.catalogue import REFERENCES
from rparity.catalogue.choices import Choice
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.reference import Reference
from rparity.check.run import gather
from rparity.comparison import agree
from rparity.recipes import execute
from rparity.reports.document import Link
from rparity.witnesses import Witness
from rparity_fixtures import CouldNotCheck, Outcome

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


def kind_of(case: Case) -> str | None:
    """Return the one kind that a case with default options is filed under: the last that fits."""
    if "[" in case.id or not R_ONLY_TAGS.isdisjoint(case.tags) or "last-bit" in case.tags:
        return None
    return next((kind for kind in reversed(KINDS) if kind in case.tags), None)


def of_metric(metric: str) -> list[Reference]:
    return [reference for reference in REFERENCES.values() if reference.metric == metric]


def metric_link(metric: str) -> Link:
    return Link(metric, f"metric-{metric}")


def function_link(reference: Reference) -> Link:
    return Link(reference.name, f"function-{reference.label.replace('@', '-')}-{reference.function}")


def difference_link(difference: Choice, text: str = "") -> Link:
    return Link(text or difference.id, f"difference-{difference.id}")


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

    def witnesses(self, reference: Reference) -> list[Witness]:
        return [witness for witness in self.evidence.witnesses if witness.reference is reference]

    def of_kind(self, reference: Reference, kind: str) -> list[tuple[Case, Outcome]]:
        return [
            (case, outcome) for case, outcome in self.answers(reference).values() if kind_of(case) == kind
        ]

    def kinds_matched(self, reference: Reference, call: str) -> dict[str, bool]:
        """Run `call` on each kind of input, and tell whether it gave the reference's answers."""
        cancelling, matched = METRICS[reference.metric].cancelling, {}
        for kind in KINDS:
            pairs = self.of_kind(reference, kind)
            ours = execute(call, reference, [case for case, _ in pairs])
            matched[kind] = all(
                agree(theirs, got, cancelling, case) for (case, theirs), got in zip(pairs, ours, strict=True)
            )
        return matched
