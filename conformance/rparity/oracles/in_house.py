"""An R function that is not built in, asked live. What it answered is saved for runs without R."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rparity.catalogue.reference import Options
from rparity.core.case import Case
from rparity.core.notation import plain_name
from rparity.core.roles import Signature
from rparity.core.study import NearMiss, Study
from rparity.core.tolerance import ROUNDING
from rparity.core.traits import kinds_of
from rparity.inputs.candidate import Clues
from rparity.inputs.derived import spare_variations
from rparity.inputs.invented import spare_draws
from rparity.inputs.probes import probes
from rparity.inputs.shipped import like_shipped
from rparity.oracles import saved
from rparity.oracles.altered import Altered
from rparity.oracles.answerer import Answerer
from rparity.oracles.effort import EFFORTS
from rparity.oracles.fitting import find_fit
from rparity.oracles.near_misses import changes_after_failure, changes_of, named
from rparity.oracles.oracle import FuzzSource, Offer, Oracle, Request
from rparity.oracles.reading import Reading
from rparity.oracles.recorder import Findings, write_recording
from rparity.oracles.saved import Claim, Key, Saved
from rparity.oracles.selection import Selection
from rparity.oracles.sites import Namer, computed_nodes, sum_shakers
from rparity.oracles.sources import current_header, private_source, unseen_by_replay, why_stale
from rparity_fixtures import Arguments, CouldNotCheck, Outcome, RValue
from rparity_reference.laboratory import Laboratory
from rparity_reference.session import RFunction, RSession

_PROBED = 1000  # The smallest this many cases get probes recorded.
_MEASURED_UP_TO = 250_000  # Larger cases are measured only if the port differs on them.
_WILL_NOT_REPLAY = (
    "R's answers depend on something that a recording cannot follow, so a run without --live will end in the "
    "gap {}. Run --live in CI, or accept that with a reason and record again."
)
_ALL_PRIVATE = (
    "The R function reads {}, which git would not take. Its answers could reveal that, so all of them are "
    "kept where git ignores them, and this pair will not replay in CI."
)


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
    accepted: Collection[str] = ()  # The ids that the pair accepts.


def _earlier_claim(key: Key, root: Path) -> Claim | None:
    """Return the pair's last claim about the same code."""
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
        session.accepted = setting.accepted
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
        self._jump_sizes: dict[str, RValue] = {}
        self._selection = Selection(
            laboratory, self._answerer, self._fit, self._harm, self._earlier, session.time_limit
        )

    def _clues(self, request: Request | None) -> Clues:
        names = [name for name in self.signature.names if name != "..." and name not in self.signature.roles]
        if self._reading.harm or (request and self._harm):
            names = []
        trials = {
            name: self._reading.trials(name, request.port_defaults.get(name) if request else None)
            for name in names
        }
        if request:
            clues = self._reading.clues(trials, request.port_constants, request.port_texts)
        else:
            clues = self._reading.clues(trials, (), ())
        shown = {
            kind
            for call in self._setting.examples[:200]
            for kind in kinds_of(Case("", {n: call[n] for n in self.signature.data if n in call}, ()))
        }
        return replace(clues, kinds=clues.kinds | (shown & {"factor", "text"}))

    def offer(self, request: Request) -> Offer:
        self._request, clues = request, self._clues(request)
        exploration, units = self._selection.explore(request, clues), self._laboratory.units
        self._pursuit = pursuit = self._selection.pursuit(exploration, clues)
        if self._harm:
            exploration.spare = []
        elif units:
            pursuit.reach_branches()
        branches = exploration.branches(self._root) if units else []
        self._measure(exploration.cases)
        told: dict[NearMiss, dict[Case, Outcome]] = {}
        if units and not self._harm:
            nodes, namer = exploration.nodes_that_ran(computed_nodes(units)), Namer()
            variants = named(changes_of(nodes, self.signature, clues.trials), self._root, namer)
            told = exploration.tell([variant for variant in variants if variant.sought])
            untold = [variant for variant in variants if told.get(variant.miss) == {}]
            told |= pursuit.tell(untold)
            self._measure(exploration.cases)
            known = {repr(variant.edits) for variant in variants}
            changes = (
                item
                for item in changes_after_failure(nodes, request.port_constants, clues.constants)
                if repr(item.edits) not in known
            )
            calls = 2 * exploration.effort.altered_calls
            self.near_misses = Altered(
                self._laboratory,
                variants,
                lambda: named(changes, self._root, namer),
                calls,
                request.port_constants,
            )
        self._findings = Findings(exploration.cases, branches, told)
        self._trials = clues.trials
        self._words = clues.words
        self._constants = tuple(sorted({*clues.constants, *clues.port_constants}))
        ids = {miss: [case.id for case in telling] for miss, telling in told.items()}
        # R has just been asked, so what a replay cannot follow is no gap yet. Its acceptance is in use.
        unseen = unseen_by_replay(self._session)
        accepted = [id_ for id_ in unseen if id_ in self._setting.accepted]
        notes = [_WILL_NOT_REPLAY.format(id_) for id_ in unseen if id_ not in accepted]
        if source := private_source(self._session, self._root):
            notes.append(_ALL_PRIVATE.format(source))
        return Offer(exploration.cases, Study(ids, branches, self._harm, accepted), notes)

    def _measure(self, cases: Sequence[Case]) -> None:
        if EFFORTS[self._selection.level].is_thorough:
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

    def unused_cases(self) -> Sequence[Case]:
        return self._pursuit.unused_cases()

    def look_closer(self, cases: Sequence[Case]) -> None:
        if not self._harm:
            self._answerer.measure(cases)
            self._answerer.find_jumps(cases)

    def hangs_on_last_bit(self, case: Case) -> bool:
        return self._answerer.jumps.get(case.hash, False) or "last-bit" in case.tags

    def _measure_jumps(self, cases: Sequence[Case]) -> None:
        new = [case for case in cases if case.hash not in self._jump_sizes and self.hangs_on_last_bit(case)]
        edits, limit = sum_shakers(self._laboratory.units), self._session.time_limit / 12
        sizes = self._laboratory.measure_jumps(edits, new, ROUNDING / 4, limit)
        self._jump_sizes.update(zip((case.hash for case in new), sizes, strict=True))

    def jump_sizes(self, case: Case) -> Any:
        self._measure_jumps([case])
        return self._jump_sizes[case.hash].values

    def fuzz_sources(self, seed: int) -> list[FuzzSource]:
        fit, options = self._fit, self._request.options
        sources = [
            FuzzSource(like_shipped(name, self.signature, options, seed))
            for name in self._selection.suites[:1]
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
        sources += [
            FuzzSource(spare_variations(arguments, self._words, f"fuzz {seed}"), source.private, "derived")
            for source, arguments in self._selection.bases
        ]
        if private_source(self._session, self._root):  # Its constants go into the inputs.
            return [source._replace(private=True) for source in sources]
        return sources

    def save(self, cases: Sequence[Case]) -> None:
        findings = self._findings._replace(
            cases=[*self._findings.cases, *cases],
            jump_sizes=self._jump_sizes,
            is_all_private=private_source(self._session, self._root) is not None,
        )
        asked = dict(self._looked_up)
        if EFFORTS[self._selection.level].is_thorough and not self._harm:
            smallest = sorted(findings.cases, key=lambda case: case.size)[:_PROBED]
            self._measure_jumps([case for case in smallest if not case.is_made_up])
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
            tuple(self._selection.suites),
            self._selection.level,
            self._selection.longest,
            self._setting.is_configured,
            harm=self._harm,
            constants=self._constants,
            left_out=self._selection.left_out,
        )
        self._header = current_header(self._session, self._function, self._root)
        altered = self.near_misses if isinstance(self.near_misses, Altered) else None
        self._path = write_recording(
            self._root, self._header, claim, self._setting.files, findings, further, self._answerer, altered
        )

    def provenance(self, cases: Sequence[Case]) -> str:
        return f"{self._header.versions()}, live" + (f"; saved in {self._path}" if self._path else "")
