"""A reference from the catalogue: recorded, modelled for new input, or live."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from rparity.catalogue.cases import fixtures_of, make_cases, recorded_cases
from rparity.catalogue.prediction import predict
from rparity.catalogue.reference import WEIGHTS, Reference
from rparity.core.case import Case
from rparity.core.notation import counted
from rparity.core.roles import Signature
from rparity.inputs.candidate import Candidate, Clues
from rparity.inputs.derived import cuts, derived, sources, spare_variations
from rparity.inputs.domains import AMOUNTS, BINARY, SCORES
from rparity.inputs.invented import Maker, at_limits, long_calls
from rparity.inputs.shipped import like_shipped
from rparity.oracles.answers import Live, Recorded
from rparity.oracles.oracle import FuzzSource, Offer, Oracle, Request
from rparity_fixtures import CouldNotCheck, Outcome
from rparity_reference.recording import Header

if TYPE_CHECKING:
    from rparity_reference.session import RSession

_DOMAINS = {"pairs": AMOUNTS, "vectors": AMOUNTS, "scores": SCORES, "labels": BINARY}
_TRIED_WITH_OPTIONS = frozenset({"clean", "missing", "ties"})
_FIXTURES_PER_TRIAL = 16


class BuiltIn(Oracle):
    reference: Reference

    def __init__(self, reference: Reference, session: "RSession | None") -> None:
        self.reference, self._live = reference, Live(session) if session else None
        self.name = reference.name
        self.runtime = reference.package if reference.python else "R"
        self.signature = Signature(
            tuple(reference.parameter_names),
            reference.parameters,
            required=tuple(name for name, role in reference.parameters.items() if role != "weights"),
            vectors=tuple(
                {name: None for trial in reference.trials for name in trial if trial[name] is WEIGHTS}
            ),
        )
        self._header: Header | None = None
        self._known: dict[str, Outcome] = {}

    @cached_property
    def _recorded(self) -> dict[str, Outcome]:
        cases = recorded_cases(self.reference)
        self._header, outcomes = Recorded().answer(self.reference, cases)
        return {case.hash: outcome for case, outcome in zip(cases, outcomes, strict=True)}

    def _outcomes(self, cases: Sequence[Case]) -> list[Outcome]:
        """Where there is no model for a case, its outcome has a fault."""
        new = list({case.hash: case for case in cases if case.hash not in self._known}.values())
        if self._live and new:
            self._header, outcomes = self._live.answer(self.reference, new)
        else:
            outcomes = [self._recorded.get(case.hash) or predict(self.reference, case) for case in new]
        self._known.update(zip((case.hash for case in new), outcomes, strict=True))
        return [self._known[case.hash] for case in cases]

    def answer(self, cases: Sequence[Case]) -> list[Outcome]:
        outcomes = self._outcomes(cases)
        for case, outcome in zip(cases, outcomes, strict=True):
            if outcome.fault:
                raise CouldNotCheck(
                    f"rparity has no model of {self.name} for the arguments of {case.id} ({outcome.error}). "
                    "Run with --live."
                )
        return outcomes

    def answerable(self, cases: Sequence[Case]) -> list[Case]:
        return [case for case, outcome in zip(cases, self._outcomes(cases), strict=True) if not outcome.fault]

    def _with_options(self, request: Request) -> Iterator[Case]:
        fixtures = [
            item for item in fixtures_of(self.reference) if set(item.tags) <= _TRIED_WITH_OPTIONS | {"real"}
        ]
        step = max(len(fixtures) // _FIXTURES_PER_TRIAL, 1)
        for number, trial in enumerate(self.reference.trials):
            if request.options.keys().isdisjoint(trial):
                some = fixtures if len(self.reference.trials) < 3 else fixtures[number % step :: step]
                for case in make_cases(some, self.signature.roles, {**request.options, **trial}):
                    yield replace(case, tags=(*case.tags, "generated", "options"), source="generated")

    def _made_up(self, request: Request) -> Iterator[Case]:
        clues, data = Clues(port_constants=request.port_constants), self.signature.data
        yield from self._with_options(request)
        if domain := _DOMAINS.get(self.reference.suite):
            maker = Maker(self.signature, request.options)
            for candidate in (*long_calls(maker, domain), *at_limits(maker, domain, clues)):
                if not candidate.spare:
                    yield candidate.as_case("generated", data, "generated")
        for source in sources(request.own):
            for candidate in derived(next(cuts(source.arguments)), clues, {}, thoroughly=True):
                if not candidate.spare:
                    yield candidate.derived_from(source)

    def offer(self, request: Request) -> Offer:
        self._request = request
        shipped = make_cases(fixtures_of(self.reference), self.signature.roles, request.options)
        made_up = list(
            {case.id: case for case in self._made_up(request) if request.is_in_claim(case)}.values()
        )
        answered = [
            case
            for case, outcome in zip(made_up, self._outcomes(made_up), strict=True)
            if outcome.error is None
        ]
        return Offer([*request.own, *request.found, *shipped, *answered])

    def fuzz_sources(self, seed: int) -> list[FuzzSource]:
        options = self._request.options
        trials = [{}, *(trial for trial in self.reference.trials if options.keys().isdisjoint(trial))]
        streams: list[Iterator[Candidate]] = [
            like_shipped(self.reference.suite, self.signature, {**options, **trial}, seed + number)
            for number, trial in enumerate(trials)
        ]
        return [
            *map(FuzzSource, streams),
            *(
                FuzzSource(
                    spare_variations(next(cuts(case.arguments)), frozenset(), str(seed)),
                    case.private,
                    "derived",
                )
                for case in sources(self._request.own)
            ),
        ]

    def provenance(self, cases: Sequence[Case]) -> str:
        assert self._header
        if self._live:
            return f"{self._header.versions()}, live"
        said = f"{self._header.versions()}, recorded"
        if modelled := sum(case.hash not in self._recorded for case in cases):
            count = counted(modelled, "case")
            said += f"; {count} answered by rparity's model of it (--live asks {self.runtime})"
        return said
