"""From a pair's settings to its cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from rparity.catalogue import REFERENCES
from rparity.catalogue.reference import Options
from rparity.commands.verify import claim
from rparity.commands.verify.claim import CaseFile, OwnCases, Scope
from rparity.commands.verify.settings import Pair
from rparity.core.case import Case
from rparity.core.limits import MOST_CASES
from rparity.core.roles import Signature
from rparity.core.to_python import Container
from rparity.core.traits import kinds_of
from rparity.oracles.answers import held_by
from rparity.oracles.mode import Mode, Sessions
from rparity.oracles.oracle import Offer, Oracle, Request
from rparity.oracles.project import name_in_project, parse_function
from rparity.ports.binding import Binding
from rparity.ports.forms import FORMS
from rparity.ports.port import Port
from rparity_fixtures import CouldNotCheck


@dataclass(frozen=True)
class Place:
    """Where a run's paths start, the project's root, and whether pyproject.toml lists the pair."""

    folder: Path
    root: Path
    is_configured: bool


@dataclass(frozen=True)
class Plan:
    oracle: Oracle
    binding: Binding
    options: Options  # Those that are pinned, under the reference's own names.
    own: OwnCases
    scope: Scope
    offer: Offer
    cases: list[Case]  # Those of the offer that are wanted.
    has_private_file: bool


def _port_needs(pair: Pair, port: Port, signature: Signature) -> list[str]:
    """Return the parameters that the port requires, and for which R has no plain default to give it."""
    binding = Binding(port.name, port.parameters, signature, None, pair.port_options)
    counterparts = {
        name: binding.counterpart(name) for name in signature.names if name not in signature.defaults
    }
    return [name for name, theirs in counterparts.items() if theirs and theirs.required and name != "..."]


def _open_oracle(
    pair: Pair, place: Place, port: Port, mode: Mode, sessions: Sessions
) -> tuple[Oracle, list[CaseFile], dict[str, bool]]:
    folder, root, options = place.folder, place.root, pair.options | pair.r_options
    if reference := REFERENCES.get(pair.against):
        from rparity.oracles.built_in import BuiltIn

        if pair.r_call:
            raise CouldNotCheck(f"The call of {pair.against} is known. Use --call to arrange the port's.")
        if mode.r_library:
            held_by(mode.r_library, [reference])
        oracle = BuiltIn(reference, sessions.built_in(pair.timeout))
        privacy = claim.private_files(pair, folder, root) if mode.fuzz else {}
        return oracle, claim.read_case_files(pair, reference.name, folder, root), privacy
    function, key = parse_function(pair.against, folder), claim.key_of(pair, folder, root)
    session = sessions.in_house(folder, root, pair.timeout)
    files = claim.read_case_files(pair, name_in_project(function, root), folder, root)
    if not session:
        from rparity.oracles.replay import Replay

        return Replay(key, root, options), files, {}
    from rparity.oracles.in_house import InHouse, Setting

    privacy = claim.private_files(pair, folder, root)
    examples = [fixture.inputs for file in files for fixture in file.content.fixtures]
    port_needs = partial(_port_needs, pair, port)
    setting = Setting(
        key, pair.r_call, options, examples, privacy, place.is_configured, port_needs, pair.accept
    )
    return InHouse(function, root, session, setting), files, privacy


def make_plan(pair: Pair, place: Place, port: Port, mode: Mode, sessions: Sessions) -> Plan:
    oracle, files, privacy = _open_oracle(pair, place, port, mode, sessions)
    options, withheld = (
        claim.own_names(pair.options | pair.r_options, oracle),
        claim.own_names(pair.r_options, oracle),
    )
    binding = Binding(
        port.name,
        port.parameters,
        oracle.signature,
        pair.call,
        pair.port_options,
        list(options),
        list(withheld),
    )
    own = claim.gather_own(pair, files, privacy, oracle, binding, place.folder, place.root)
    if len(own.cases) > MOST_CASES:
        raise CouldNotCheck(f"{len(own.cases):,} cases are past the limit of {MOST_CASES:,}.")
    scope = Scope(pair.only, pair.skip, options, binding, own.cases)
    defaults = {
        name: theirs.default for name in oracle.signature.names if (theirs := binding.counterpart(name))
    }
    offer = oracle.offer(
        Request(
            options,
            own.cases,
            own.found,
            scope.is_in_claim,
            scope.is_wanted,
            port.constants.every,
            defaults,
            port.constants.limits,
            port.constants.texts,
        )
    )
    cases = [case for case in offer.cases if scope.is_wanted(case)]
    binding.gives_frequency = any(
        "series" in kinds_of(case) for case in offer.cases[:3000] if case.source != "shipped"
    )
    if not cases and not any(map(scope.is_wanted, form_cases(offer.cases, "arrays"))):
        raise CouldNotCheck(_why_nothing(oracle, offer.cases))
    return Plan(oracle, binding, options, own, scope, offer, cases, any(privacy.values()))


def _why_nothing(oracle: Oracle, offered: Sequence[Case]) -> str:
    if offered:
        return "No case is left after --only and --skip."
    return (
        f"rparity found no input that {oracle.name}({', '.join(oracle.signature.names)}) takes. Bring "
        "cases with rparity capture, --data or --cases, and set a single value with --option NAME=VALUE."
    )


def form_cases(offered: Sequence[Case], container: Container) -> list[Case]:
    """Return the same numbers in the other forms that a port with these containers may meet."""
    bases = {case.fixture_id: case for case in offered if case.source == "shipped"}
    return [
        replace(base, id=f"form/{name}", tags=("forms", name, *{"missing"} & {*base.tags}), form=name)
        for name, form in FORMS.items()
        if (base := bases.get(form.fixture))
        and len(form.convert) <= len(base.data)
        and container in form.suits
    ]
