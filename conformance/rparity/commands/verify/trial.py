"""Run both sides on cases, and judge each case."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rparity.commands.verify.plan import group_of
from rparity.commands.verify.target import Target
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.progress import tracked
from rparity.core.result import Result, Status
from rparity.core.tolerance import FLOAT32_RELATIVE, allowing_as
from rparity.diagnosis.diagnosis import UNEXPLAINED, Diagnosis
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.predictors import complete_pairs
from rparity.ports.binding import Binding
from rparity.ports.forms import FORMS
from rparity.ports.port import Port
from rparity_fixtures import Outcome


class Trial:
    def __init__(self, port: Port, binding: Binding, target: Target) -> None:
        self._port, self._binding, self.target = port, binding, target

    def _ask_port(self, cases: Sequence[Case]) -> list[Outcome]:
        calls = [self._binding.call(case) for case in cases]
        return list(tracked(self._port.answer(calls), "Calling the port", len(calls)))

    def observe(self, cases: Sequence[Case]) -> list[Observation]:
        expected = self.target.answer(cases)
        return list(map(Observation, cases, expected, self._ask_port(cases)))

    def agrees(self, seen: Observation) -> bool:
        return agree(seen.expected, seen.got)

    def diagnose(self, observations: Iterable[Observation]) -> Diagnosis:
        plain = [seen for seen in observations if not seen.case.form]
        names = "The port", self.target.runtime
        return Diagnosis(plain, self.target.predictor, self._ask_port, names)

    def judge(self, seen: Observation, diagnosis: Diagnosis, accepted: Mapping[str, str]) -> Result:
        status: Status = "match"
        causes: tuple[str, ...] = ()
        if (
            seen.case.form
            and seen.got.error is not None
            and not seen.got.fault
            and seen.expected.error is None
        ):
            status = "refused"
        elif not self.agrees(seen):
            causes = self._form_causes(seen, diagnosis) if seen.case.form else diagnosis.causes_of(seen)
            covered = all(cause in accepted and diagnosis.causes[cause].acceptable for cause in causes)
            status = "accepted" if covered else "mismatch"
        return Result(seen.case.id, group_of(seen.case), seen.case, seen.expected, seen.got, status, causes)

    def _form_causes(self, seen: Observation, diagnosis: Diagnosis) -> tuple[str, ...]:
        """Blame a form only if the port answers otherwise on the same numbers in plain arrays."""
        if seen.got.fault:
            return diagnosis.causes_of(seen)
        case, form = seen.case, FORMS[seen.case.form]
        plain_case = replace(case, form="")
        [plain] = self._ask_port([plain_case])
        plain = allowing_as(plain, seen.expected)
        if agree(plain, seen.got):
            return diagnosis.causes_of(Observation(plain_case, seen.expected, seen.got))
        if case.form == "float32" and not agree(plain, seen.got, FLOAT32_RELATIVE):
            return diagnosis.last_resort(UNEXPLAINED)
        if form.control:
            complete = complete_pairs(case)
            simple, control = self._ask_port(
                [replace(complete, form=""), replace(complete, form=form.control)]
            )
            if control.error is None and not agree(simple, control):
                form = FORMS[form.control]
        return (diagnosis.causes.setdefault(form.cause.id, form.cause).id,)
