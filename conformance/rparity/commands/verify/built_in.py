"""A reference from the catalogue: recorded, modelled for new input, or live."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from rparity.catalogue.cases import recorded_cases
from rparity.catalogue.prediction import predict
from rparity.catalogue.reference import Reference
from rparity.commands.verify.target import Target
from rparity.core.case import Case
from rparity.core.notation import counted
from rparity.diagnosis.predictors import Predictor, modelled
from rparity.oracles.answers import Live, Recorded
from rparity.ports.binding import Signature
from rparity_fixtures import CouldNotCheck, Outcome
from rparity_reference.recording import Header

if TYPE_CHECKING:
    from rparity_reference.session import RSession


class BuiltIn(Target):
    takes_new_input = is_built_in = True

    def __init__(self, reference: Reference, session: "RSession | None") -> None:
        self._reference, self._live = reference, session and Live(session)
        self.name, self.parameters, self.suite = reference.name, reference.parameters, reference.suite
        self.variants = reference.variants
        self.signature = Signature([*reference.parameters, *reference.option_names], reference.parameters)
        self.runtime = reference.package if reference.python else "R"
        self._predictors = modelled(reference)
        self._header: Header | None = None
        self._modelled_count = 0

    @cached_property
    def _recorded(self) -> dict[str, Outcome]:
        cases = recorded_cases(self._reference)
        self._header, outcomes = Recorded().answer(self._reference, cases)
        return {case.hash: outcome for case, outcome in zip(cases, outcomes, strict=True)}

    def answer(self, cases: Sequence[Case]) -> list[Outcome]:
        if self._live:
            self._header, outcomes = self._live.answer(self._reference, cases)
            return outcomes
        return [self._recorded.get(case.hash) or self._modelled(case) for case in cases]

    def _modelled(self, case: Case) -> Outcome:
        outcome = predict(self._reference, case)
        if outcome.fault:
            raise CouldNotCheck(
                f"rparity has no model of {self.name} for the arguments of {case.id}. Run with --live."
            )
        return outcome

    def finish(self, cases: Sequence[Case]) -> None:
        self._modelled_count = 0 if self._live else sum(case.hash not in self._recorded for case in cases)

    def predictor(self, case: Case) -> Predictor:
        return self._predictors(case)

    def provenance(self) -> str:
        assert self._header
        said = f"{self._header.versions()}, {'live' if self._live else 'recorded'}"
        if self._modelled_count:
            cases = counted(self._modelled_count, "case")
            said += f"; {cases} answered by rparity's model of it (--live asks {self.runtime})"
        return said
