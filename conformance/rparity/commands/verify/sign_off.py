"""Gather what a verification found into its report."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from rparity.commands.verify.plan import Plan
from rparity.commands.verify.settings import Pair, as_toml
from rparity.core.case import Case
from rparity.core.evidence import Evidence
from rparity.core.machine import SET_ASIDE_NOTE, tags_set_aside
from rparity.core.notation import option_text, r_literal
from rparity.core.result import Result
from rparity.core.to_python import Container
from rparity.ports.description import Parameter
from rparity.reports.causes import Finding
from rparity.reports.identity import Identity
from rparity.reports.report import Report
from rparity.reports.tally import headline
from rparity.reports.verification import Calls, PairName, Verification
from rparity_fixtures.errors import suggestion

_SHARING = (
    "This pair needs cases that git ignores, so it will not replay in CI. To share them, commit the data "
    "file, or run rparity capture with --output DIR and name that file under `cases`; then record again."
)


def name_of_pair(pair: Pair) -> PairName:
    """Name a pair by all that sets its claim and by nothing else, so that other pairs never rename it."""

    def named(prefix: str, values: dict[str, Any]) -> list[str]:
        return [f"{prefix}{name}={option_text(value)}" for name, value in sorted(values.items())]

    def stated(**values: str | None) -> list[str]:
        return [f"{name.replace('_', '-')}={value}" for name, value in values.items() if value]

    settings = [
        *named("", pair.options),
        *named("r:", pair.r_options),
        *named("port:", pair.port_options),
        *stated(data=pair.data, sheet=pair.sheet, actual=pair.actual, predicted=pair.predicted, by=pair.by),
        *named("column:", pair.columns),
        *stated(decimal=pair.decimal, cases="+".join(pair.cases)),
        *stated(only="+".join(sorted(pair.only)), skip="+".join(sorted(pair.skip))),
        *stated(call=pair.call, r_call=pair.r_call, container=pair.container),
    ]
    return PairName(pair.port, pair.against, settings)


def _calls(plan: Plan, first: Case, parameters: Sequence[Parameter]) -> Calls:
    """Write each side's call on one case, in that side's own order, names and language."""
    signature = plan.oracle.signature
    order = [*signature.names, *first.arguments, *plan.options]
    names = sorted({*first.arguments, *plan.options}, key=order.index)
    words = {name: signature.roles.get(name, name) for name in names}
    in_python = words | {name: repr(value) for name, value in plan.options.items()}
    in_r = words | {name: r_literal(value) for name, value in plan.options.items()}
    is_python = bool(plan.oracle.reference and plan.oracle.reference.python)
    theirs = ", ".join(
        word if name.startswith("..") else f"{name}={word}"
        for name, word in (in_python if is_python else in_r).items()
    )
    calls = Calls(plan.binding.describe(first, in_python), f"{plan.oracle.name.rpartition(':')[2]}({theirs})")

    layout = plan.binding.layout(first)
    positional = [parameter.name for parameter in parameters if "POSITIONAL_O" in parameter.kind]
    shared = {name: str(layout[name]) for name in names if layout.get(name) in positional}
    port_order = sorted(shared.values(), key=positional.index)
    if port_order == list(shared.values()):
        return calls
    return calls._replace(port_order=port_order, reference_order=list(shared))


def _notes(plan: Plan, needs_private_cases: bool) -> Iterator[str]:
    yield from (*plan.own.notes, *plan.offer.notes)
    if tags_set_aside():
        yield SET_ASIDE_NOTE
    if names := ", ".join(plan.binding.not_passed):
        yield f"Your calls set {names}, which the port does not take. Only R got that."
    if needs_private_cases:
        yield _SHARING


def _stale_acceptances(done: Verification, lacks_private_cases: bool) -> Iterator[str]:
    """An acceptance may be for private cases, and is let be where those are absent."""
    causes = {finding.cause.id: finding.cause for finding in done.findings}
    gaps = {gap.id for gap in done.evidence.gaps}
    for id_, reason in done.reasons.items():
        if id_ in causes and not causes[id_].acceptable:
            yield f"{id_} cannot be accepted, because it predicts no outcome. Fix it, or --skip its inputs."
        elif id_ not in causes and id_ not in gaps and not lacks_private_cases:
            close = suggestion(id_, [*causes, *gaps])
            yield f"{id_} is accepted ({reason}), but no case shows it. Remove it.{close}"


def sign_off(
    pair: Pair,
    plan: Plan,
    results: Sequence[Result],
    findings: Sequence[Finding],
    evidence: Evidence,
    *,
    parameters: Sequence[Parameter],
    container: Container,
    fuzzing: str,
    needs_private_cases: bool,
    identify: Callable[[], Identity],
) -> Report:
    oracle, cases = plan.oracle, [result.case for result in results]
    done = Verification(
        name=name_of_pair(pair),
        only=pair.only,
        skip=pair.skip,
        reasons=pair.accept,
        results=results,
        findings=findings,
        evidence=evidence,
        calls=_calls(plan, min(cases, key=lambda case: case.is_made_up), parameters),
        reference=f"{oracle.name}: {oracle.provenance(cases)}",
        runtime=oracle.runtime,
        container=container,
        fuzzing=fuzzing,
        notes=list(_notes(plan, needs_private_cases)),
        entry=partial(as_toml, pair),
        identify=identify,
    )
    problems = list(_stale_acceptances(done, oracle.lacks_private_cases))
    return Report(
        str(pair),
        headline(done, problems),
        results,
        [finding.cause for finding in findings],
        problems=problems,
        gaps=done.open_gaps,
        verification=done,
    )
