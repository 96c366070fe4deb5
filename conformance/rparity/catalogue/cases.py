"""The cases of a built-in reference: its fixtures under each of its recorded options."""

from collections.abc import Iterable, Mapping

from rparity.catalogue.options import option_values
from rparity.catalogue.reference import Options, Reference
from rparity.core.case import R_ONLY_TAGS, Case
from rparity.core.notation import option_text
from rparity_fixtures import Fixture, suite


def make_cases(fixtures: Iterable[Fixture], parameters: Mapping[str, str], options: Options) -> list[Case]:
    """`parameters` gives the fixture input that each of the function's parameters takes."""
    suffix = (
        f"[{','.join(f'{name}={option_text(value)}' for name, value in options.items())}]" if options else ""
    )
    data = tuple(name for role in ("actual", "predicted") for name in parameters if parameters[name] == role)
    return [
        Case(
            fixture.id + suffix,
            {name: fixture.inputs[role] for name, role in parameters.items() if role in fixture.inputs}
            | option_values(options, len(fixture.inputs.get("actual", ()))),
            data,
            fixture.tags,
        )
        for fixture in fixtures
    ]


def fixtures_of(reference: Reference) -> list[Fixture]:
    return [
        fixture
        for fixture in suite(reference.suite)
        if not reference.python or R_ONLY_TAGS.isdisjoint(fixture.tags)
    ]


def recorded_cases(reference: Reference) -> list[Case]:
    """Return every case that the reference's recording must hold."""
    fixtures = fixtures_of(reference)
    return [
        case
        for options in ({}, *reference.variants)
        for case in make_cases(fixtures, reference.parameters, options)
    ]
