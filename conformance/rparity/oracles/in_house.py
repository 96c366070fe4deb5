"""An R function that is not built in, asked live. What it answered is saved for runs without R."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rparity.catalogue.reference import Options
from rparity.core.case import Case
from rparity.core.notation import plain_name
from rparity.core.roles import Signature
from rparity.core.study import NearMiss, Study
from rparity.core.traits import kinds_of
from rparity.inputs.candidate import Clues
from rparity.inputs.derived import spare_variations
from rparity.inputs.invented import spare_draws
from rparity.inputs.probes import probes
from rparity.inputs.shipped import like_shipped, plain_suite, shipped_cases
from rparity.oracles import pool, saved
from rparity.oracles.altered import Altered
from rparity.oracles.answerer import Answerer
from rparity.oracles.effort import EFFORTS, level_for
from rparity.oracles.exploration import Exploration
from rparity.oracles.fitting import find_fit
from rparity.oracles.near_misses import changes_of, from_port_constants, named
from rparity.oracles.oracle import FuzzSource, Offer, Oracle, Request
from rparity.oracles.reading import Reading
from rparity.oracles.recorder import Findings, write_recording
from rparity.oracles.replay import UNANSWERED
from rparity.oracles.saved import Claim, Key, Saved
from rparity.oracles.sites import Namer, computed_nodes
from rparity.oracles.sources import current_header, why_stale
from rparity_fixtures import Arguments, CouldNotCheck, Outcome
from rparity_fixtures.seeded import LONGEST
from rparity_reference.laboratory import Laboratory
from rparity_reference.session import RFunction, RSession

_PROBED = 1000  # The smallest this many cases get probes recorded.
_LONG = 1000
_MEASURED_UP_TO = 250_000  # Larger cases are measured only if the port differs on them.
_LONGEST_RESULT = 1100  # Of a made-up case, since it is written into the recording.
_LONG_SECONDS = 0.12  # If a long call takes more, the next, ten times as long, is left out.
_LAST_BIT = "its answer depends on the last bit of a sum"


@dataclass(frozen=True)
class Setting:
    """What a pair's settings say about its R function."""

    key: Key
    r_call: str | None
    options: Options
    examples: Sequence[Arguments]  # The user's own calls, from files of cases.
    files: Mapping[str, bool]  # The files that cases come from, and whether each is private.
    is_configured: bool
    port_needs: Callable[[Signature], Sequence[str]]  # The parameters that the port cannot do without.


def _earlier_claim(key: Key, root: Path) -> Claim | None:
    """Return the pair's last claim about the same code. Its budget holds, whatever today's pace."""
    for path in (folder / key.file_name for folder in saved.folders(root)):
        try:
            earlier = Saved.read(path)
        except CouldNotCheck:
            continue
        if earlier.notes and not why_stale(earlier.recording.header, root):
            return earlier.notes.claim
    return None


class InHouse(Oracle):
    def __init__(self, function: RFunction, root: Path, session: RSession, setting: Setting) -> None:
        self.name, self._function, self._root = setting.key.against, function, root
        self._session, self._setting = session, setting
        self._earlier = _earlier_claim(setting.key, root)
        self._laboratory = laboratory = Laboratory(session, function)
        if self._earlier:
            laboratory.set_pace(min(EFFORTS[self._earlier.effort].slowest, 1) / 2)
        self._header, self._path = session.header(function), ""
        self._reading = Reading(laboratory.units, self._header, setting.examples)
        spelt = {plain_name(name): name for name in self._reading.parameters}
        options = {spelt.get(plain_name(name), name): value for name, value in setting.options.items()}
        self._reading.require(setting.port_needs(self._reading.signature(setting.r_call, list(options))))
        self.signature = self._reading.signature(setting.r_call, list(options))
        self._answerer = Answerer(laboratory, session.time_limit)
        self._fit = find_fit(
            laboratory, self.signature, options, self._clues(None), min(session.time_limit / 2, 10)
        )
        self._harm = self._reading.harm or (
            "it writes, deletes, connects or runs programs" if self._fit.is_harmful else ""
        )
        if self._fit.main and self._fit.main[0].kind == "factor":
            self.signature = replace(self.signature, needs_factors=True)
        self._looked_up: dict[str, Case] = {}
        self._suite_names: list[str] = []
        self._longest = LONGEST

    def _clues(self, request: Request | None) -> Clues:
        names = [name for name in self.signature.names if name != "..." and name not in self.signature.roles]
        if self._reading.harm or (request and self._harm):
            names = []
        trials = {
            name: self._reading.trials(name, request.port_defaults.get(name) if request else None)
            for name in names
        }
        clues = self._reading.clues(trials, request.port_constants if request else ())
        shown = {
            kind
            for call in self._setting.examples[:200]
            for kind in kinds_of(Case("", {n: call[n] for n in self.signature.data if n in call}, ()))
        }
        return replace(clues, kinds=clues.kinds | (shown & {"factor", "text"}))

    def _suites(self, request: Request) -> list[str]:
        fit = self._fit
        is_refused = not fit.takes_numbers and not fit.is_harmful and (fit.main or request.own)
        if is_refused or not (suites := plain_suite(self.signature, request.options)):
            return []
        return [*suites, *(domain.suite for domain in fit.main if domain.suite and suites == ["pairs"])]

    def _given_cases(self, request: Request) -> list[Case]:
        """Return the user's own and the shipped cases. Those that are not wanted may not hold the run up."""
        shipped = shipped_cases(self._suite_names, self.signature, request.options)
        given = [*request.own, *request.found, *shipped]
        self._answerer.ask([case for case in given if request.is_wanted(case)])
        answered = self._answerer.attempt(given)
        self._answerer.find_jumps([case for case in answered if case.size <= _LONG][:3000])
        self._left_out = {case.id: UNANSWERED for case in shipped if case.hash not in self._answerer.answers}
        self._left_out |= {
            case.id: _LAST_BIT for case in shipped if case.is_ordinary and self._answerer.jumps.get(case.hash)
        }
        return [case for case in answered if case.source != "shipped" or case.id not in self._left_out]

    def _long_answered(self, cases: Sequence[Case]) -> Iterator[Case]:
        """Yield long cases in order of length, until R takes too long over one."""
        for case in sorted(cases, key=lambda case: case.size):
            length, before = max(map(len, case.columns)), self._laboratory.seconds
            if length > self._longest:
                break
            is_answered = self._answerer.attempt([case], self._session.time_limit / 4)
            if not self._earlier and (not is_answered or self._laboratory.seconds - before > _LONG_SECONDS):
                self._longest = min(self._longest, 2 * length if is_answered else length - 1)
            if is_answered:
                yield case

    def _fair(self, cases: Sequence[Case]) -> list[Case]:
        """Return the made-up cases that R answers briefly, and that do not hang on how a sum is rounded."""
        answerer = self._answerer
        short = answerer.attempt([case for case in cases if "long" not in case.tags])
        answerer.find_jumps(short)
        answered = {*short, *self._long_answered([case for case in cases if "long" in case.tags])}
        return [
            case
            for case in cases
            if case in answered
            and not answerer.jumps.get(case.hash)
            and sum(map(len, answerer.answers[case.hash].value.leaves())) <= _LONGEST_RESULT
        ]

    def _explore(self, request: Request, clues: Clues) -> Exploration:
        laboratory, answers = self._laboratory, self._answerer.answers
        self._bases = list(pool.bases(laboratory, request.own, min(self._session.time_limit / 2, 10)))
        self._level = self._earlier.effort if self._earlier else level_for(laboratory.pace)
        effort = EFFORTS[self._level]
        self._longest = (
            self._earlier.longest if self._earlier else LONGEST if effort.is_thorough else 2 * _LONG
        )
        self._suite_names = self._suites(request)
        given = self._given_cases(request)
        kept, spare = pool.gather(self._fit, self._bases, clues, request, bool(self._suite_names), effort)
        fair = set(self._fair([*kept, *spare]))
        chosen = [
            case
            for case in kept
            if case in fair and (answers[case.hash].error is None or case.id == "generated/as-set")
        ]
        others = [case for case in (*kept, *spare) if case in fair and case not in chosen]
        exploration = Exploration(
            laboratory, request, effort, answers, [*given, *chosen], others, not self._harm
        )
        if effort.is_thorough and laboratory.units and not self._harm:
            exploration.cases += self._fair(exploration.near_boundaries())
        return exploration

    def offer(self, request: Request) -> Offer:
        self._request, clues = request, self._clues(request)
        exploration, units = self._explore(request, clues), self._laboratory.units
        if self._harm:
            exploration.spare = []
        branches = exploration.branches(self._root) if units else []
        self._measure(exploration.cases)
        told: dict[NearMiss, dict[Case, Outcome]] = {}
        if units and not self._harm:
            nodes, namer = exploration.nodes_that_ran(computed_nodes(units)), Namer()
            variants = named(changes_of(nodes, self.signature, clues.trials), self._root, namer)
            told = exploration.tell([variant for variant in variants if variant.sought])
            self._measure(exploration.cases)
            known = {repr(variant.edits) for variant in variants}
            changes = (
                item
                for item in from_port_constants(nodes, request.port_constants)
                if repr(item.edits) not in known
            )
            calls = 2 * exploration.effort.altered_calls
            self.near_misses = Altered(
                self._laboratory, variants, lambda: named(changes, self._root, namer), calls
            )
        self._findings = Findings(exploration.cases, branches, told)
        self._trials = clues.trials
        self._words = clues.words
        ids = {miss: [case.id for case in telling] for miss, telling in told.items()}
        return Offer(exploration.cases, Study(ids, branches, self._harm))

    def _measure(self, cases: Sequence[Case]) -> None:
        if EFFORTS[self._level].is_thorough:
            self._answerer.measure([case for case in cases if case.size <= _MEASURED_UP_TO][-3000:])

    def answer(self, cases: Sequence[Case]) -> list[Outcome]:
        self._answerer.ask(cases)
        return [self._answerer.answers[case.hash] for case in cases]

    def answerable(self, cases: Sequence[Case]) -> list[Case]:
        return self._answerer.attempt(cases)

    def look_up(self, case: Case) -> Outcome | None:
        self._looked_up.setdefault(case.hash, case)
        return (
            self._answerer.answers[case.hash]
            if self._answerer.attempt([case], self._session.time_limit)
            else None
        )

    def look_closer(self, cases: Sequence[Case]) -> None:
        if not self._harm:
            self._answerer.measure(cases)
            self._answerer.find_jumps(cases)

    def hangs_on_last_bit(self, case: Case) -> bool:
        return self._answerer.jumps.get(case.hash, False) or "last-bit" in case.tags

    def fuzz_sources(self, seed: int) -> list[FuzzSource]:
        fit, options = self._fit, self._request.options
        sources = [
            FuzzSource(like_shipped(name, self.signature, options, seed)) for name in self._suite_names[:1]
        ]
        if fit.main:
            trials = {name: values for name, values in self._trials.items() if name not in options}
            sources.append(
                FuzzSource(
                    spare_draws(
                        fit.maker, fit.main, [d for d in fit.others if not d.kind], trials, f"fuzz {seed}"
                    )
                )
            )
        return sources + [
            FuzzSource(spare_variations(arguments, self._words, f"fuzz {seed}"), source.private, "derived")
            for source, arguments in self._bases
        ]

    def save(self, cases: Sequence[Case]) -> None:
        findings = self._findings._replace(cases=[*self._findings.cases, *cases])
        asked = dict(self._looked_up)
        if EFFORTS[self._level].is_thorough and not self._harm:
            smallest = sorted(findings.cases, key=lambda case: case.size)[:_PROBED]
            asked |= {
                probe.hash: probe
                for case in smallest
                if case.size <= _MEASURED_UP_TO
                for probe in probes(case)
            }
        recorded = {case.id for case in findings.cases}
        further = self._answerer.attempt(
            [case for case in asked.values() if case.id.partition("~")[0] in recorded]
        )
        claim = Claim(
            self._setting.key,
            self.signature,
            tuple(self._suite_names),
            self._level,
            self._longest,
            self._setting.is_configured,
            harm=self._harm,
            left_out=self._left_out,
        )
        self._header = current_header(self._session, self._function, self._root)
        altered = self.near_misses if isinstance(self.near_misses, Altered) else None
        self._path = write_recording(
            self._root, self._header, claim, self._setting.files, findings, further, self._answerer, altered
        )

    def provenance(self, cases: Sequence[Case]) -> str:
        return f"{self._header.versions()}, live" + (f"; saved in {self._path}" if self._path else "")
