"""The shipped fixtures as cases of a function that is not built in, and random ones like them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rparity.catalogue.cases import make_cases
from rparity.catalogue.reference import Options
from rparity.core.case import R_ONLY_TAGS, Case
from rparity.core.roles import Signature
from rparity.inputs.candidate import Candidate
from rparity.inputs.generated import Generator
from rparity_fixtures import suite


def plain_suite(signature: Signature, options: Options) -> list[str]:
    """Return the suite of plain numbers that fills every required parameter, if there is one."""
    if not signature.roles or any(
        name not in signature.roles and name not in options for name in signature.required
    ):
        return []
    return ["vectors" if len(signature.roles) == 1 else "pairs"]


def shipped_cases(suites: Sequence[str], signature: Signature, options: Options) -> list[Case]:
    """The ids of any suite but the first begin with its name. Its text is a kind that a port may refuse."""
    cases = make_cases(suite(suites[0]), signature.roles, options) if suites else []
    for name in suites[1:]:
        for case in make_cases(suite(name), signature.roles, options):
            if R_ONLY_TAGS.isdisjoint(case.tags):
                tags = (*case.tags, "optional") if "text" in case.tags else case.tags
                cases.append(replace(case, id=f"{name}/{case.id}", tags=tags))
    return cases


def like_shipped(name: str, signature: Signature, options: Options, seed: int) -> Iterator[Candidate]:
    """Yield random calls like those of a suite, without end."""
    for fixture in Generator(str(seed), r_only=False).fixtures(name, 10**9):
        [case] = make_cases([fixture], signature.roles, options)
        yield Candidate(fixture.id, case.arguments)
