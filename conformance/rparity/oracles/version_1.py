"""What a recording of format version 1 lacks, worked out from what it has."""

import re
from itertools import permutations
from pathlib import Path

from rparity.catalogue.cases import make_cases
from rparity.catalogue.reference import Options
from rparity.core.notation import plain_name
from rparity.core.roles import ROLES, Signature, role_of
from rparity_fixtures import CouldNotCheck, suite
from rparity_reference.dependencies import Facts
from rparity_reference.recording import Header, Recording
from rparity_reference.scripts.needs import Needs

_SOURCES_BY_CALL = {
    "unguarded:programs": re.compile(r"system2?|shell|pipe"),
    "unrecorded:database": re.compile(r"db(Connect|GetQuery|SendQuery|ReadTable)|odbc\w*Connect|sqlQuery"),
    "unrecorded:network": re.compile(r"url|download\.file|curl(_\w+)?|GET|getURL|req_perform"),
}


def unseen_in(header: Header, root: Path) -> list[str]:
    """Version 1 did not watch what the function reads outside R, but the calls in its code show that."""
    from rparity_reference.scripts.clock import clock_reaches

    if not header.sources:
        return []
    script, _, name = header.call.rpartition(":")
    try:
        needs = Needs(script, name, root, Facts())
    except CouldNotCheck:  # Version 0.1.0 ran the whole script, so it never had to tell what is needed.
        return []
    calls = needs.uses.calls - needs.effects.functions
    ids = {id_ for id_, pattern in _SOURCES_BY_CALL.items() if any(map(pattern.fullmatch, calls))}
    if any(text.startswith(("http://", "https://", "ftp://")) for text in needs.uses.strings):
        ids.add("unrecorded:network")
    if clock_reaches([name], list(needs.needed)):
        ids.add("unrecorded:clock")
    return sorted(ids)


def signature_of(recording: Recording, options: Options) -> Signature:
    """Version 1 did not keep the roles, but the hashes of its shipped cases show them."""
    header, entries = recording.header, recording.entries
    spelt = {plain_name(name): name for name in header.parameters}
    options = {spelt.get(plain_name(name), name): value for name, value in options.items()}
    names = [name for name in header.parameters if name != "..." and name not in options]
    required = tuple(name for name in header.required if name != "...")
    roles = {name: role for name in names if (role := role_of(name))}
    for count, fixtures in ((2, suite("pairs")), (1, suite("vectors"))):
        for chosen in permutations([*names[:6], "..1", "..2"], count):
            cases = make_cases(fixtures[:40], guess := dict(zip(chosen, ROLES, strict=False)), options)
            recorded = [entries[case.id].input == case.hash for case in cases if case.id in entries]
            if recorded and all(recorded):
                return Signature(header.parameters or tuple(guess), guess, bool(roles), required)
    free = iter(name for name in required if name not in roles and name not in options)
    roles |= {name: role for role in ROLES if role not in roles.values() and (name := next(free, None))}
    return Signature(header.parameters, roles, any(map(role_of, roles)), required)
