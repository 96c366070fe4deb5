"""Write what was learnt of a live R function, with whatever holds private data kept apart."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.study import Branch, NearMiss, Place
from rparity.oracles.altered import Altered
from rparity.oracles.answerer import Answerer
from rparity.oracles.project import path_in_project, private_folder
from rparity.oracles.saved import (
    JUMPS,
    Claim,
    Notes,
    Prediction,
    Told,
    file_digest,
    folders,
    lines_of,
    only_cases,
)
from rparity_fixtures import Fixture, Outcome, RValue
from rparity_reference.dependencies import Dependencies
from rparity_reference.recording import Entry, Header, Recording

_SHORT_ANSWER = 4  # Values. A near miss's longer answers are not worth their room.


class Findings(NamedTuple):
    cases: Sequence[Case]
    branches: Sequence[Branch]
    told: Mapping[NearMiss, Mapping[Case, Outcome]]
    jump_sizes: Mapping[str, RValue] = {}  # By the hash of the input.
    is_all_private: bool = False

    def is_private(self, case: Case) -> bool:
        return case.private or self.is_all_private


def _bare(outcome: Outcome) -> object:
    return Outcome(outcome.value, outcome.error).encode()


def _told(findings: Findings, private: bool) -> Iterator[Told]:
    for miss, telling in findings.told.items():
        own = {case: outcome for case, outcome in telling.items() if findings.is_private(case) == private}
        is_short = all(
            len(outcome.values) <= _SHORT_ANSWER and outcome.value.type != "list" for outcome in own.values()
        )
        yield Told(miss, tuple(case.id for case in own), tuple(map(_bare, own.values())) if is_short else ())


def _predictions(
    altered: Altered, cases: Sequence[Case], answers: Mapping[str, Outcome]
) -> Iterator[Prediction]:
    for combination, outcomes in zip(altered.kept, altered.predict(altered.kept, cases), strict=True):
        pairs = list(zip(cases, outcomes, strict=True))
        differing = {case.id: _bare(got) for case, got in pairs if got and not agree(answers[case.hash], got)}
        yield Prediction(combination, differing, tuple(case.id for case, got in pairs if got is None))


def _lines(places: Iterable[Place], root: Path) -> dict[str, dict[int, str]]:
    wanted: dict[str, set[int]] = {}
    for place in places:
        if place.file:
            wanted.setdefault(place.file, set()).add(place.line)
    return {
        file: {
            number: text for number, text in enumerate(lines_of(root / file), start=1) if number in numbers
        }
        for file, numbers in wanted.items()
    }


def _without_private_names(header: Header, cases: Sequence[Case]) -> Header:
    """A function may look for a file that is named after a group. Only the private part may say so."""
    uses = header.uses
    if not isinstance(uses, Dependencies) or all(uses.present.values()):
        return header
    texts: dict[bool, set[str]] = {False: set(), True: set()}
    for case in cases:
        for value in case.arguments.values():
            for leaf in value.leaves():
                labels = leaf.attributes.get("levels", leaf)
                texts[case.private].update(labels.values if labels.type == "character" else ())
    private = [text for text in texts[True] - texts[False] if text]

    def is_named_after_one(name: str) -> bool:
        return any(
            re.search(rf"(?<![^\W_]){re.escape(text)}(?![^\W_])", name) for text in private if text in name
        )

    present = {
        name: is_there for name, is_there in uses.present.items() if is_there or not is_named_after_one(name)
    }
    return msgspec.structs.replace(header, uses=msgspec.structs.replace(uses, present=present))


def write_recording(
    root: Path,
    header: Header,
    claim: Claim,
    files: Mapping[str, bool],
    findings: Findings,
    probes: Sequence[Case],
    answerer: Answerer,
    altered: Altered | None,
) -> str:
    """Write both parts, or remove one that has no cases. Return the path of the first."""
    written = []
    for private, folder in zip((False, True), folders(root), strict=True):
        path = folder / claim.key.file_name
        cases = [case for case in findings.cases if findings.is_private(case) == private]
        if not cases:
            path.unlink(missing_ok=True)
            continue
        ids, hashes = {case.id for case in cases}, {case.hash for case in cases}
        further = [
            probe for probe in probes if findings.is_private(probe) == private and probe.hash not in hashes
        ]
        entries = {case.id: Entry(case.hash, answerer.answers[case.hash]) for case in (*further, *cases)}
        entries |= {
            case.id + JUMPS: Entry(case.hash + JUMPS, Outcome(sizes))
            for case in cases
            if (sizes := findings.jump_sizes.get(case.hash)) is not None and sizes.values.any()
        }
        fixtures = {case.id: Fixture(case.id, case.arguments, case.tags) for case in cases if case.is_made_up}
        fixtures |= {
            c.id: Fixture(c.id, {}, ("last-bit",))
            for c in cases
            if not c.is_made_up and answerer.jumps.get(c.hash)
        }
        predictions = list(_predictions(altered, cases, answerer.answers)) if altered else []
        named: list[Branch | NearMiss] = [*findings.branches, *findings.told]
        named += [miss for item in predictions for miss in item.misses]
        notes = Notes(
            msgspec.structs.replace(
                claim,
                has_private_part=any(case.private for case in findings.cases),
                files={
                    name: file_digest(root / name)
                    for name, is_private in files.items()
                    if (is_private or findings.is_all_private) == private
                },
                lines=_lines((item.place for item in named), root),
            ),
            [only_cases(branch, ids) for branch in findings.branches],
            list(_told(findings, private)),
            predictions,
        )
        if private:
            private_folder(root)
        own_header = header if private else _without_private_names(header, findings.cases)
        Recording(own_header, entries, fixtures, msgspec.to_builtins(notes, str_keys=True)).write(path)
        written.append(path)
    return path_in_project(written[0], root) if written else ""
