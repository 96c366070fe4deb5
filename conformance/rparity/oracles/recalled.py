"""The branches and near misses of an R function, as its recording has them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from rparity.core.case import Case
from rparity.core.study import Branch, Combination, NearMiss, Place, Study
from rparity.oracles import saved
from rparity.oracles.saved import Notes, Saved, stored_outcome
from rparity_fixtures import Outcome
from rparity_fixtures.files import FORMAT_VERSION
from rparity_reference.recording import Entry


class Recalled:
    """A near miss is known on every case where a cause rests on it, and else on a few."""

    calls_left = 10**9

    def __init__(self, parts: Sequence[Saved], root: Path) -> None:
        self._known: dict[Combination, dict[str, Outcome]] = {}  # By the hash of the input.
        self._told: dict[NearMiss, list[str]] = {}
        self._branches: dict[str, Branch] = {}
        self._harm = ""
        for part in parts:
            if part.notes:
                self._moved = saved.moved_lines(part.notes.claim.lines, root)
                self._add(part.notes, part.recording.entries)

    def _place(self, place: Place) -> Place:
        return msgspec.structs.replace(place, line=self._moved.get((place.file, place.line), place.line))

    def _miss(self, miss: NearMiss) -> NearMiss:
        return msgspec.structs.replace(miss, place=self._place(miss.place))

    def _add(self, notes: Notes, entries: Mapping[str, Entry]) -> None:
        def by_input(answers: Iterable[tuple[str, Any]]) -> dict[str, Outcome]:
            return {
                entries[id_].input: stored_outcome(answer).decode(FORMAT_VERSION) for id_, answer in answers
            }

        self._harm = notes.claim.harm
        for prediction in notes.predictions:
            known = self._known.setdefault(tuple(map(self._miss, prediction.misses)), {})
            known.update(entry for id_, entry in entries.items() if id_ not in prediction.unknown)
            known.update(by_input(prediction.answers.items()))
        for told in notes.near_misses:
            miss = self._miss(told.miss)
            self._told.setdefault(miss, []).extend(told.cases)
            if told.answers:
                self._known.setdefault((miss,), {}).update(
                    by_input(zip(told.cases, told.answers, strict=True))
                )
        for branch in notes.branches:
            earlier = self._branches[branch.id].cases if branch.id in self._branches else ()
            self._branches[branch.id] = Branch(
                branch.id, self._place(branch.place), (*earlier, *branch.cases)
            )

    def study(self) -> Study:
        return Study(self._told, list(self._branches.values()), self._harm)

    def candidates(self) -> Sequence[NearMiss]:
        return list(dict.fromkeys(miss for combination in self._known for miss in combination))

    def predict(
        self, combinations: Sequence[Combination], cases: Sequence[Case]
    ) -> list[list[Outcome | None]]:
        by_members = {frozenset(combination): answers for combination, answers in self._known.items()}
        found = (by_members.get(frozenset(combination), {}) for combination in combinations)
        return [[answers.get(case.hash) for case in cases] for answers in found]

    def keep(self, combination: Combination) -> None:
        pass
