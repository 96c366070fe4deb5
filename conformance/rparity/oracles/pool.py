"""Gather the made-up cases for an R function, and leave out those that would be unfair to a port."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from rparity.core.case import Case
from rparity.inputs.candidate import Candidate, Clues
from rparity.inputs.columns import with_rows
from rparity.inputs.derived import cuts, derived, sources, spare_variations
from rparity.inputs.invented import invented, spare_draws
from rparity.oracles.effort import Effort
from rparity.oracles.fitting import Fit, is_informative
from rparity.oracles.oracle import Request
from rparity_fixtures import Arguments
from rparity_reference.laboratory import Laboratory

_TIMINGS = 3
_MOST_VALUES = 12_000  # In the kept cases of one source, since they are written into the recording.


class Pool(NamedTuple):
    kept: list[Case]
    spare: list[Case]


def _turned(shift: int, count: int) -> list[int]:
    return [(row + shift) % count for row in range(count)]


def bases(laboratory: Laboratory, own: Sequence[Case], limit: float) -> Iterator[tuple[Case, Arguments]]:
    """Yield each case to derive from, cut down to the fewest rows on which R still gives a value."""
    for source in sources(own):
        for arguments in cuts(source.arguments):
            cut = Case("", arguments, ())
            [outcome] = laboratory.answer([cut], limit)
            if outcome.error is None and (
                is_informative(outcome) or "missing" in Candidate("", arguments).derived_from(source).tags
            ):
                break
        for shift in range(1, _TIMINGS + 1 if outcome.error is None else 0):  # Packages are loaded by now.
            turned = Case("", with_rows(arguments, partial(_turned, shift)), ())
            before = laboratory.seconds
            if next(laboratory.answer([turned], limit)).error is None and laboratory.seconds > before:
                laboratory.note_pace(laboratory.seconds - before)
        yield source, arguments


def _fairly(cases: Sequence[Case], most: int) -> tuple[list[Case], list[Case]]:
    """Split off at most `most` cases, taking from each family of them in turn."""
    seen: Counter[str] = Counter()
    ranks = {}
    for case in cases:
        name = case.id.split("/", 2 if case.source == "derived" else 1)[-1]
        family = name.partition("/")[0] if "options" in case.tags else re.split(r"-\d", name)[0]
        ranks[case] = seen[family]
        seen[family] += 1
    chosen, values = set[Case](), 0
    for case in sorted(cases, key=ranks.__getitem__)[:most]:
        written = sum(len(column) for column in case.columns if not column.seeded)
        if values + written <= _MOST_VALUES or len(chosen) < 25:
            chosen.add(case)
            values += written
    return [case for case in cases if case in chosen], [case for case in cases if case not in chosen]


def _within(made: Sequence[tuple[Case, bool]], request: Request, effort: Effort) -> Pool:
    kept, demoted = _fairly(
        [case for case, spare in made if not spare and request.is_in_claim(case)], effort.kept
    )
    chosen = {*kept, *demoted}
    others = [*demoted, *(case for case, _ in made if case not in chosen)]
    step = max(len(others) / effort.spare, 1)
    return Pool(kept, [others[int(place * step)] for place in range(min(len(others), effort.spare))])


def _invented(fit: Fit, clues: Clues, has_fixtures: bool, effort: Effort) -> Iterator[tuple[Case, bool]]:
    data = fit.maker.signature.data
    draws = islice(
        spare_draws(fit.maker, fit.main, fit.others, clues.trials, "pool"), effort.draws if data else 12
    )
    for candidate in (*invented(fit.maker, fit.main, fit.others, clues, has_fixtures), *draws):
        case = candidate.as_case("generated", data, "generated")
        if (
            fit.takes_numbers
            and "text" not in clues.kinds
            and any(item.type == "character" for item in case.vectors)
        ):
            case = replace(case, tags=(*case.tags, "optional"))
        yield case, candidate.spare


def gather(
    fit: Fit,
    derived_from: Sequence[tuple[Case, Arguments]],
    clues: Clues,
    request: Request,
    has_fixtures: bool,
    effort: Effort,
) -> Pool:
    groups = [list(_invented(fit, clues, has_fixtures, effort))] if fit.main else []
    defaults, made = dict(fit.maker.signature.defaults), []
    for number, (source, arguments) in enumerate(derived_from):
        draws = islice(
            spare_variations(arguments, clues.words, "pool"), effort.draws // (4 if fit.main or number else 2)
        )
        for candidate in (*derived(arguments, clues, defaults, thoroughly=number == 0), *draws):
            made.append((candidate.derived_from(source), candidate.spare))
    pools = [_within(group, request, effort) for group in (*groups, made)]
    hashes, ids = {case.hash for case in request.own}, set()

    def is_new(case: Case) -> bool:
        new = case.hash not in hashes and case.id not in ids
        hashes.add(case.hash)
        ids.add(case.id)
        return new

    kept = [case for pool in pools for case in pool.kept if is_new(case)]
    return Pool(kept, [case for pool in pools for case in pool.spare if is_new(case)])
