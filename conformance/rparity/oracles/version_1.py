"""What a recording of format version 1 lacks, worked out from what it has."""

from itertools import permutations

from rparity.catalogue.cases import make_cases
from rparity.catalogue.reference import Options
from rparity.core.notation import plain_name
from rparity.core.roles import ROLES, Signature, role_of
from rparity_fixtures import suite
from rparity_reference.recording import Recording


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
