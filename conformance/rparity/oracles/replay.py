"""An R function that is not built in, replayed from its recording."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rparity.catalogue import REFERENCES
from rparity.catalogue.reference import Options
from rparity.core.case import Case, Source
from rparity.core.notation import counted
from rparity.inputs.candidate import derived_prefix
from rparity.inputs.shipped import plain_suite, shipped_cases
from rparity.oracles import saved, version_1
from rparity.oracles.oracle import Offer, Oracle, Request
from rparity.oracles.recalled import Recalled
from rparity.oracles.saved import Key, Saved
from rparity.oracles.sources import why_stale
from rparity_fixtures import Outcome
from rparity_fixtures.errors import CouldNotCheck, suggestion
from rparity_reference.dependencies import Dependencies

AGAIN = "Record it again: run the same command with --live."
UNANSWERED = "R gave no answer in time"


def _read_parts(key: Key, root: Path) -> list[Saved]:
    """Return the committed part and the private part, as far as each is there and fresh."""
    if not (name := saved.find(key, root)):
        if saved.has_any(key.against, root):
            raise CouldNotCheck(f"{key.against} has been recorded, but not with these options. {AGAIN}")
        close = suggestion(key.against, REFERENCES) if "::" in key.against else ""
        raise CouldNotCheck(
            f"{key.against} is not built in, and there is no recording of it in {root / 'parity'}.{close} "
            "To record it, run the same command with --live."
        )
    try:
        first, *others = (
            Saved.read(folder / name) for folder in saved.folders(root) if (folder / name).exists()
        )
    except CouldNotCheck as error:
        raise CouldNotCheck(f"{error} {AGAIN}") from None
    header = first.recording.header
    if header.call != key.against:
        raise CouldNotCheck(f"{first.path} is a recording of {header.call}, not of {key.against}. {AGAIN}")
    if change := why_stale(header, root):
        raise CouldNotCheck(f"{first.path} is stale: {change} since it was recorded. {AGAIN}")

    def is_of_same_code(other: Saved) -> bool:
        theirs = other.recording.header
        same_packages = all(header.packages.get(name, own) == own for name, own in theirs.packages.items())
        return (
            (theirs.call, theirs.runtime) == (header.call, header.runtime)
            and same_packages
            and not why_stale(theirs, root)
        )

    return [first, *filter(is_of_same_code, others)]


class Replay(Oracle):
    takes_new_input = False

    def __init__(self, key: Key, root: Path, options: Options) -> None:
        self.name, self._root = key.against, root
        self._parts = _read_parts(key, root)
        self._notes = [part.notes for part in self._parts if part.notes]
        self._known = {
            hash_: outcome for part in self._parts for hash_, outcome in part.recording.by_input().items()
        }
        self._last_bit: set[str] = set()
        self.near_misses = self._recalled = Recalled(self._parts, root)
        self.is_version_1 = not self._notes
        if self._notes:
            claim = self._notes[0].claim
            self.signature = claim.signature
            self.lacks_private_cases = (
                claim.has_private_part and len(self._parts) == 1 and not self._is_private(self._parts[0])
            )
        else:
            self.signature = version_1.signature_of(self._parts[0].recording, options)

    def _is_private(self, part: Saved) -> bool:
        return part.path.parent == saved.folders(self._root)[1]

    def _stale(self, case: Case) -> CouldNotCheck:
        return CouldNotCheck(
            f"{self._parts[0].path} is stale: the input of {case.id!r} is new or has changed. {AGAIN}"
        )

    def answer(self, cases: Sequence[Case]) -> list[Outcome]:
        for case in cases:
            if case.hash not in self._known:
                raise self._stale(case)
        return [self._known[case.hash] for case in cases]

    def look_up(self, case: Case) -> Outcome | None:
        return self._known.get(case.hash)

    def hangs_on_last_bit(self, case: Case) -> bool:
        return case.hash in self._last_bit or "last-bit" in case.tags

    def jump_sizes(self, case: Case) -> Any:
        if self.is_version_1:  # It measured none, and its acceptances must keep working.
            return np.full(sum(len(leaf) for leaf in self._known[case.hash].value.leaves()), np.inf)
        sizes = self._known.get(case.hash + saved.JUMPS)
        return sizes.value.values if sizes else None

    def _made_up(self, own: Sequence[Case]) -> list[Case]:
        """Return the cases whose inputs the recording holds. A derived one needs its source."""
        prefixes, cases = {derived_prefix(case) for case in own}, []
        for part in self._parts:
            for id_, fixture in part.recording.fixtures.items():
                if "last-bit" in fixture.tags:
                    self._last_bit.add(part.recording.entries[id_].input)
                is_derived = "derived" in fixture.tags
                if fixture.inputs and (not is_derived or "/".join(id_.split("/")[:2]) in prefixes):
                    order = [*self.signature.names, *fixture.inputs]
                    inputs = {name: fixture.inputs[name] for name in sorted(fixture.inputs, key=order.index)}
                    data = tuple(name for name in self.signature.data if name in inputs)
                    source: Source = "derived" if is_derived else "generated"
                    cases.append(Case(id_, inputs, data, fixture.tags, "", source, self._is_private(part)))
        return cases

    def offer(self, request: Request) -> Offer:
        claim = self._notes[0].claim if self._notes else None
        suites = claim.suites if claim else plain_suite(self.signature, request.options)
        left_out = claim.left_out if claim else {}
        shipped = shipped_cases(suites, self.signature, request.options)
        absent = [case for case in shipped if case.hash not in self._known and request.is_wanted(case)]
        for case in absent:
            if left_out.get(case.id) == UNANSWERED:
                raise self._stale(case)
        held = [case for case in shipped if case.hash in self._known and case.id not in left_out]
        if absent and not claim and not any(request.is_wanted(case) for case in (*held, *request.own)):
            raise self._stale(absent[0])
        notes = []
        if not claim:
            notes.append(
                "This recording has format version 1. Recording again (--live) gives stronger evidence: it "
                "keeps the shape of results, and adds cases made to fit the function."
            )
        if new := [case for case in absent if case.id not in left_out]:
            notes.append(f"Recording again (--live) would add {counted(len(new), 'shipped case')}.")
        untried = [x for x in request.port_limits if x not in (*claim.constants, 0, 1)] if claim else []
        study = replace(self._recalled.study(), unseen=self._unseen(), untried=untried)
        return Offer([*request.own, *request.found, *held, *self._made_up(request.own)], study, notes)

    def _unseen(self) -> list[str]:
        if self.is_version_1:
            return version_1.unseen_in(self._parts[0].recording.header, self._root)
        used = (part.recording.header.uses for part in self._parts)
        return sorted({id_ for uses in used if isinstance(uses, Dependencies) for id_ in uses.unseen})

    def provenance(self, cases: Sequence[Case]) -> str:
        path = Path(os.path.relpath(self._parts[0].path, self._root)).as_posix()
        return f"{self._parts[0].recording.header.versions()}, recorded in {path}"
