"""Weigh the evidence: decide where agreement says too little about a port, and what was left untested."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from rparity.core import notation
from rparity.core.case import R_ONLY_TAGS, Case
from rparity.core.comparison import compared_part, not_compared
from rparity.core.containers import LEFT_OUT
from rparity.core.evidence import Evidence, Gap
from rparity.core.machine import tags_set_aside
from rparity.core.result import Result
from rparity.core.roles import Signature
from rparity.core.study import Study
from rparity.core.traits import TAGS, kinds_of, oddities
from rparity_fixtures import Outcome, RValue
from rparity_fixtures.classes import row_count

_BRING_CASES = "bring inputs that suit it (--data, --cases, rparity capture)"
_EXPECTED_KINDS = (
    "missing infinite zeros tiny negative constant ties empty single unequal-lengths out-of-range last-bit "
    "r-types overflow forms"
).split()
_ALWAYS_OFFERED = ("missing", "infinite", "zeros", "negative", "empty")
_OUTSIDE_R = {
    "clock": "the time or the date",
    "database": "a database",
    "network": "the network",
    "programs": "another program",
}
_VALUES_LISTED = 6
_RESULTS_LOOKED_AT = 200  # For the parts that a port leaves out.


@dataclass(frozen=True)
class Grounds:
    """What a verdict rests on. `offered` has the cases within the claim, narrowed away or not."""

    reference: str
    signature: Signature
    results: Sequence[Result]
    offered: Sequence[Case]
    answer: Callable[[Sequence[Case]], list[Outcome]]
    shared: Sequence[str]  # The parameters, other than the data, that both sides take and no option pins.
    pinned: Mapping[str, Any]
    study: Study
    dropped: Sequence[str]
    is_version_1: bool

    @cached_property
    def compared(self) -> list[Result]:
        return [result for result in self.results if result.compared]

    @cached_property
    def answered(self) -> list[Result]:
        """Those compared, but for the cases on which it is accepted that the port gives no value."""
        return [result for result in self.compared if result.status != "accepted" or result.got.has_value]

    @cached_property
    def excluded(self) -> list[tuple[Case, Outcome]]:
        """The cases with a value that only --only and --skip kept from running."""
        ran = {result.case.hash for result in self.results}
        never_by_default = R_ONLY_TAGS | tags_set_aside()
        cases = [
            case
            for case in self.offered
            if case.hash not in ran and case.source != "own" and never_by_default.isdisjoint(case.tags)
        ]
        return [
            (case, answer) for case, answer in zip(cases, self.answer(cases), strict=True) if answer.has_value
        ]

    def value_of(self, name: str, case: Case) -> RValue | None:
        default = self.signature.defaults.get(name)
        return case.arguments.get(name, None if default is None else RValue.of_option(default))


def _why_no_value(reference: str, results: Sequence[Result], any_case: str) -> str:
    if any(result.expected.has_value for result in results):
        return "the port refused every case that was left, or gave no value on it"
    first = next((result for result in results if result.case.is_ordinary), results[0])
    given = notation.outcome(first.expected)
    return f"{reference} gave no value on {any_case}; on {first.id} it gave {given}"


def _no_value(grounds: Grounds) -> Iterator[Gap]:
    def on_own_data(results: Sequence[Result]) -> list[Result]:
        return [result for result in results if result.case.source in ("own", "derived")]

    fix = f"Check its arguments (--r-call, --option), or {_BRING_CASES}."
    if not grounds.answered:
        why = _why_no_value(grounds.reference, grounds.results, "any case")
        yield Gap("no-value-compared", f"No value was compared: {why}.", fix, outweighs_mismatch=True)
    elif (own := on_own_data(grounds.results)) and not on_own_data(grounds.answered):
        why = _why_no_value(grounds.reference, own, "any of your own cases")
        yield Gap("no-value-compared:data", f"No value was compared on your data: {why}.", fix)


def _is_echo(part: RValue, case: Case) -> bool:
    """Tell whether a part of a result only repeats the call's arguments."""

    def contents(value: RValue) -> set[RValue]:
        leaves = (leaf for leaf in value.leaves() if leaf.type not in ("null", "other"))
        return {RValue("double" if leaf.is_numeric else leaf.type, leaf.values) for leaf in leaves}

    return contents(part) <= contents(RValue.of(case.arguments.values(), "list"))


def _has_telling_part(grounds: Grounds, returned: Sequence[Result]) -> bool:
    """Tell whether some part that the port returns varies, and is more than a copy of its input."""

    def excluded() -> Iterator[tuple[Case, RValue]]:
        for case, answer in grounds.excluded:
            yield case, compared_part(answer, returned[0].got)

    ran = ((result.case, compared_part(result.expected, result.got)) for result in returned)
    values, computed = defaultdict[str, set[RValue]](set), set[str]()
    for case, value in chain(ran, excluded()):
        is_named_list = value.type == "list" and value.names
        for name, part in zip(value.names, value.values, strict=True) if is_named_list else [("", value)]:
            if part is not LEFT_OUT:
                values[name].add(part)
            if not _is_echo(part, case):
                computed.add(name)
        if any(len(values[name]) > 1 for name in computed):
            return True
    return False


def _one_answer(grounds: Grounds) -> Iterator[Gap]:
    if all(result.case.arguments.keys() <= grounds.pinned.keys() for result in grounds.results):
        return
    answers = {result.expected.value for result in grounds.answered}
    returned = [result for result in grounds.answered if result.got.has_value]
    is_partial = any(not_compared(result.expected, result.got) for result in returned[:_RESULTS_LOOKED_AT])
    if len(answers) == 1 and answers >= {answer.value for _, answer in grounds.excluded}:
        yield Gap(
            "one-answer",
            f"{grounds.reference} gave {notation.outcome(grounds.answered[0].expected)} on every case, "
            "so a port that ignores its input would pass.",
            f"Add a case on which it gives something else: {_BRING_CASES}.",
        )
    elif is_partial and not _has_telling_part(grounds, returned):
        yield Gap(
            "one-answer",
            f"The port returns only those parts of the result of {grounds.reference} that never change or "
            "that repeat the input, so it would pass without computing anything.",
            "Return the parts that are computed too, under R's names.",
        )


def _not_varied(grounds: Grounds) -> Iterator[Gap]:
    for name in grounds.shared:
        values = {grounds.value_of(name, result.case) for result in grounds.compared}
        if len(values) == 1 and values >= {grounds.value_of(name, case) for case, _ in grounds.excluded}:
            why = (
                f"{grounds.study.harm}, so no value was made up"
                if grounds.study.harm
                else "no other value that R takes was found"
            )
            yield Gap(
                f"not-varied:{name}",
                f"Both sides take {name}, but it had one value in every case: {why}.",
                f"Pin it with --option {name}=VALUE, in a pair for each value that matters, "
                "or bring cases that set it.",
            )


def _unseen(id_: str, reference: str) -> Gap:
    kind, _, name = id_.partition(":")
    what = _OUTSIDE_R.get(name, f"{name}()")
    if kind == "unguarded":
        sentence = f"{reference} uses {what}, and rparity sees neither what that changes nor what it reads."
        return Gap(id_, sentence, "Move that step out of the function.")
    return Gap(
        id_,
        f"The answers of {reference} can depend on {what}, so R may no longer give those that were recorded.",
        "Run with --live, or give the function that value as an argument.",
    )


def _untried(limit: float) -> Gap:
    number = notation.number(limit, 12)
    return Gap(
        f"constant-not-tried:{number}",
        f"The port has gained the constant {number} since this was recorded, so no case was made for it.",
        "Record it again: run the same command with --live.",
    )


def find_gaps(grounds: Grounds) -> list[Gap]:
    gaps = list(_no_value(grounds))
    gaps += [_unseen(id_, grounds.reference) for id_ in grounds.study.unseen]
    if grounds.is_version_1 or not grounds.answered:
        return gaps
    gaps += [*_one_answer(grounds), *_not_varied(grounds)]
    gaps += map(_untried, grounds.study.untried)
    if grounds.dropped:
        fix = "Capture a function that it calls instead, or make those calls storable and capture again."
        gaps.append(
            Gap("calls-dropped", f"Some captured calls were not kept. {' '.join(grounds.dropped)}", fix)
        )
    for branch in grounds.study.branches:
        if branch.place.file and not branch.cases:
            fix = (
                "Bring a case that takes it (--data, --cases, rparity capture), or remove it if nothing can."
            )
            gaps.append(
                Gap(branch.id, f"{branch.place}: this branch yields a value, and no case ran it.", fix)
            )
    return gaps


def _untested_kinds(grounds: Grounds, ran: Sequence[Case]) -> list[str]:
    run = {tag for case in ran for tag in case.tags}
    run |= {
        tag
        for case in ran[:2000]
        if case.source == "own" and case.size < 10_000
        for tag in oddities(case) | kinds_of(case)
    }
    offered = {tag for case in grounds.offered for tag in case.tags} | set(
        _ALWAYS_OFFERED if any(case.columns for case in ran) else ()
    )
    kinds = [
        TAGS[tag] for tag in (*_EXPECTED_KINDS, "text", "factor", "series", "matrix") if tag in offered - run
    ]
    lengths = [row_count(column) for case in ran for column in case.columns]
    return [*kinds, *([f"more than {notation.counted(max(lengths), 'value')}"] if lengths else [])]


def _untested_options(grounds: Grounds, ran: Sequence[Case]) -> Iterator[str]:
    for name in grounds.signature.names:
        if name == "..." or name in grounds.signature.roles:
            continue
        values = list(dict.fromkeys(grounds.value_of(name, case) for case in ran))
        if name in grounds.pinned:
            yield f"{name} other than {notation.option_text(grounds.pinned[name])}"
        elif not any(name in case.arguments for case in ran):
            yield f"the option {name}"
        elif all(value is None or (value.scalar and value.type != "logical") for value in values):
            tried = ["its default" if value is None else notation.value(value) for value in values]
            more = f" and {len(tried) - _VALUES_LISTED} more" if len(tried) > _VALUES_LISTED else ""
            yield f"{name} other than {', '.join(tried[:_VALUES_LISTED])}{more}"


def _refused(results: Sequence[Result]) -> Iterator[str]:
    refused = [result.case for result in results if result.status == "refused"]
    if forms := [case.form for case in refused if case.form]:
        yield f"forms that the port refuses ({', '.join(forms)})"
    if any("long" in case.tags for case in refused):
        yield "the longest vectors, for which the port is too slow"


def weigh(grounds: Grounds, port_not_run: Sequence[str], also_untested: Sequence[str]) -> Evidence:
    ran = [result.case for result in grounds.results if result.status != "refused"]
    ids, study = {case.id for case in ran}, grounds.study
    untested = [
        *_refused(grounds.results),
        *_untested_kinds(grounds, ran),
        *_untested_options(grounds, ran),
        *also_untested,
    ]
    if not any(case.source == "own" for case in ran):
        untested.append("your own data")
    left_out = (
        path
        for result in grounds.compared[:_RESULTS_LOOKED_AT]
        for path in not_compared(result.expected, result.got)
    )
    return Evidence(
        gaps=find_gaps(grounds),
        near_misses=len(study.near_misses),
        not_caught=[miss for miss, telling in study.near_misses.items() if ids.isdisjoint(telling)],
        no_near_misses=study.harm,
        r_not_run=[
            item.place
            for item in study.branches
            if ids.isdisjoint(item.cases) and (item.cases or not item.place.file)
        ],
        port_not_run=port_not_run,
        not_compared=list(dict.fromkeys(left_out)),
        not_tested=[*untested, "warnings and the text of errors"],
    )
