"""Run both sides on cases, and judge each case."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rparity.core.case import Case
from rparity.core.comparison import agree, compared_values
from rparity.core.progress import tracked
from rparity.core.result import Result, Status
from rparity.core.to_python import CONTAINERS, Container, fits_container
from rparity.core.tolerance import allowing_as
from rparity.diagnosis.diagnosis import Diagnosis
from rparity.diagnosis.forms import form_cause
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.last_resorts import UNEXPLAINED
from rparity.diagnosis.predictors import Probed, modelled
from rparity.oracles.oracle import Oracle
from rparity.ports.binding import Binding
from rparity.ports.port import TOO_LONG, Port
from rparity_fixtures import Outcome

_CONTAINER_PROBES = 3
_LOOKED_AT_CLOSER = 200


class Trial:
    def __init__(self, port: Port, binding: Binding, oracle: Oracle) -> None:
        self._port, self._binding, self.oracle = port, binding, oracle

    def _ask_port(self, cases: Sequence[Case]) -> list[Outcome]:
        calls = [self._binding.call(case) for case in cases]
        return list(tracked(self._port.answer(calls), "Calling the port", len(calls)))

    def choose_container(self, cases: Sequence[Case], stated: Container | None) -> Container:
        """Settle the port's containers: as stated, else as annotated, else the first that it accepts."""
        binding = self._binding
        binding.container = stated
        if chosen := stated or binding.annotated_container:
            return chosen
        likely = sorted(
            cases,
            key=lambda case: ("optional" in case.tags, not case.is_ordinary, case.size < 8, case.size > 500),
        )[:40]
        probes = [
            case for case, answer in zip(likely, self.oracle.answer(likely), strict=True) if answer.has_value
        ]
        for container in CONTAINERS:
            binding.container = container
            some = [case for case in probes if fits_container(case.arguments, container)][:_CONTAINER_PROBES]
            outcomes = self._ask_port(some)
            if any(got.error is None or got.fault for got in outcomes):
                return container
        binding.container = "arrays"
        return "arrays"

    def observe(self, cases: Sequence[Case]) -> list[Observation]:
        """Long cases go last and in order of length, so that a slow port can be spared the longest."""
        self.oracle.answer(cases)
        short = [case for case in cases if "long" not in case.tags]
        got = dict(zip(short, self._ask_port(short), strict=True))
        long = sorted((case for case in cases if "long" in case.tags), key=lambda case: case.size)
        got |= zip(
            long,
            self._port.answer_growing([(self._binding.call(case), case.size) for case in long]),
            strict=True,
        )
        observations = list(map(Observation, cases, self.oracle.answer(cases), map(got.__getitem__, cases)))
        if close := [
            seen.case
            for seen in observations
            if not seen.agrees and seen.got.has_value and seen.expected.has_value
        ]:
            self.oracle.look_closer(sorted(close, key=lambda case: case.size)[:_LOOKED_AT_CLOSER])
            return list(map(Observation, cases, self.oracle.answer(cases), map(got.__getitem__, cases)))
        return observations

    def diagnose(self, observations: Iterable[Observation], accepted: Iterable[str] = ()) -> Diagnosis:
        oracle, probed = self.oracle, Probed(self.oracle.look_up)
        return Diagnosis(
            [seen for seen in observations if not seen.case.form and not is_refusal(seen)],
            modelled(oracle.reference) if oracle.reference else lambda _: probed,
            self._ask_port,
            ("The port", oracle.runtime),
            oracle,
            frozenset(accepted),
        )

    def judge(self, seen: Observation, diagnosis: Diagnosis, accepted: Mapping[str, str]) -> Result:
        status: Status = "match"
        causes: tuple[str, ...] = ()
        plain = None
        if is_refusal(seen):
            status = "refused"
        elif not seen.agrees:
            if seen.case.form and not seen.got.fault:
                causes, plain = self._form_causes(seen, diagnosis)
            else:
                causes = diagnosis.causes_of(seen)
            covered = all(cause in accepted and diagnosis.causes[cause].acceptable for cause in causes)
            status = "accepted" if covered else "mismatch"
        compared = (
            status != "refused" and seen.expected.error is None and compared_values(seen.expected, seen.got)
        )
        return Result(
            seen.case.id, seen.case.group, seen.case, seen.expected, seen.got, status, causes, compared, plain
        )

    def _form_causes(self, seen: Observation, diagnosis: Diagnosis) -> tuple[tuple[str, ...], Outcome | None]:
        """Blame a form only if the port answers otherwise on plain arrays; then return that answer too."""
        case = replace(seen.case, form="")
        [got] = self._ask_port([case])
        plain = allowing_as(got, seen.expected)
        if agree(plain, seen.got):
            return diagnosis.causes_of(Observation(case, seen.expected, seen.got)), None
        cause = form_cause(seen, plain, self._ask_port, diagnosis.accepted)
        causes = diagnosis.noted([cause or diagnosis.last_resort(UNEXPLAINED)])
        if not (as_plain := Observation(case, seen.expected, got)).agrees:
            causes += diagnosis.causes_of(as_plain)
        return tuple(dict.fromkeys(causes)), got


def is_refusal(seen: Observation) -> bool:
    """Tell whether the port declined an input that it need not take. That is listed, and is no mismatch."""
    if "optional" in seen.case.tags and seen.expected.error is not None and not seen.got.fault:
        return True  # Nor need it refuse such input as R does.
    if seen.got.error is None or seen.expected.error is not None:
        return False
    return seen.got is TOO_LONG or (
        not seen.got.fault and bool(seen.case.form or "optional" in seen.case.tags)
    )
